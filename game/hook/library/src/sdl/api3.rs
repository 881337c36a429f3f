//! SDL3's own functions and structs.

use super::{AudioStream, Renderer, Status, Window, original};
use crate::os::{Opaque, Out, Text};
use std::ffi::c_int;

/// `SDL_AudioSpec`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AudioSpec {
    pub encoding: u32,
    pub channels: u32,
    pub rate: u32,
}

impl AudioSpec {
    /// In floats.
    pub fn stereo(rate: u32) -> Self {
        Self { encoding: retake_hook_core::audio::Format::F32.into(), channels: 2, rate }
    }
}

/// A stream's callback. It came from the game, with its data.
pub type StreamCallback = Option<extern "C" fn(Opaque, AudioStream, c_int, c_int)>;

pub const DEFAULT_PLAYBACK: u32 = u32::MAX;
pub const DEFAULT_RECORDING: u32 = u32::MAX - 1;

functions! {
    original;

    safe fn SDL_GetVersion() -> c_int;
    safe fn SDL_srand(seed: u64);
    safe fn SDL_GetNumberProperty(properties: u32, name: Text, otherwise: u64) -> u64;
    /// The text lasts until the property is set again.
    unsafe fn SDL_GetStringProperty(properties: u32, name: Text, otherwise: Text) -> Text<'static>;
    /// The property is a window.
    unsafe fn SDL_GetPointerProperty(properties: u32, name: Text, otherwise: Window) -> Window;

    safe fn SDL_EventEnabled(kind: u32) -> bool;
    safe fn SDL_SetEventEnabled(kind: u32, enabled: bool);
    safe fn SDL_TextInputActive(window: Window) -> bool;
    safe fn SDL_GetJoysticks(count: Out<c_int>) -> *const i32;

    safe fn SDL_GetPrimaryDisplay() -> u32;
    safe fn SDL_CreateWindow(title: Text, width: u32, height: u32, flags: u64) -> Window;
    safe fn SDL_SyncWindow(window: Window) -> bool;
    safe fn SDL_CreateRenderer(window: Window, driver: Text) -> Renderer;

    safe fn SDL_OpenAudioDeviceStream(
        device: u32, spec: &AudioSpec, callback: StreamCallback, data: Opaque,
    ) -> AudioStream;
    safe fn SDL_CreateAudioStream(from: &AudioSpec, to: &AudioSpec) -> AudioStream;
    safe fn SDL_SetAudioStreamFormat(
        stream: AudioStream, from: Option<&AudioSpec>, to: Option<&AudioSpec>,
    ) -> Status;
    safe fn SDL_SetAudioStreamGetCallback(
        stream: AudioStream, callback: StreamCallback, data: Opaque,
    ) -> bool;
    safe fn SDL_ResumeAudioStreamDevice(stream: AudioStream) -> bool;
    safe fn SDL_GetAudioStreamQueued(stream: AudioStream) -> c_int;
    unsafe fn SDL_GetAudioStreamData(stream: AudioStream, out: *mut f32, bytes: c_int) -> c_int;
    unsafe fn SDL_PutAudioStreamData(stream: AudioStream, samples: *const f32, bytes: c_int) -> bool;
    unsafe fn SDL_DestroyAudioStream(stream: AudioStream);
}
