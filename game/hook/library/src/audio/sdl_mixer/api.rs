//! SDL_mixer's own functions, which are the same for SDL 1.2 and SDL2.

use crate::os::modules::Library;
use crate::os::{Address, Opaque, Out};
use std::ffi::{CStr, c_int};

/// `Mix_Chunk`: samples in the device's format.
#[repr(C)]
pub struct Chunk {
    allocated: c_int,
    samples: *const u8,
    bytes: u32,
    volume: u8,
}

impl Chunk {
    pub fn samples(&self) -> &[u8] {
        // SAFETY: a chunk comes only from SDL_mixer or from a game that gives it one to play.
        unsafe { crate::os::items(self.samples, self.bytes) }
    }

    pub fn volume(&self) -> u8 {
        self.volume
    }
}

/// It gets its data, and the finished mix with its length in bytes.
pub type PostMix = unsafe extern "C" fn(Opaque, *mut u8, c_int);

pub fn library(name: &CStr) -> Option<Address> {
    Library::named(&["libSDL2_mixer", "libSDL_mixer"])?.symbol(name)
}

functions! {
    library;

    safe fn Mix_QuerySpec(rate: Out<u32>, encoding: Out<u16>, channels: Out<u32>) -> c_int;
    safe fn Mix_Playing(channel: c_int) -> c_int;
    safe fn Mix_PlayingMusic() -> c_int;
    safe fn Mix_Paused(channel: c_int) -> c_int;
    safe fn Mix_PausedMusic() -> c_int;
    /// A volume of -1 only asks.
    safe fn Mix_Volume(channel: c_int, volume: c_int) -> c_int;
    safe fn Mix_VolumeMusic(volume: c_int) -> c_int;
    unsafe fn Mix_SetPostMix(callback: PostMix, data: Opaque);
    /// These four are from SDL_mixer 2.6. They give seconds, or less than 0 if there are none.
    unsafe fn Mix_MusicDuration(music: Opaque) -> f64;
    unsafe fn Mix_GetMusicPosition(music: Opaque) -> f64;
    unsafe fn Mix_GetMusicLoopStartTime(music: Opaque) -> f64;
    unsafe fn Mix_GetMusicLoopEndTime(music: Opaque) -> f64;
    /// The chunk is there for as long as the channel plays.
    unsafe fn Mix_GetChunk(channel: c_int) -> Option<&'static Chunk>;
}
