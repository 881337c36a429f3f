//! SDL2's sound devices, which call back for their samples or have them queued.

use crate::os::{Handle, Text, give, items};
use crate::sdl::Status;
use crate::sound::{self, Format, Kind};
use crate::{Shared, world};
use retake_events::SampleRate;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_int;

/// The device of `SDL_OpenAudio`, which the functions with no device mean.
const LEGACY: u32 = 1;

static QUEUES: Shared<BTreeMap<u32, VecDeque<u8>>> = Shared::new(BTreeMap::new());
static LEGACY_ENCODING: Shared<u16> = Shared::new(Format::S16);

/// `SDL_AudioSpec`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Spec {
    rate: u32,
    encoding: u16,
    channels: u8,
    silence: u8,
    block: u16,
    padding: u16,
    block_bytes: u32,
    callback: Option<extern "C" fn(Handle, *mut u8, c_int)>,
    data: Handle,
}

impl Spec {
    fn format(&self) -> Format {
        Format { encoding: self.encoding, channels: self.channels.into() }
    }

    /// What the game asked for, with SDL's defaults for what it left out.
    fn completed(mut self) -> Self {
        self.rate = if self.rate == 0 { 22_050 } else { self.rate };
        self.encoding = if self.encoding == 0 { Format::S16 } else { self.encoding };
        self.channels = if self.channels == 0 { 2 } else { self.channels };
        self.block = if self.block == 0 { 1024 } else { self.block };
        self.silence = self.format().silence();
        self.block_bytes = u32::from(self.block) * self.format().bytes() as u32;
        self
    }

    /// Takes exactly the frame's samples, since whole blocks would make the sound late, but never
    /// more at once than the game has room for.
    fn pull(&self, device: u32, out: &mut [f32]) {
        let mut bytes = vec![self.silence; out.len() / 2 * self.format().bytes()];
        if let Some(callback) = self.callback {
            for piece in bytes.chunks_mut(self.block_bytes as usize) {
                world::call_back(|| callback(self.data, piece.as_mut_ptr(), piece.len() as c_int));
            }
        } else if let Some(queue) = QUEUES.lock().get_mut(&device) {
            let queued = queue.drain(..bytes.len().min(queue.len()));
            queued.zip(&mut bytes).for_each(|(queued, byte)| *byte = queued);
        }
        self.format().decode(&bytes, out);
    }
}

fn open(device: u32, wanted: Spec) -> Option<Spec> {
    let spec = wanted.completed();
    if !spec.format().is_valid() || !sound::RATES.contains(&spec.rate) {
        sdl!(SDL_SetError(c"Unsupported audio format".as_ptr()) -> c_int);
        return None;
    }
    QUEUES.lock().insert(device, VecDeque::new());
    sound::open(Kind::Sdl(device), SampleRate(spec.rate), move |out| spec.pull(device, out));
    sound::set_paused(Kind::Sdl(device), true);
    Some(spec)
}

fn status(device: u32) -> c_int {
    const STOPPED: c_int = 0;
    const PLAYING: c_int = 1;
    const PAUSED: c_int = 2;
    sound::is_paused(Kind::Sdl(device))
        .map_or(STOPPED, |paused| if paused { PAUSED } else { PLAYING })
}

/// The real device, or 0.
pub fn open_speaker(rate: SampleRate) -> usize {
    let spec =
        Spec { rate: rate.0, encoding: Format::F32, channels: 2, block: 1024, ..Spec::default() };
    let device = sdl!(SDL_OpenAudioDevice(0usize, 0, &raw const spec, 0usize, 0) -> u32);
    sdl!(SDL_PauseAudioDevice(device, 0));
    device as usize
}

patches! {
    real;

    fn SDL_GetNumAudioDevices(capture: c_int) -> c_int {
        (capture == 0).into()
    }

    fn SDL_OpenAudioDevice(
        name: Text, capture: c_int, wanted: *const Spec, obtained: *mut Spec
    ) -> u32 {
        let device = sound::free_sdl_device(LEGACY + 1);
        let spec = (capture == 0).then(|| open(device, *wanted)).flatten();
        spec.map_or(0, |spec| {
            give(obtained, spec);
            device
        })
    }

    fn SDL_OpenAudio(wanted: *mut Spec, obtained: *mut Spec) -> Status {
        let spec = open(LEGACY, *wanted);
        if let Some(spec) = spec {
            *LEGACY_ENCODING.lock() = spec.encoding;
            give(if obtained.is_null() { wanted } else { obtained }, spec);
        }
        Status::of(spec.is_some())
    }

    fn SDL_CloseAudioDevice(device: u32) {
        sound::close(Kind::Sdl(device));
    }

    fn SDL_CloseAudio() {
        sound::close(Kind::Sdl(LEGACY));
    }

    fn SDL_PauseAudioDevice(device: u32, paused: c_int) {
        sound::set_paused(Kind::Sdl(device), paused != 0);
    }

    fn SDL_PauseAudio(paused: c_int) {
        sound::set_paused(Kind::Sdl(LEGACY), paused != 0);
    }

    fn SDL_GetAudioDeviceStatus(device: u32) -> c_int {
        status(device)
    }

    fn SDL_GetAudioStatus() -> c_int {
        status(LEGACY)
    }

    fn SDL_LockAudioDevice(device: u32) {
        sound::change_locks(Kind::Sdl(device), 1);
    }

    fn SDL_UnlockAudioDevice(device: u32) {
        sound::change_locks(Kind::Sdl(device), -1);
    }

    fn SDL_LockAudio() {
        sound::change_locks(Kind::Sdl(LEGACY), 1);
    }

    fn SDL_UnlockAudio() {
        sound::change_locks(Kind::Sdl(LEGACY), -1);
    }

    // SDL mixes in the format of its legacy device, which it does not know is open.
    fn SDL_MixAudio(to: Handle, from: Handle, bytes: u32, volume: c_int) {
        let encoding = *LEGACY_ENCODING.lock();
        sdl!(SDL_MixAudioFormat(to, from, u32::from(encoding), bytes, volume));
    }

    fn SDL_QueueAudio(device: u32, samples: *const u8, bytes: u32) -> Status {
        let add = |queue: &mut VecDeque<u8>| queue.extend(items(samples, bytes));
        Status::of(QUEUES.lock().get_mut(&device).map(add).is_some())
    }

    fn SDL_GetQueuedAudioSize(device: u32) -> u32 {
        crate::time::idle();
        QUEUES.lock().get(&device).map_or(0, |queue| queue.len() as u32)
    }

    fn SDL_ClearQueuedAudio(device: u32) {
        QUEUES.lock().entry(device).and_modify(VecDeque::clear);
    }
}
