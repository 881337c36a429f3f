//! SDL3's sound devices, which mix the streams that are bound to them. The streams are SDL's own,
//! so they convert and call back as ever.

use crate::os::{Handle, give, items};
use crate::sdl::{Flag, Status};
use crate::sound::{self, Format, Kind};
use crate::{Shared, world};
use retake_events::SampleRate;
use std::ffi::c_int;

const DEFAULT_PLAYBACK: u32 = u32::MAX;
const DEFAULT_RECORDING: u32 = u32::MAX - 1;
/// Above the numbers that SDL gives to real devices.
const FIRST_DEVICE: u32 = 0x4000_0001;
const DEFAULT_RATE: u32 = 48_000;

static BOUND: Shared<Vec<Binding>> = Shared::new(Vec::new());

#[derive(Clone, Copy)]
struct Binding {
    stream: Handle,
    device: u32,
    /// Whether the device was opened for this stream, and closes with it.
    owns_device: bool,
}

/// `SDL_AudioSpec`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Spec {
    encoding: u32,
    channels: u32,
    rate: u32,
}

fn stereo(rate: u32) -> Spec {
    Spec { encoding: Format::F32.into(), channels: 2, rate }
}

fn spec_of(device: u32) -> Spec {
    stereo(sound::rate_of(Kind::Sdl(device)).map_or(DEFAULT_RATE, |rate| rate.0))
}

fn open(wanted: Option<&Spec>) -> u32 {
    let device = sound::free_sdl_device(FIRST_DEVICE);
    let rate = wanted.map(|spec| spec.rate).filter(|rate| sound::RATES.contains(rate));
    sound::open(Kind::Sdl(device), SampleRate(rate.unwrap_or(DEFAULT_RATE)), move |out| {
        pull(device, out)
    });
    device
}

fn pull(device: u32, out: &mut [f32]) {
    let bound = BOUND.lock().clone();
    let mut samples = vec![0f32; out.len()];
    for Binding { stream, .. } in bound.into_iter().filter(|binding| binding.device == device) {
        let (start, bytes) = (samples.as_mut_ptr(), size_of_val(out));
        let get = || sdl!(SDL_GetAudioStreamData(stream, start, bytes) -> c_int);
        let count = world::call_back(get).max(0) as usize / size_of::<f32>();
        out.iter_mut().zip(&samples[..count]).for_each(|(sum, sample)| *sum += sample);
    }
}

fn bind(stream: Handle, device: u32, owns_device: bool) -> bool {
    let spec = spec_of(device);
    BOUND.lock().push(Binding { stream, device, owns_device });
    sdl!(SDL_SetAudioStreamFormat(stream, 0usize, &raw const spec) -> bool)
}

fn unbind(stream: Handle) {
    let binding = BOUND.lock().extract_if(.., |binding| binding.stream == stream).last();
    if let Some(Binding { device, owns_device: true, .. }) = binding {
        sound::close(Kind::Sdl(device));
    }
}

fn device_of(stream: Handle) -> u32 {
    BOUND.lock().iter().find(|binding| binding.stream == stream).map_or(0, |binding| binding.device)
}

fn set_paused(device: u32, paused: bool) -> Status {
    sound::set_paused(Kind::Sdl(device), paused);
    Status::ok()
}

/// A stream on the real device, or 0.
pub fn open_speaker(rate: SampleRate) -> usize {
    let spec = stereo(rate.0);
    let stream =
        sdl!(SDL_OpenAudioDeviceStream(DEFAULT_PLAYBACK, &raw const spec, 0usize, 0usize) -> usize);
    sdl!(SDL_ResumeAudioStreamDevice(stream) -> Status);
    stream
}

patches! {
    real;

    fn SDL_OpenAudioDevice(physical: u32, wanted: *const Spec) -> u32 {
        if physical == DEFAULT_RECORDING { 0 } else { open(wanted.as_ref()) }
    }

    fn SDL_OpenAudioDeviceStream(
        physical: u32, wanted: *const Spec, callback: Handle, data: Handle
    ) -> Handle {
        if physical == DEFAULT_RECORDING {
            return Handle::default();
        }
        let device = open(wanted.as_ref());
        let spec = wanted.as_ref().copied().unwrap_or(spec_of(device));
        let stream = sdl!(SDL_CreateAudioStream(&raw const spec, &raw const spec) -> Handle);
        sdl!(SDL_SetAudioStreamGetCallback(stream, callback, data) -> Status);
        set_paused(device, true);
        bind(stream, device, true);
        stream
    }

    fn SDL_CloseAudioDevice(device: u32) {
        BOUND.lock().retain(|binding| binding.device != device);
        sound::close(Kind::Sdl(device));
    }

    fn SDL_GetAudioDeviceFormat(device: u32, spec: *mut Spec, block: *mut c_int) -> Status {
        give(spec, spec_of(device));
        give(block, 1024);
        Status::ok()
    }

    fn SDL_BindAudioStream(device: u32, stream: Handle) -> Status {
        Status::of(bind(stream, device, false))
    }

    fn SDL_BindAudioStreams(device: u32, streams: *const Handle, count: c_int) -> Status {
        Status::of(items(streams, count).iter().all(|&stream| bind(stream, device, false)))
    }

    fn SDL_UnbindAudioStream(stream: Handle) {
        unbind(stream);
    }

    fn SDL_UnbindAudioStreams(streams: *const Handle, count: c_int) {
        items(streams, count).iter().copied().for_each(unbind);
    }

    fn SDL_DestroyAudioStream(stream: Handle) {
        unbind(stream);
        real();
    }

    // The side of a bound stream that faces its device is the device's to set.
    fn SDL_SetAudioStreamFormat(stream: Handle, from: *const Spec, to: *const Spec) -> Status {
        let to = if device_of(stream) == 0 { to } else { std::ptr::null() };
        sdl!(SDL_SetAudioStreamFormat(stream, from, to) -> Status)
    }

    fn SDL_GetAudioStreamDevice(stream: Handle) -> u32 {
        device_of(stream)
    }

    fn SDL_GetAudioStreamQueued | SDL_GetAudioStreamAvailable(stream: Handle) -> c_int {
        crate::time::idle();
        real()
    }

    fn SDL_PauseAudioDevice(device: u32) -> Status {
        set_paused(device, true)
    }

    fn SDL_ResumeAudioDevice(device: u32) -> Status {
        set_paused(device, false)
    }

    fn SDL_PauseAudioStreamDevice(stream: Handle) -> Status {
        set_paused(device_of(stream), true)
    }

    fn SDL_ResumeAudioStreamDevice(stream: Handle) -> Status {
        set_paused(device_of(stream), false)
    }

    fn SDL_AudioDevicePaused(device: u32) -> Flag {
        (sound::is_paused(Kind::Sdl(device)) == Some(true)).into()
    }

    fn SDL_AudioStreamDevicePaused(stream: Handle) -> Flag {
        (sound::is_paused(Kind::Sdl(device_of(stream))) == Some(true)).into()
    }
}
