//! `dlsym`, by which many engines get OpenGL, Vulkan and their sound library. The loader binds only
//! the names that a program is linked with, so these would pass the hook by.

use crate::gfx::gl::redraw;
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

pub fn for_games(name: Text) -> Option<Address> {
    gfx::gl::stand_in(name)
        .or_else(|| FOR_GAMES.iter().find_map(|list| os::find_stand_in(list, name)))
}

/// Gives ours for a name that the library has.
unsafe extern "C" fn look_up(library: Opaque, name: Text) -> Option<Address> {
    // SAFETY: these are the arguments of a call of `dlsym`.
    unsafe { real()(library, name) }?;
    for_games(name).or_else(|| gfx::vulkan::stand_in(name))
}

fn for_sdl(name: Text) -> Option<Address> {
    let finder = || os::find_stand_in(redraw::for_sdl::STAND_INS, name);
    redraw::is_on().then(|| redraw::stand_in(name).or_else(finder))?
}

/// Has SDL's renderer draw larger.
unsafe extern "C" fn look_up_for_sdl(library: Opaque, name: Text) -> Option<Address> {
    // SAFETY: these are the arguments of a call of `dlsym`.
    unsafe { real()(library, name) }.and(for_sdl(name))
}

/// The function that is to answer a call.
extern "C" fn choose(library: Opaque, name: Text, caller: usize) -> Dlsym {
    let caller = Caller::at(caller);
    // With the two handles that stand for no library, the loader's own order finds ours.
    let is_library =
        ![libc::RTLD_DEFAULT.addr(), libc::RTLD_NEXT.addr()].contains(&library.address());
    if !is_library || os::active().is_none() {
        return real();
    }
    // That leaves SDL, which may be a part of the game's own program. It only passes Vulkan's
    // functions on to the game, or presents with them.
    let is_no_driver = || !matches!(caller.owner(), Owner::Driver | Owner::Hook | Owner::Shared);
    let is_ours = for_games(name).is_some() && os::is_game(caller)
        || gfx::vulkan::stand_in(name).is_some() && is_no_driver();
    if is_ours && os::core().rules.private_display {
        look_up
    } else if for_sdl(name).is_some() && is_no_driver() {
        look_up_for_sdl
    } else {
        real()
    }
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
