//! One open device: its place in the audio graph, its timer, and the file that a game polls.

use super::writes::Writes;
use crate::os::core;
use crate::os::descriptors::new_eventfd;
use retake_events::{Frame, SampleRate};
use retake_hook_core::Lock;
use retake_hook_core::audio::{DeviceId, Playback};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::time::Duration;

/// An eventfd with this count is not writable.
const FULL: u64 = u64::MAX - 1;

pub struct Stream {
    /// Writable when the game is to write, as a card's file is.
    pub signal: File,
    state: Lock<State>,
}

#[derive(Default)]
pub struct State {
    /// None until the device is prepared.
    pub playback: Option<Playback>,
    /// How much room the game wants to be woken for.
    pub least_room: u64,
    pub writes: Writes,
    /// When the device may next want samples.
    pub next_question: Duration,
    is_full: bool,
    timer: Option<u32>,
}

impl Stream {
    pub fn new() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self { signal: new_eventfd(0, 0)?, state: Lock::default() }))
    }

    /// Works on the state, and then wakes the game if it is to write.
    pub fn with<T>(&self, work: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = work(&mut state);
        let is_full = !state.is_ready();
        match (std::mem::replace(&mut state.is_full, is_full), is_full) {
            (false, true) => _ = (&self.signal).write(&FULL.to_ne_bytes()),
            (true, false) => _ = (&self.signal).read(&mut [0; 8]),
            _ => {}
        }
        result
    }

    /// The same, if the device has been prepared.
    pub fn with_playback<T>(&self, work: impl FnOnce(&mut Playback) -> T) -> Option<T> {
        self.with(|state| state.playback.as_mut().map(work))
    }

    /// On a worker, sleeps until the game is to write.
    pub fn wait(&self) {
        let fd = self.signal.as_raw_fd();
        // SAFETY: the list has one file.
        unsafe { libc::poll(&mut libc::pollfd { fd, events: libc::POLLOUT, revents: 0 }, 1, -1) };
    }

    /// Starts to play. That does not make this process the game: a window does. Engines open their
    /// sound before it, and on any thread.
    pub fn start(self: &Arc<Self>, rate: SampleRate) {
        self.with_playback(Playback::start);
        if core().audio.rate_of(self.id()) != Some(rate) {
            let stream = self.clone();
            core().audio.open(self.id(), rate, move |out| {
                stream.with_playback(|playback| playback.play(out));
                stream.ask(rate, next_frame_end());
            });
        }
        self.ask(rate, core().frame_end().unwrap_or_else(next_frame_end));
    }

    pub fn close(&self) {
        core().audio.close(self.id());
        self.with(|state| {
            state.playback = None;
            state.set_timer(None);
        });
    }

    fn id(&self) -> DeviceId {
        DeviceId { library: "ALSA", number: std::ptr::from_ref(self).addr() }
    }

    /// Asks the game for what is due, and comes back when more is.
    fn ask(self: &Arc<Self>, rate: SampleRate, frame_end: Duration) {
        let (core, stream) = (core(), self.clone());
        let now = core.clock.now();
        self.with(|state| {
            let Some(next) = state.playback.as_mut().map(|it| it.ask(now, frame_end)) else {
                return;
            };
            let next = if core.frame_end().is_some() { next } else { next.min(frame_end) };
            let timer = core.timers.add(&core.clock, next.saturating_sub(now), move |_, _| {
                stream.ask_again(rate, frame_end);
                Duration::ZERO
            });
            state.next_question = next;
            state.set_timer(Some(timer));
        });
    }

    /// Before the first frame, sound is played to nobody.
    fn ask_again(self: &Arc<Self>, rate: SampleRate, frame_end: Duration) {
        if core().frame_end().is_some() || core().clock.now() < frame_end {
            return self.ask(rate, core().frame_end().unwrap_or(frame_end));
        }
        let instants = core().settings.rate.sample_of(Frame(1), rate).0 as usize;
        self.with_playback(|playback| playback.skip(instants));
        self.ask(rate, next_frame_end());
    }
}

/// When a frame that begins now will end.
fn next_frame_end() -> Duration {
    core().clock.after(core().settings.rate.time_of(Frame(1)))
}

impl State {
    pub fn is_ready(&self) -> bool {
        self.playback.as_ref().is_none_or(|playback| playback.is_ready(self.least_room))
    }

    /// How far the device seems to have played.
    pub fn position(&mut self) -> u64 {
        self.writes.has_asked = true;
        self.playback.as_mut().map_or(0, |playback| playback.position(self.least_room))
    }

    fn set_timer(&mut self, timer: Option<u32>) {
        std::mem::replace(&mut self.timer, timer).inspect(|&old| _ = core().timers.remove(old));
    }
}
