//! Where SDL hands over its table, and where it starts and stops: all of SDL's back ends take part.

use crate::audio::sdl::speaker;
use crate::os::{self, Address, Opaque, Text, core};
use crate::sdl::{INIT_AUDIO, INIT_TIMER, Status, Table, VIRTUAL_NAME, Version, Window};
use crate::sdl::{api, api2, api3, clock};
use crate::{audio, gfx, lookup, window};
use retake_hook_core::thread::as_system;
use retake_wire::NoticeKind;
use std::ffi::c_int;

#[unsafe(no_mangle)]
unsafe extern "C" fn SDL_DYNAPI_entry(version: u32, start: *mut usize, bytes: u32) -> i32 {
    os::start();
    // SAFETY: these are this call's own arguments.
    let Some(table) = (unsafe { Table::fill(version, start, bytes) }) else { return -1 };
    let Some(core) = os::active() else { return 0 };
    let (version, below_compat) = (table.version, table.is_below_compat());
    if below_compat && core.rules.one_sdl2 {
        return 0;
    }
    let own_clock =
        if version == Version::Sdl2 { clock::two::STAND_INS } else { clock::three::STAND_INS };
    let backends = [window::sdl::stand_ins, gfx::sdl::stand_ins, audio::sdl::stand_ins];
    let lists = backends.into_iter().flat_map(|stand_ins| stand_ins(version));
    let stand_ins = lists.chain([STAND_INS, clock::STAND_INS, own_clock]).flatten().copied();
    // SAFETY: SDL waits for this call, and each stand-in is declared for the versions that get it.
    if unsafe { table.patch(stand_ins) } {
        core.backends.window.register(&window::sdl::Sdl);
        core.backends.speaker.register(&speaker::Speaker);
        if version == Version::Sdl3 {
            clock::three::seed_generator(0);
        }
        if !core.rules.one_sdl2 {
            suspect_the_kind_of_sdl2(version, below_compat);
        }
    }
    0
}

/// In behaviour 1 a take replays only on the kind of SDL2 that it was made on, and does not say
/// which that was.
fn suspect_the_kind_of_sdl2(version: Version, below_compat: bool) {
    let (in_use, other) = if below_compat {
        let number = api3::SDL_GetVersion();
        let [major, minor, patch] = [number / 1_000_000, number / 1000 % 1000, number % 1000];
        (format!("sdl2-compat over SDL {major}.{minor}.{patch}"), "the original SDL2")
    } else if version == Version::Sdl2 {
        let mut number = [0; 3];
        api2::SDL_GetVersion((&mut number).into());
        (format!("the original SDL {}.{}.{}", number[0], number[1], number[2]), "sdl2-compat")
    } else {
        return;
    };
    let text = format!(
        "the game is running on {in_use}. If the take was made on {other}, that is the likely cause, \
         so replay it there: a take from Retake's first release replays only on the same kind of SDL2"
    );
    core().outbox.notice(NoticeKind::LikelyCause, &text);
}

/// A game may act on a driver's name, and must act the same with a display and without.
fn in_place_of(driver: Text, name: &'static std::ffi::CStr) -> Text<'static> {
    driver.get().map(|_| name.into()).unwrap_or_default()
}

/// SDL counts the users of each subsystem, and closes its devices or timers when the last has quit.
fn quit_subsystems(subsystems: u32, real: impl FnOnce()) {
    let had_timers = api::SDL_WasInit(INIT_TIMER) != 0;
    let quits_sound = subsystems & INIT_AUDIO != 0;
    if quits_sound {
        speaker::stop();
    }
    real();
    if quits_sound && api::SDL_WasInit(INIT_AUDIO) == 0 {
        audio::sdl::forget();
    }
    if had_timers && api::SDL_WasInit(INIT_TIMER) == 0 {
        clock::forget();
    }
}

patches! {
    real;

    fn SDL_Init | SDL_InitSubSystem(subsystems: u32) -> Status {
        if subsystems & window::sdl::video::VIDEO != 0 {
            window::sdl::video::choose_route();
        }
        as_system(|| {
            if subsystems & INIT_AUDIO != 0 && core().settings.live {
                speaker::tell(speaker::start());
            }
            let status = real();
            window::sdl::install_filter();
            status
        })
    }

    fn SDL_VideoInit(driver: Text) -> Status {
        window::sdl::video::choose_route();
        as_system(real)
    }

    fn SDL_Vulkan_LoadLibrary(path: Text) -> Status {
        if core().rules.private_display {
            window::sdl::windows::prepare_for_vulkan();
        }
        as_system(real)
    }

    // It calls `dlsym`, but then the caller is SDL.
    fn SDL_LoadFunction(library: Opaque, name: Text) -> Option<Address> {
        let ours = lookup::for_games(name).filter(|_| core().rules.private_display);
        real().map(|real| ours.unwrap_or(real))
    }

    fn SDL_QuitSubSystem(subsystems: u32) {
        as_system(|| if core().rules.one_sdl2 { quit_subsystems(subsystems, real) } else { real() });
    }

    fn SDL_Quit() {
        clock::forget();
        audio::sdl::forget();
        gfx::sdl::forget();
        window::sdl::forget();
        as_system(real);
    }

    fn SDL_DestroyWindow(window: Window) {
        gfx::sdl::forget_window(window);
        window::sdl::windows::remove(window);
        as_system(real);
    }

    fn SDL_GetCurrentVideoDriver() -> Text<'static> {
        in_place_of(real(), c"x11")
    }

    fn SDL_GetCurrentAudioDriver() -> Text<'static> {
        in_place_of(real(), VIRTUAL_NAME)
    }

    // SDL2's name of a device takes a second argument, which is not needed.
    fn SDL_GetAudioDeviceName | SDL_GetDisplayName(which: c_int) -> Text<'static> {
        VIRTUAL_NAME.into()
    }
}
