//! SDL3's sound devices, which mix the streams that are bound to them. The streams are SDL's own,
//! so they convert and call back as ever.

use super::ids::{self, id};
use crate::audio;
use crate::os::{Opaque, Out, core, items};
use crate::sdl::api3::{self, AudioSpec as Spec, DEFAULT_RECORDING, StreamCallback};
use crate::sdl::{AudioStream, Flag, Status};
use retake_events::SampleRate;
use retake_hook_core::Lock;
use retake_hook_core::audio::RATES;
use retake_hook_core::thread::call_back;
use std::collections::BTreeMap;
use std::ffi::c_int;

/// Above the numbers that SDL gives to real devices.
const FIRST_DEVICE: u32 = 0x4000_0001;
const DEFAULT_RATE: u32 = 48_000;

static BOUND: Lock<Vec<Binding>> = Lock::new(Vec::new());
static FINISHES: Lock<BTreeMap<u32, Finish>> = Lock::new(BTreeMap::new());

/// It came from the game, with its data.
type PostMix = extern "C" fn(Opaque, &Spec, *mut f32, c_int);

/// What is done to a device's mix.
#[derive(Clone, Copy, Default)]
struct Finish {
    gain: Option<f32>,
    post_mix: Option<(PostMix, Opaque)>,
}

#[derive(Clone, Copy)]
struct Binding {
    stream: AudioStream,
    device: u32,
    /// Whether the device was opened for this stream, and closes with it.
    owns_device: bool,
}

fn spec_of(device: u32) -> Spec {
    Spec::stereo(core().audio.rate_of(id(device)).map_or(DEFAULT_RATE, |rate| rate.0))
}

fn open(wanted: Option<&Spec>) -> u32 {
    let device = ids::free(FIRST_DEVICE);
    FINISHES.lock().remove(&device);
    let rate = wanted.map(|spec| spec.rate).filter(|rate| RATES.contains(rate));
    audio::open(id(device), SampleRate(rate.unwrap_or(DEFAULT_RATE)), move |out| pull(device, out));
    device
}

fn pull(device: u32, out: &mut [f32]) {
    let bound = BOUND.lock().clone();
    let mut samples = vec![0f32; out.len()];
    for Binding { stream, .. } in bound.into_iter().filter(|binding| binding.device == device) {
        let (start, bytes) = (samples.as_mut_ptr(), size_of_val(out) as c_int);
        // SAFETY: there is room for that many bytes.
        let get = || unsafe { api3::SDL_GetAudioStreamData(stream, start, bytes) };
        let count = call_back(get).max(0) as usize / size_of::<f32>();
        out.iter_mut().zip(&samples[..count]).for_each(|(sum, sample)| *sum += sample);
    }
    let Finish { gain, post_mix } = FINISHES.lock().get(&device).copied().unwrap_or_default();
    gain.inspect(|gain| out.iter_mut().for_each(|sample| *sample *= gain));
    if let Some((callback, data)) = post_mix {
        call_back(|| callback(data, &spec_of(device), out.as_mut_ptr(), size_of_val(out) as c_int));
    }
}

fn bind(stream: AudioStream, device: u32, owns_device: bool) -> bool {
    let spec = spec_of(device);
    BOUND.lock().push(Binding { stream, device, owns_device });
    api3::SDL_SetAudioStreamFormat(stream, None, Some(&spec)).is_ok()
}

fn unbind(stream: AudioStream) {
    let binding = BOUND.lock().extract_if(.., |binding| binding.stream == stream).last();
    if let Some(Binding { device, owns_device: true, .. }) = binding {
        core().audio.close(id(device));
    }
}

fn device_of(stream: AudioStream) -> u32 {
    BOUND.lock().iter().find(|binding| binding.stream == stream).map_or(0, |binding| binding.device)
}

fn set_paused(device: u32, paused: bool) -> Status {
    core().audio.set_paused(id(device), paused);
    Status::ok()
}

patches! {
    real;

    fn SDL_OpenAudioDevice(physical: u32, wanted: Option<&Spec>) -> u32 {
        if physical == DEFAULT_RECORDING { 0 } else { open(wanted) }
    }

    fn SDL_OpenAudioDeviceStream(
        physical: u32, wanted: Option<&Spec>, callback: StreamCallback, data: Opaque
    ) -> AudioStream {
        if physical == DEFAULT_RECORDING {
            return AudioStream::NULL;
        }
        let device = open(wanted);
        let spec = wanted.copied().unwrap_or(spec_of(device));
        let stream = api3::SDL_CreateAudioStream(&spec, &spec);
        api3::SDL_SetAudioStreamGetCallback(stream, callback, data);
        set_paused(device, true);
        bind(stream, device, true);
        stream
    }

    fn SDL_CloseAudioDevice(device: u32) {
        BOUND.lock().retain(|binding| binding.device != device);
        core().audio.close(id(device));
    }

    fn SDL_GetAudioDeviceFormat(device: u32, spec: Out<Spec>, block: Out<c_int>) -> Status {
        spec.set(spec_of(device));
        block.set(1024);
        Status::ok()
    }

    fn SDL_BindAudioStream(device: u32, stream: AudioStream) -> Status {
        Status::of(bind(stream, device, false))
    }

    fn SDL_BindAudioStreams(device: u32, streams: *const AudioStream, count: c_int) -> Status {
        // SAFETY: the caller has that many.
        Status::of(unsafe { items(streams, count) }.iter().all(|&stream| bind(stream, device, false)))
    }

    fn SDL_UnbindAudioStream(stream: AudioStream) {
        unbind(stream);
    }

    fn SDL_UnbindAudioStreams(streams: *const AudioStream, count: c_int) {
        // SAFETY: the caller has that many.
        unsafe { items(streams, count) }.iter().copied().for_each(unbind);
    }

    fn SDL_DestroyAudioStream(stream: AudioStream) {
        unbind(stream);
        real();
    }

    // The side of a bound stream that faces its device is the device's to set.
    fn SDL_SetAudioStreamFormat(stream: AudioStream, from: Option<&Spec>, to: Option<&Spec>) -> Status {
        api3::SDL_SetAudioStreamFormat(stream, from, to.filter(|_| device_of(stream) == 0))
    }

    fn SDL_GetAudioStreamDevice(stream: AudioStream) -> u32 {
        device_of(stream)
    }

    fn SDL_GetAudioStreamQueued | SDL_GetAudioStreamAvailable(stream: AudioStream) -> c_int {
        core().idle();
        real()
    }

    fn SDL_PauseAudioDevice(device: u32) -> Status {
        set_paused(device, true)
    }

    fn SDL_ResumeAudioDevice(device: u32) -> Status {
        set_paused(device, false)
    }

    fn SDL_PauseAudioStreamDevice(stream: AudioStream) -> Status {
        set_paused(device_of(stream), true)
    }

    fn SDL_ResumeAudioStreamDevice(stream: AudioStream) -> Status {
        set_paused(device_of(stream), false)
    }

    fn SDL_AudioDevicePaused(device: u32) -> Flag {
        (core().audio.is_paused(id(device)) == Some(true)).into()
    }

    fn SDL_AudioStreamDevicePaused(stream: AudioStream) -> Flag {
        (core().audio.is_paused(id(device_of(stream))) == Some(true)).into()
    }
}

/// A device's gain and its post-mix callback. Behaviour 1 leaves these to SDL, which has no such device.
pub mod finishes {
    use super::{FINISHES, Opaque, PostMix};

    patches! {
        real;

        fn SDL_SetAudioDeviceGain(device: u32, gain: f32) -> bool {
            (gain >= 0.0).then(|| FINISHES.lock().entry(device).or_default().gain = Some(gain)).is_some()
        }

        fn SDL_GetAudioDeviceGain(device: u32) -> f32 {
            FINISHES.lock().get(&device).and_then(|finish| finish.gain).unwrap_or(1.0)
        }

        fn SDL_SetAudioPostmixCallback(device: u32, callback: Option<PostMix>, data: Opaque) -> bool {
            FINISHES.lock().entry(device).or_default().post_mix = callback.zip(Some(data));
            true
        }
    }
}
