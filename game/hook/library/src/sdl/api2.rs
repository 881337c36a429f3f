//! SDL2's own functions and structs.

use super::{Renderer, Status, Stream, Surface, Texture, Window, original};
use crate::os::{Opaque, Out, Text};
use std::ffi::c_int;

/// `SDL_RendererInfo`.
#[repr(C)]
#[derive(Default)]
pub struct RendererInfo {
    pub name: Text<'static>,
    pub flags: u32,
    pub format_count: u32,
    pub formats: [u32; 16],
    pub largest_texture: [c_int; 2],
}

/// `SDL_AudioSpec`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct AudioSpec {
    pub rate: u32,
    pub encoding: u16,
    pub channels: u8,
    pub silence: u8,
    pub block: u16,
    pub padding: u16,
    pub block_bytes: u32,
    pub callback: Option<unsafe extern "C" fn(Opaque, *mut u8, c_int)>,
    pub data: Opaque,
}

functions! {
    original;

    safe fn SDL_GetVersion(version: Out<[u8; 3]>);
    /// `format` has no `%`.
    unsafe fn SDL_SetError(format: Text) -> c_int;

    safe fn SDL_EventState(kind: u32, state: c_int) -> u8;
    safe fn SDL_GetMouseState(x: Out<i32>, y: Out<i32>) -> u32;
    safe fn SDL_GetRelativeMouseState(x: Out<i32>, y: Out<i32>) -> u32;
    safe fn SDL_NumJoysticks() -> c_int;
    /// From SDL 2.0.6.
    safe fn SDL_JoystickGetDeviceInstanceID(index: c_int) -> i32;

    safe fn SDL_CreateWindow(
        title: Text, x: c_int, y: c_int, width: u32, height: u32, flags: u32,
    ) -> Window;
    safe fn SDL_GetNumRenderDrivers() -> c_int;
    safe fn SDL_GetRenderDriverInfo(index: c_int, info: Out<RendererInfo>) -> Status;
    safe fn SDL_CreateRenderer(window: Window, driver: c_int, flags: u32) -> Renderer;
    safe fn SDL_QueryTexture(
        texture: Texture, format: Out<u32>, access: Out<c_int>, width: Out<c_int>,
        height: Out<c_int>,
    ) -> Status;

    /// From SDL 2.0.9.
    safe fn SDL_HasColorKey(surface: Surface) -> c_int;
    safe fn SDL_GetColorKey(surface: Surface, key: Out<u32>) -> c_int;
    safe fn SDL_SetColorKey(surface: Surface, keyed: c_int, key: u32) -> c_int;
    unsafe fn SDL_LowerBlit(
        source: Surface, from: &mut [c_int; 4], target: Surface, to: &mut [c_int; 4],
    ) -> c_int;
    unsafe fn SDL_ConvertSurface(surface: Surface, format: Opaque, flags: u32) -> Surface;

    safe fn SDL_OpenAudioDevice(
        name: Text, capture: c_int, wanted: &AudioSpec, obtained: Out<AudioSpec>, changes: c_int,
    ) -> u32;
    safe fn SDL_PauseAudioDevice(device: u32, paused: c_int);
    safe fn SDL_CloseAudioDevice(device: u32);
    safe fn SDL_GetQueuedAudioSize(device: u32) -> u32;
    unsafe fn SDL_QueueAudio(device: u32, samples: *const f32, bytes: u32) -> Status;
    unsafe fn SDL_MixAudioFormat(to: Opaque, from: Opaque, encoding: u16, bytes: u32, volume: c_int);

    /// This and the next three are from SDL 2.0.10.
    safe fn SDL_RWtell(stream: Stream) -> i64;
    safe fn SDL_RWsize(stream: Stream) -> i64;
    safe fn SDL_RWseek(stream: Stream, offset: i64, whence: c_int) -> i64;
    unsafe fn SDL_RWread(stream: Stream, out: *mut u8, size: usize, count: usize) -> usize;
}
