//! The player's real speaker, in live play.

use crate::os::{Opaque, Out, Text, core};
use crate::sdl::{AudioStream, INIT_AUDIO, OVERRIDE, api, api2, api3, is_sdl3};
use retake_events::SampleRate;
use retake_hook_core::audio::Format;
use retake_hook_core::{Lock, backend};
use retake_wire::NoticeKind;
use std::ffi::c_int;
use std::time::Duration;

/// How much silence goes before the sound when the speaker has run dry, and how far the speaker may
/// lag before sound is dropped.
const PREFILL: Duration = Duration::from_millis(40);
const LONGEST_LAG: Duration = Duration::from_millis(150);

const SILENT: &str = "cannot open a sound device, so you will hear nothing as you play. The video will \
                      still have the game's sound";

static STATE: Lock<State> = Lock::new(State::Off);

enum State {
    Off,
    Started,
    /// With no device if none would open.
    Open(SampleRate, Option<Device>),
}

enum Device {
    Sdl2(u32),
    Sdl3(AudioStream),
}

/// SDL is about to close it.
pub fn forget() {
    *STATE.lock() = State::Off;
}

/// Stops using SDL's sound until there is more to play, so that SDL counts only the game's users.
pub fn stop() {
    match std::mem::replace(&mut *STATE.lock(), State::Off) {
        State::Off => return,
        State::Open(_, Some(device)) => device.close(),
        State::Started | State::Open(_, None) => {}
    }
    api::SDL_QuitSubSystem(INIT_AUDIO);
}

/// Starts SDL's sound. With no sound server it starts a silent driver, since the game must find
/// sound working here just as it will in a replay. Gives what the user should know.
pub fn start() -> Option<&'static str> {
    let mut state = STATE.lock();
    if !matches!(*state, State::Off) {
        return None;
    }
    *state = State::Started;
    (!api::SDL_InitSubSystem(INIT_AUDIO).is_ok()).then(|| {
        let hint = if is_sdl3() { c"SDL_AUDIO_DRIVER" } else { c"SDL_AUDIODRIVER" };
        api::SDL_SetHintWithPriority(hint.into(), c"dummy".into(), OVERRIDE);
        api::SDL_InitSubSystem(INIT_AUDIO);
        SILENT
    })
}

/// Lets the player hear a frame's sound. Gives what the user should know.
pub fn play(rate: SampleRate, samples: &[f32]) -> Option<&'static str> {
    let notice = start();
    let mut state = STATE.lock();
    if !matches!(*state, State::Open(open_rate, _) if open_rate == rate) {
        if let State::Open(_, Some(device)) = std::mem::replace(&mut *state, State::Started) {
            device.close();
        }
        *state = State::Open(rate, Device::open(rate));
    }
    let State::Open(_, Some(device)) = &*state else { return Some(SILENT) };
    let samples_in = |time: Duration| (time.as_secs_f64() * f64::from(rate.0)) as usize * 2;
    let queued = device.queued_bytes() / size_of::<f32>();
    if queued == 0 {
        device.queue(&vec![0.0; samples_in(PREFILL)]);
    }
    if queued < samples_in(LONGEST_LAG) {
        device.queue(samples);
    }
    notice
}

pub fn tell(notice: Option<&str>) {
    notice.inspect(|text| core().outbox.notice(NoticeKind::Other, text));
}

pub struct Speaker;

impl backend::Speaker for Speaker {
    fn play(&self, rate: SampleRate, samples: &[f32]) {
        tell(play(rate, samples));
    }
}

impl Device {
    fn open(SampleRate(rate): SampleRate) -> Option<Self> {
        if is_sdl3() {
            let spec = api3::AudioSpec::stereo(rate);
            let stream =
                api3::SDL_OpenAudioDeviceStream(api3::DEFAULT_PLAYBACK, &spec, None, Opaque::NULL);
            return api3::SDL_ResumeAudioStreamDevice(stream).then_some(Self::Sdl3(stream));
        }
        let (encoding, channels, block) = (Format::F32, 2, 1024);
        let spec = api2::AudioSpec { rate, encoding, channels, block, ..Default::default() };
        let device = api2::SDL_OpenAudioDevice(Text::default(), 0, &spec, Out::NULL, 0);
        api2::SDL_PauseAudioDevice(device, 0);
        (device != 0).then_some(Self::Sdl2(device))
    }

    fn queued_bytes(&self) -> usize {
        match *self {
            Self::Sdl2(device) => api2::SDL_GetQueuedAudioSize(device) as usize,
            Self::Sdl3(stream) => api3::SDL_GetAudioStreamQueued(stream) as usize,
        }
    }

    fn queue(&self, samples: &[f32]) {
        let (start, bytes) = (samples.as_ptr(), size_of_val(samples));
        // SAFETY: those are the samples' own bytes.
        unsafe {
            match *self {
                Self::Sdl2(device) => _ = api2::SDL_QueueAudio(device, start, bytes as u32),
                Self::Sdl3(stream) => {
                    _ = api3::SDL_PutAudioStreamData(stream, start, bytes as c_int)
                }
            }
        }
    }

    fn close(self) {
        match self {
            Self::Sdl2(device) => api2::SDL_CloseAudioDevice(device),
            // SAFETY: nothing else has the stream.
            Self::Sdl3(stream) => unsafe { api3::SDL_DestroyAudioStream(stream) },
        }
    }
}
