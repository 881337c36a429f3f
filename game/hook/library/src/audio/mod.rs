//! The libraries that a game makes its sound with.

pub mod alsa;
pub mod openal;
pub mod sdl;
pub mod sdl_mixer;

use crate::os::core;
use retake_events::SampleRate;
use retake_hook_core::audio::DeviceId;

/// Opens a device, which only a game does. `source` fills silence with its next samples.
fn open(id: DeviceId, rate: SampleRate, source: impl Fn(&mut [f32]) + Send + Sync + 'static) {
    core().audio.open(id, rate, source);
    core().join();
}
