//! Gamma, brightness and opacity. They change the video, and leave the player's monitor alone, where
//! they would outlast a game that crashed.

use super::windows;
use crate::os::{Out, core};
use crate::sdl::{Status, Window, is_sdl3};
use retake_hook_core::Lock;
use retake_hook_core::screen::{Ramps, gamma_ramps, plain_ramps};
use std::collections::BTreeMap;

static LEVELS: Lock<BTreeMap<Window, Levels>> = Lock::new(BTreeMap::new());
/// Those that the video has, unless they change nothing.
static SHOWN: Lock<Option<Box<Levels>>> = Lock::new(None);

type Ramp = [u16; 256];

#[derive(Clone, Copy, PartialEq)]
struct Levels {
    ramps: Ramps,
    brightness: f32,
    opacity: f32,
}

impl Default for Levels {
    fn default() -> Self {
        Self { ramps: plain_ramps(), brightness: 1.0, opacity: 1.0 }
    }
}

fn levels(window: Window) -> Levels {
    LEVELS.lock().get(&window).copied().unwrap_or_default()
}

fn change(window: Window, change: impl FnOnce(&mut Levels)) -> Status {
    change(LEVELS.lock().entry(window).or_default());
    if window == windows::main() {
        show(window);
    }
    Status::of(!window.is_null())
}

/// Gives the video the levels of the window that it shows.
pub fn show(window: Window) {
    let levels =
        LEVELS.lock().get(&window).filter(|it| **it != Levels::default()).map(|&it| Box::new(it));
    if std::mem::replace(&mut *SHOWN.lock(), levels.clone()) != levels {
        let Levels { ramps, opacity, .. } = *levels.unwrap_or_default();
        core().screen.lock().set_levels(&ramps, opacity);
        if !core().drawn.has_read_back() {
            core().drawn.list(ramps.as_flattened());
            core().drawn.number(opacity);
        }
    }
}

pub fn remove(window: Window) {
    LEVELS.lock().remove(&window);
}

patches! {
    real;

    fn SDL_SetWindowBrightness(window: Window, brightness: f32) -> Status {
        change(window, |it| (it.ramps, it.brightness) = (gamma_ramps(brightness), brightness))
    }

    fn SDL_GetWindowBrightness(window: Window) -> f32 {
        levels(window).brightness
    }

    fn SDL_SetWindowGammaRamp(
        window: Window, red: Option<&Ramp>, green: Option<&Ramp>, blue: Option<&Ramp>
    ) -> Status {
        change(window, |levels| {
            for (ramp, given) in levels.ramps.iter_mut().zip([red, green, blue]) {
                *ramp = *given.unwrap_or(ramp);
            }
        })
    }

    fn SDL_GetWindowGammaRamp(
        window: Window, red: Out<Ramp>, green: Out<Ramp>, blue: Out<Ramp>
    ) -> Status {
        [red, green, blue].into_iter().zip(levels(window).ramps).for_each(|(out, it)| out.set(it));
        Status::ok()
    }

    fn SDL_SetWindowOpacity(window: Window, opacity: f32) -> Status {
        super::input::if_live(real);
        change(window, |levels| levels.opacity = opacity.clamp(0.0, 1.0))
    }

    // SDL2 has a place for the answer and returns a status, and SDL3 returns the answer.
    fn SDL_GetWindowOpacity(window: Window, out: Out<f32>) -> StatusOrNumber {
        let opacity = levels(window).opacity;
        if !is_sdl3() {
            out.set(opacity);
        }
        StatusOrNumber(0, [opacity, 0.0])
    }
}

/// Its halves are returned in the registers of an integer and of a float.
#[repr(C)]
struct StatusOrNumber(i64, [f32; 2]);
