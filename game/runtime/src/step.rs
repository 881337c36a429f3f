//! One step: the door through which everything enters and leaves the simulation.

use crate::cue::NO_VOICE;
use crate::random::Purpose;
use crate::simulation::{Simulation, Slot};
use crate::{Action, Cue, Error, Event, FromValue, Millis, Random, Rate, SampleRate};
use crate::{SoundChange, SoundStart, SoundStop, ToValue, Voice};
use retake_format::{Axis, Marker, content_hash};
use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::time::Duration;

const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;

/// What [`Game::step`](crate::Game::step) may read, and what it reports.
///
/// A name that the [`Setup`](crate::Setup) lacks reads as zero, and makes the frame an error.
/// Nothing here allocates, except for the first use of a name and for text that changed.
pub struct Step<'a> {
    simulation: &'a mut Simulation,
    actions: &'a [Action],
    /// How long the step is, if that is not a frame of the simulation's rate.
    variable: Option<Duration>,
    audible: bool,
    random: Random,
    cosmetic: Random,
    fault: OnceCell<Error>,
}

/// What goes in.
impl<'a> Step<'a> {
    /// How many seconds the step covers: always the same in a take, and otherwise what the game
    /// gave to `Session::frame`.
    pub fn dt(&self) -> f32 {
        self.variable.map_or(1.0 / self.simulation.rate.fps(), |length| length.as_secs_f64()) as f32
    }

    /// The exact steps a second, unless the step is variable.
    pub fn rate(&self) -> Option<Rate> {
        self.variable.is_none().then_some(self.simulation.rate)
    }

    /// Whether a button is down.
    pub fn button(&self, name: &str) -> bool {
        self.simulation.input.controls.buttons & self.bit(name) != 0
    }

    /// Whether a button is down, and was not in the step before.
    pub fn pressed(&self, name: &str) -> bool {
        self.simulation.input.controls.buttons
            & !self.simulation.input.buttons_before
            & self.bit(name)
            != 0
    }

    /// Where an axis is, from -1 to 1, as rounded for the take.
    pub fn axis(&self, name: &str) -> f32 {
        let index = self.or_fault(self.simulation.setup.axis_index(name));
        index.map_or(0.0, |index| Axis::position(self.simulation.input.controls.axes[index]))
    }

    /// The current value of a tweak.
    pub fn tweak<T: FromValue>(&self, name: &str) -> T {
        let value = self.simulation.setup.tweak_index(name).and_then(|index| {
            T::from_value(&self.simulation.input.tweaks[index]).ok_or_else(|| {
                Error::Misuse(format!(
                    "the tweak {name:?} is not read as the type of its default: use that type"
                ))
            })
        });
        self.or_fault(value).unwrap_or_default()
    }

    /// What the game is told to do in this step, in order. A stranger's take may hold anything.
    pub fn actions(&self) -> &'a [Action] {
        self.actions
    }

    /// The generator for all that affects the simulation.
    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }

    /// The generator for what is only for show, such as particles. However much it is used,
    /// [`Step::random`] gives the same numbers.
    pub fn cosmetic(&mut self) -> &mut Random {
        &mut self.cosmetic
    }
}

/// What comes out.
impl Step<'_> {
    /// Names a part of the state after this step. Every replay is checked against it.
    pub fn state(&mut self, name: &str, value: impl ToValue) {
        self.simulation.states.add(name, value);
    }

    /// Names a large part of the state, which is checked by its hash.
    pub fn state_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.state(name, content_hash(bytes).0);
    }

    /// Logs a value that [`Take::values`](crate::Take::values) can read back with no simulation,
    /// such as a ghost's position. Only changes are stored.
    pub fn log(&mut self, name: &str, value: impl ToValue) {
        let changed = self.simulation.values.slot(name).change(value);
        self.simulation.events.extend(changed.map(Event::Value));
    }

    /// Sets a statistic, such as the score. A take ends with the last value of each.
    pub fn statistic(&mut self, name: &str, value: impl ToValue) {
        let changed = self.simulation.statistics.slot(name).change(value);
        self.simulation.new_statistics.extend(changed);
    }

    /// Names this moment, for `--from` and `--to`.
    pub fn marker(&mut self, name: &str) {
        let Slot { name, .. } = self.simulation.labels.slot(name);
        self.simulation.events.push(Event::Marker(Marker { name: name.clone() }));
    }

    /// Makes this the last step of the game, or of the take that is being watched.
    pub fn quit(&mut self) {
        self.simulation.quit = true;
    }

    /// Makes this the last step of the take that the game is recording by itself, if any. That is
    /// exact, where `Session::stop_recording` comes after all of
    /// a frame's steps.
    pub fn stop_recording_here(&mut self) {
        self.simulation.stops_recording = true;
    }
}

/// Sound.
impl Step<'_> {
    /// Whether the player should hear this step. A game that plays its sounds itself, not from
    /// [`Game::hear`](crate::Game::hear), asks this first. The simulation must not depend on it.
    pub fn is_audible(&self) -> bool {
        self.audible
    }

    /// Starts a sound.
    pub fn play<'c>(&mut self, cue: impl Into<Cue<'c>>) {
        let Cue { sound, bus, voice, gain, pan, pitch, looped, offset, fade_in } = cue.into();
        if looped && voice == NO_VOICE {
            let reason =
                format!("the loop {sound:?} could never be stopped: give it a voice from 1");
            self.fault.get_or_init(|| Error::Misuse(reason));
            return;
        }
        let Some((name, hash)) = self.or_fault(self.simulation.setup.find_sound(sound)) else {
            return;
        };
        let bus = self.simulation.labels.slot(bus).name.clone();
        let plays = u32::from(!looped);
        let start = SoundStart { name, hash, bus, voice, gain, pan, pitch, plays, offset, fade_in };
        if self.simulation.voices.stop(voice) {
            self.simulation.events.push(Event::SoundStop(SoundStop { voice, fade_out: Millis(0) }));
        }
        self.simulation.voices.start(&start);
        self.simulation.events.push(Event::SoundStart(start));
    }

    /// Gives a voice a new gain, pan and pitch. Only changes are stored.
    pub fn change(&mut self, change: SoundChange) {
        if self.simulation.voices.change(&change) {
            self.simulation.events.push(Event::SoundChange(change));
        }
    }

    /// Stops a voice, if it was started and has not been stopped.
    pub fn stop(&mut self, voice: Voice, fade_out: Millis) {
        if self.simulation.voices.stop(voice) {
            self.simulation.events.push(Event::SoundStop(SoundStop { voice, fade_out }));
        }
    }

    /// Silence as long as this step, left and right in turn, for a game's own mixer to add to.
    /// Ask for it in every step, at one rate from 1 to 384 kHz.
    pub fn samples(&mut self, rate: SampleRate) -> &mut [f32] {
        if !SAMPLE_RATES.contains(&rate.0) {
            let reason = format!("a mixer's rate must be from 1 to 384 kHz, not {} Hz", rate.0);
            self.fault.get_or_init(|| Error::Misuse(reason));
            return &mut [];
        }
        self.simulation.samples_of_step(rate, self.variable)
    }
}

impl<'a> Step<'a> {
    pub(crate) fn new(
        simulation: &'a mut Simulation,
        actions: &'a [Action],
        variable: Option<Duration>,
        audible: bool,
    ) -> Self {
        Self {
            random: Random::for_frame(simulation.seed, simulation.frame, Purpose::Simulation),
            cosmetic: Random::for_frame(simulation.seed, simulation.frame, Purpose::Cosmetic),
            simulation,
            actions,
            variable,
            audible,
            fault: OnceCell::new(),
        }
    }

    /// The first thing that the game did wrong.
    pub(crate) fn into_fault(self) -> Option<Error> {
        self.fault.into_inner()
    }

    fn bit(&self, button: &str) -> u128 {
        self.or_fault(self.simulation.setup.button_bit(button)).unwrap_or(0)
    }

    fn or_fault<T>(&self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.fault.get_or_init(|| error)).ok()
    }
}
