//! The system's sound library, loaded at run time so that building needs no headers.
#![expect(unsafe_code, reason = "this is the boundary with a C library")]

use anyhow::{Context, Result, bail, ensure};
use libloading::Library;
use retake_events::SampleRate;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr;

const PLAYBACK: c_int = 0;
const FORMAT_FLOAT_LE: c_int = 14;
const ACCESS_RW_INTERLEAVED: c_int = 3;
const CHANNELS: c_uint = 2;
const LATENCY_MICROS: c_uint = 50_000;

type Pcm = *mut c_void;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;

/// The default playback device.
pub struct Device {
    pcm: Pcm,
    write: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    _library: Library,
}

// SAFETY: ALSA ties a handle to no thread, and this one has a single owner.
unsafe impl Send for Device {}

impl Device {
    pub fn open(rate: SampleRate) -> Result<Self> {
        // SAFETY: the signatures are those of alsa/pcm.h, and the functions are kept no longer
        // than the library.
        unsafe {
            let library = Library::new("libasound.so.2").context("ALSA is not installed")?;
            let open: Open = *library.get("snd_pcm_open")?;
            let set_params: SetParams = *library.get("snd_pcm_set_params")?;
            let write = *library.get("snd_pcm_writei")?;
            let recover = *library.get("snd_pcm_recover")?;
            let close = *library.get("snd_pcm_close")?;
            let mut pcm = ptr::null_mut();
            ensure!(open(&mut pcm, c"default".as_ptr(), PLAYBACK, 0) >= 0, "ALSA has no device");
            let device = Self { pcm, write, recover, close, _library: library };
            let (format, access) = (FORMAT_FLOAT_LE, ACCESS_RW_INTERLEAVED);
            let status = set_params(pcm, format, access, CHANNELS, rate.0, 1, LATENCY_MICROS);
            ensure!(status >= 0, "ALSA's default device does not play stereo");
            Ok(device)
        }
    }

    /// Waits until the device has taken the samples, left and right in turn.
    pub fn write(&mut self, mut samples: &[f32]) -> Result<()> {
        while samples.len() >= CHANNELS as usize {
            let frames = (samples.len() / CHANNELS as usize) as c_ulong;
            // SAFETY: the handle is open, and `samples` holds that many frames.
            let written = unsafe { (self.write)(self.pcm, samples.as_ptr().cast(), frames) };
            match usize::try_from(written) {
                Ok(frames) => samples = &samples[frames * CHANNELS as usize..],
                // SAFETY: the handle is open.
                Err(_) if unsafe { (self.recover)(self.pcm, written as c_int, 1) } >= 0 => {}
                Err(_) => bail!("the sound device is gone"),
            }
        }
        Ok(())
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}
