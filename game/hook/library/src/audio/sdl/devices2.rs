//! SDL2's sound devices, which call back for their samples or have them queued.

use super::conversion2;
use super::ids::{self, id};
use crate::audio;
use crate::os::modules::{self, Owner};
use crate::os::{Opaque, Out, Text, core, items};
use crate::sdl::Status;
use crate::sdl::api2::{self, AudioSpec as Spec};
use retake_events::SampleRate;
use retake_hook_core::Lock;
use retake_hook_core::audio::{Format, RATES, dividing_block, frame_block, take_blocks};
use retake_hook_core::thread::call_back;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::{CStr, c_int};

/// The device of `SDL_OpenAudio`, which the functions with no device mean.
const LEGACY: u32 = 1;

static QUEUES: Lock<BTreeMap<u32, VecDeque<u8>>> = Lock::new(BTreeMap::new());
static LEGACY_ENCODING: Lock<u16> = Lock::new(Format::S16);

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
        self.with_block(None)
    }

    fn with_block(mut self, block: Option<u16>) -> Self {
        self.block = block.unwrap_or(self.block);
        self.block_bytes = u32::from(self.block) * self.format().bytes() as u32;
        self
    }

    /// Whether the callback is SDL_mixer's, and passes its buffers to none of the game's.
    fn is_mixer_alone(&self) -> bool {
        let callback = self.callback.map_or(0, |callback| callback as usize);
        let game_mentions = |names: &[&CStr]| {
            modules::any(|it| {
                let is_games = it.owner() == Owner::Game && !it.contains(callback);
                is_games && names.iter().any(|name| it.mentions(name))
            })
        };
        modules::any(|it| it.contains(callback) && it.is_named(&["libSDL2_mixer"]))
            && game_mentions(&[c"Mix_OpenAudio", c"Mix_OpenAudioDevice"])
            && !game_mentions(&[c"Mix_HookMusic", c"Mix_RegisterEffect", c"Mix_SetPostMix"])
    }

    /// Takes a frame's samples. A callback gets whole blocks if there is a place for what is left
    /// over, and otherwise exactly those samples, in pieces that are no longer than a block.
    fn pull(&self, device: u32, left_over: Option<&Lock<Vec<u8>>>, out: &mut [f32]) {
        let mut bytes = vec![self.silence; out.len() / 2 * self.format().bytes()];
        if let Some(callback) = self.callback {
            let fill = |piece: &mut [u8]| {
                // SAFETY: the game gave the callback with its data, and expects such a piece.
                call_back(|| unsafe {
                    callback(self.data, piece.as_mut_ptr(), piece.len() as c_int)
                });
            };
            let block_bytes = self.block_bytes as usize;
            match left_over {
                Some(it) => {
                    take_blocks(&mut bytes, &mut it.lock(), (block_bytes, self.silence), fill)
                }
                None => bytes.chunks_mut(block_bytes).for_each(fill),
            }
        } else if let Some(queue) = QUEUES.lock().get_mut(&device) {
            let queued = queue.drain(..bytes.len().min(queue.len()));
            queued.zip(&mut bytes).for_each(|(queued, byte)| *byte = queued);
        }
        self.format().decode(core().rules, &bytes, out);
    }
}

/// What is left over of a block makes the next sound late, so the block is made to suit the frame
/// where the game cannot mind.
fn open(device: u32, wanted: Out<Spec>, takes_any_block: bool) -> Option<Spec> {
    // SAFETY: a game fills in what it wants. It may pass the same struct for what it obtains.
    let spec = unsafe { wanted.get() }?.completed();
    if !spec.format().is_valid() || !RATES.contains(&spec.rate) {
        // SAFETY: the text has no `%`.
        unsafe { api2::SDL_SetError(c"Unsupported audio format".into()) };
        return None;
    }
    QUEUES.lock().insert(device, VecDeque::new());
    let (frames, rate) = (core().settings.rate, SampleRate(spec.rate));
    let (block, left_over) = match frame_block(frames, rate) {
        _ if !core().rules.whole_buffers => (None, None),
        Some(block) if spec.is_mixer_alone() => (Some(block), None),
        _ => {
            let may_change = takes_any_block && spec.callback.is_some();
            (dividing_block(frames, rate, spec.block).filter(|_| may_change), Some(Lock::default()))
        }
    };
    let spec = spec.with_block(block);
    audio::open(id(device), rate, move |out| spec.pull(device, left_over.as_ref(), out));
    core().audio.set_paused(id(device), true);
    Some(spec)
}

fn status(device: u32) -> c_int {
    const STOPPED: c_int = 0;
    const PLAYING: c_int = 1;
    const PAUSED: c_int = 2;
    core()
        .audio
        .is_paused(id(device))
        .map_or(STOPPED, |paused| if paused { PAUSED } else { PLAYING })
}

patches! {
    real;

    fn SDL_GetNumAudioDevices(capture: c_int) -> c_int {
        (capture == 0).into()
    }

    fn SDL_OpenAudioDevice(
        name: Text, capture: c_int, wanted: Out<Spec>, obtained: Out<Spec>, changes: c_int
    ) -> u32 {
        const ANY_BLOCK: c_int = 8;
        let device = ids::free(LEGACY + 1);
        let takes_any_block = changes & ANY_BLOCK != 0 && !obtained.is_null();
        let spec = (capture == 0).then(|| open(device, wanted, takes_any_block)).flatten();
        spec.map_or(0, |spec| {
            obtained.set(spec);
            device
        })
    }

    fn SDL_OpenAudio(wanted: Out<Spec>, obtained: Out<Spec>) -> Status {
        let spec = open(LEGACY, wanted, false);
        if let Some(spec) = spec {
            *LEGACY_ENCODING.lock() = spec.encoding;
            (if obtained.is_null() { wanted } else { obtained }).set(spec);
        }
        Status::of(spec.is_some())
    }

    fn SDL_CloseAudioDevice(device: u32) {
        core().audio.close(id(device));
    }

    fn SDL_CloseAudio() {
        core().audio.close(id(LEGACY));
    }

    fn SDL_PauseAudioDevice(device: u32, paused: c_int) {
        core().audio.set_paused(id(device), paused != 0);
    }

    fn SDL_PauseAudio(paused: c_int) {
        core().audio.set_paused(id(LEGACY), paused != 0);
    }

    fn SDL_GetAudioDeviceStatus(device: u32) -> c_int {
        status(device)
    }

    fn SDL_GetAudioStatus() -> c_int {
        status(LEGACY)
    }

    fn SDL_LockAudioDevice(device: u32) {
        core().audio.change_locks(id(device), 1);
    }

    fn SDL_UnlockAudioDevice(device: u32) {
        core().audio.change_locks(id(device), -1);
    }

    fn SDL_LockAudio() {
        core().audio.change_locks(id(LEGACY), 1);
    }

    fn SDL_UnlockAudio() {
        core().audio.change_locks(id(LEGACY), -1);
    }

    // SDL mixes in the format of its legacy device, which it does not know is open.
    fn SDL_MixAudio(to: Opaque, from: Opaque, bytes: u32, volume: c_int) {
        let encoding = *LEGACY_ENCODING.lock();
        let mix = if core().rules.one_sdl2 { conversion2::mix } else { api2::SDL_MixAudioFormat };
        // SAFETY: these are the call's own arguments.
        unsafe { mix(to, from, encoding, bytes, volume) };
    }

    fn SDL_QueueAudio(device: u32, samples: *const u8, bytes: u32) -> Status {
        // SAFETY: the caller has that many.
        let add = |queue: &mut VecDeque<u8>| queue.extend(unsafe { items(samples, bytes) });
        Status::of(QUEUES.lock().get_mut(&device).map(add).is_some())
    }

    fn SDL_GetQueuedAudioSize(device: u32) -> u32 {
        core().idle();
        QUEUES.lock().get(&device).map_or(0, |queue| queue.len() as u32)
    }

    fn SDL_ClearQueuedAudio(device: u32) {
        QUEUES.lock().entry(device).and_modify(VecDeque::clear);
    }
}
