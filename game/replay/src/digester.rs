//! Making checks. `docs/take-format.md` specifies the hash.

use retake_format::{Aspect, Check, Event, Frame, NamedValue, Trace, Value};
use std::mem;
use xxhash_rust::xxh64::Xxh64;

/// Turns what a game reports into checks. In a steady game it allocates nothing.
#[derive(Clone)]
pub struct Digester {
    every: u32,
    state: Digest,
    sound: Digest,
    picture: Digest,
    values: Vec<NamedValue>,
    /// The values of the last frame that ended, unless they have been logged.
    unlogged: Vec<NamedValue>,
}

/// One aspect. Each hash is `None` until it has something in it.
#[derive(Clone, Default)]
struct Digest {
    frame: Option<Xxh64>,
    window: Option<Xxh64>,
}

impl Digester {
    /// Makes a check after each so many frames, or none for 0.
    pub fn new(check_every: u32) -> Self {
        let (state, sound, picture) = Default::default();
        Self { every: check_every, state, sound, picture, values: Vec::new(), unlogged: Vec::new() }
    }

    /// Whether it makes any.
    pub fn is_on(&self) -> bool {
        self.every > 0
    }

    /// Takes in a value of the frame's state, or a sound event. It ignores other events.
    pub fn event(&mut self, event: &Event) {
        match event {
            Event::State(value) => {
                self.state.value(value);
                self.values.push(value.clone());
            }
            // A sound is known by its name, so that a new recording of it is no desync.
            Event::SoundStart(start) => {
                self.sound.whole(&[1, start.voice.0, start.plays, start.offset.0, start.fade_in.0]);
                self.sound.real(&[start.gain, start.pan, start.pitch]);
                self.sound.text(&start.name);
                self.sound.text(&start.bus);
            }
            Event::SoundChange(change) => {
                self.sound.whole(&[2, change.voice.0, change.glide.0]);
                self.sound.real(&[change.gain, change.pan, change.pitch]);
            }
            Event::SoundStop(stop) => self.sound.whole(&[3, stop.voice.0, stop.fade_out.0]),
            _ => {}
        }
    }

    /// Takes in the hash of what a hooked game asked to have drawn in the frame.
    pub fn drawn(&mut self, hash: u64) {
        self.picture.bytes(&hash.to_le_bytes());
    }

    /// Takes in the hash of what a game asked to have played, which stands for its samples.
    pub fn heard(&mut self, hash: u64) {
        self.sound.bytes(&hash.to_le_bytes());
    }

    /// Takes in the frame's samples from the game's own mixer. Silence checks nothing.
    pub fn samples(&mut self, samples: &[f32]) {
        if samples.iter().any(|&sample| sample != 0.0) {
            const { assert!(cfg!(target_endian = "little")) };
            self.sound.bytes(bytemuck::cast_slice(samples));
        }
    }

    /// Ends a frame, and appends the events that the take should have for it.
    pub fn end_frame(&mut self, frame: Frame, checks: &mut Vec<Event>) {
        mem::swap(&mut self.values, &mut self.unlogged);
        self.values.clear();
        let Some(place) = frame.0.checked_rem(self.every.into()) else { return };
        let [state, ..] = [&mut self.state, &mut self.sound, &mut self.picture]
            .map(|digest| digest.end_frame(place as u32));
        checks.extend(state.map(|hash| Event::Trace(Trace(hash as u8))));
        if place + 1 == u64::from(self.every) {
            self.finish(checks);
        }
    }

    /// Appends the checks of the frames that have ended since the last ones. They belong to the
    /// take's last frame, after whatever [`end_frame`](Self::end_frame) gave for that.
    pub fn finish(&mut self, checks: &mut Vec<Event>) {
        if self.every == 0 {
            return;
        }
        checks.extend(self.unlogged.drain(..).map(Event::State));
        let windows = [
            (Aspect::State, self.state.window.take()),
            (Aspect::Sound, self.sound.window.take()),
            (Aspect::Picture, self.picture.window.take()),
        ];
        checks.extend(windows.into_iter().filter_map(|(aspect, window)| {
            Some(Event::Check(Check { aspect, digest: (window?.digest() as u16).to_le_bytes() }))
        }));
    }
}

impl std::fmt::Debug for Digester {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Digester").field("every", &self.every).finish_non_exhaustive()
    }
}

impl Digest {
    fn bytes(&mut self, bytes: &[u8]) {
        self.frame.get_or_insert_default().update(bytes);
    }

    fn whole(&mut self, numbers: &[u32]) {
        numbers.iter().for_each(|number| self.bytes(&number.to_le_bytes()));
    }

    /// All NaNs are one, since their payloads are not portable.
    fn real(&mut self, numbers: &[impl Into<f64> + Copy]) {
        for &number in numbers {
            let number: f64 = number.into();
            let bits = if number.is_nan() { u64::MAX } else { number.to_bits() };
            self.bytes(&bits.to_le_bytes());
        }
    }

    fn text(&mut self, text: &str) {
        self.whole(&[text.len() as u32]);
        self.bytes(text.as_bytes());
    }

    fn value(&mut self, NamedValue { name, value }: &NamedValue) {
        self.text(name);
        match value {
            Value::Bool(flag) => self.bytes(&[u8::from(*flag)]),
            Value::Int(number) => self.bytes(&number.to_le_bytes()),
            Value::Text(text) => self.text(text),
            real => self.real(real.as_f64().as_slice()),
        }
    }

    /// Adds the frame's hash to the window's, and gives it.
    fn end_frame(&mut self, place: u32) -> Option<u64> {
        let hash = self.frame.take()?.digest();
        let window = self.window.get_or_insert_default();
        window.update(&place.to_le_bytes());
        window.update(&hash.to_le_bytes());
        Some(hash)
    }
}
