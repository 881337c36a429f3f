//! Starting and stopping SDL, and what it says of its drivers.

use super::{Status, VIRTUAL_NAME, devices, events, render, window};
use crate::os::Text;
use crate::time::timers;
use crate::world::{self, as_system};
use crate::{session, sound};
use retake_wire::NoticeKind;

pub const AUDIO: u32 = 0x10;
pub const GAMEPADS: u32 = 0x2000;

patches! {
    real;

    fn SDL_Init | SDL_InitSubSystem(subsystems: u32) -> Status {
        as_system(|| {
            if subsystems & AUDIO != 0 && world::is_live() {
                devices::start_speaker();
            }
            let status = real();
            events::install_filter();
            status
        })
    }

    fn SDL_QuitSubSystem(subsystems: u32) {
        as_system(real);
    }

    fn SDL_Quit() {
        timers::clear();
        sound::close_sdl_devices();
        devices::forget();
        render::forget();
        window::forget();
        as_system(real);
    }

    // A game may act on these, and must act the same with a display and without.
    fn SDL_GetCurrentVideoDriver() -> Text {
        let driver = real();
        if driver.is_null() { driver } else { c"x11".as_ptr() }
    }

    fn SDL_GetCurrentAudioDriver() -> Text {
        let driver = real();
        if driver.is_null() { driver } else { VIRTUAL_NAME.as_ptr() }
    }

    fn SDL_GetAudioDeviceName | SDL_GetDisplayName() -> Text {
        VIRTUAL_NAME.as_ptr()
    }

    fn SDL_CreateGPUDevice | SDL_CreateGPUDeviceWithProperties(
        a: usize, b: usize, c: usize
    ) -> usize {
        note_vulkan();
        as_system(real)
    }
}

pub fn note_vulkan() {
    session::notice(
        NoticeKind::Graphics,
        "the game draws with Vulkan, whose pictures Retake cannot read; choose OpenGL in the \
         game's options",
    );
    session::join();
    session::flush();
}
