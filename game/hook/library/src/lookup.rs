//! `dlsym`, by which many engines get OpenGL, Vulkan and their sound library. The loader binds only
//! the names that a program is linked with, so these would pass the hook by.

use crate::os::gamepads::udev;
use crate::os::modules::Owner;
use crate::os::{self, Address, Caller, Opaque, StandIn, Text};
use crate::{audio, gfx};
use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

type Dlsym = unsafe extern "C" fn(Opaque, Text) -> Option<Address>;

/// What a game gets in place of a library's own function, besides OpenGL's.
const FOR_GAMES: &[&[StandIn]] = &[
    gfx::contexts::STAND_INS,
    gfx::sdl::opengl::looked_up::STAND_INS,
    audio::openal::STAND_INS,
    audio::sdl_mixer::STAND_INS,
    audio::alsa::STAND_INS,
    os::gamepads::requests::STAND_INS,
    udev::devices::STAND_INS,
    udev::enumerations::STAND_INS,
    udev::lists::STAND_INS,
    udev::monitors::STAND_INS,
];
/// What SDL gets too, since it only passes these on to the game or presents with them.
const FOR_ALL_BUT_DRIVERS: &[&[StandIn]] = &[gfx::vulkan::STAND_INS, gfx::vulkan::draws::STAND_INS];

fn real() -> Dlsym {
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
    // SAFETY: every glibc on x86-64 has the function in that version, with that signature.
    unsafe {
        if REAL.load(Relaxed).is_null() {
            REAL.store(
                libc::dlvsym(libc::RTLD_NEXT, c"dlsym".as_ptr(), c"GLIBC_2.2.5".as_ptr()),
                Relaxed,
            );
        }
        std::mem::transmute::<*mut c_void, Dlsym>(REAL.load(Relaxed))
    }
}

fn stand_in(lists: &[&[StandIn]], name: Text) -> Option<Address> {
    lists.iter().find_map(|list| os::find_stand_in(list, name))
}

pub fn for_games(name: Text) -> Option<Address> {
    stand_in(gfx::gl::STAND_INS, name).or_else(|| stand_in(FOR_GAMES, name))
}

/// Gives ours for a name that the library has.
unsafe extern "C" fn look_up(library: Opaque, name: Text) -> Option<Address> {
    // SAFETY: these are the arguments of a call of `dlsym`.
    unsafe { real()(library, name) }?;
    for_games(name).or_else(|| stand_in(FOR_ALL_BUT_DRIVERS, name))
}

/// The function that is to answer a call.
extern "C" fn choose(library: Opaque, name: Text, caller: usize) -> Dlsym {
    let caller = Caller::at(caller);
    // With the two handles that stand for no library, the loader's own order finds ours.
    let is_library =
        ![libc::RTLD_DEFAULT.addr(), libc::RTLD_NEXT.addr()].contains(&library.address());
    let is_ours = is_library
        && os::active().is_some_and(|core| core.rules.private_display)
        && (for_games(name).is_some() && os::is_game(caller)
            || stand_in(FOR_ALL_BUT_DRIVERS, name).is_some()
                && !matches!(caller.owner(), Owner::Driver | Owner::Hook | Owner::Shared));
    if is_ours { look_up } else { real() }
}

/// It ends in a jump, because what `dlsym` finds depends on who called it.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym() {
    std::arch::naked_asm!(
        "mov rdx, [rsp]",
        "push rdi",
        "push rsi",
        "push rdx",
        "call {choose}",
        "pop rdx",
        "pop rsi",
        "pop rdi",
        "jmp rax",
        choose = sym choose,
    )
}
