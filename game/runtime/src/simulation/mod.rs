//! One run of a simulation: events go in, the game steps, and events come out. Live play and
//! every kind of replay go through it alike.

mod input;
mod slots;
mod snapshot;
mod states;
mod voices;

pub use input::Controls;
pub use slots::Slot;

use crate::{
    Event, Frame, Game, NamedValue, Random, Rate, Result, SampleRate, Setup, SoundEvent, Step,
};
use input::Input;
use retake_format::{Header, Moment};
use retake_wire::Report;
use slots::Slots;
use states::States;
use std::mem;
use std::sync::Arc;
use std::time::Duration;
use voices::Voices;

/// Room for a step's events, so that even a busy one does not allocate.
const EVENTS_IN_A_STEP: usize = 1024;

/// The longest variable step that gets all of its samples.
const LONGEST_SAMPLES: Duration = Duration::from_secs(1);

/// A simulation, and what its last step reported.
#[derive(Debug)]
pub struct Simulation {
    pub(crate) setup: Arc<Setup>,
    pub(crate) rate: Rate,
    pub(crate) seed: u64,
    /// The next frame to step.
    pub(crate) frame: Frame,
    pub(crate) input: Input,
    pub(crate) voices: Voices,
    /// Whether the next step begins a take, which must start the sounds that are already playing.
    pub(crate) inherits_sounds: bool,
    /// The sum of the variable steps.
    variable_time: Duration,

    pub(crate) states: States,
    pub(crate) values: Slots,
    pub(crate) statistics: Slots,
    /// The names of markers and buses.
    pub(crate) labels: Slots,

    pub(crate) events: Vec<Event>,
    pub(crate) new_statistics: Vec<NamedValue>,
    mixer: Option<SampleRate>,
    samples: Vec<f32>,
    /// See [`Step::quit`].
    pub(crate) quit: bool,
    /// See [`Step::stop_recording_here`].
    pub(crate) stops_recording: bool,
}

impl Simulation {
    /// A simulation at the setup's own rate.
    pub fn of(setup: &Setup, seed: u64) -> Result<Self> {
        Self::new(setup.clone(), setup.rate, seed)
    }

    /// A simulation that has not stepped yet. It fails if a name in the setup is not valid.
    pub fn new(setup: Setup, rate: Rate, seed: u64) -> Result<Self> {
        setup.validate()?;
        Ok(Self {
            input: Input::at_rest(&setup),
            setup: Arc::new(setup),
            rate,
            seed,
            frame: Frame(0),
            voices: Voices::new(),
            inherits_sounds: false,
            variable_time: Duration::ZERO,
            states: States::default(),
            values: Slots::default(),
            statistics: Slots::default(),
            labels: Slots::default(),
            events: Vec::with_capacity(EVENTS_IN_A_STEP),
            new_statistics: Vec::with_capacity(64),
            mixer: None,
            samples: Vec::new(),
            quit: false,
            stops_recording: false,
        })
    }

    /// Gives the game an input for its next step.
    pub fn feed(&mut self, game: &mut dyn Game, event: Event) -> Result<()> {
        match event {
            Event::Start(snapshot) => {
                self.restore(game, &snapshot.bytes)?;
                self.inherits_sounds = true;
            }
            event => self.input.apply(event, &self.setup),
        }
        Ok(())
    }

    /// Steps the game by a frame of the simulation's rate.
    pub fn step(&mut self, game: &mut dyn Game, audible: bool) -> Result<()> {
        self.step_by(game, None, audible)
    }

    /// The header of a take of this simulation. It has no command line: a player may share the take.
    pub fn header(&self) -> Header {
        let mut header = Header::new(self.rate, self.seed);
        header.check_every = self.rate.frames_in_a_second();
        header.game.name = self.setup.name.clone();
        header.game.version = self.setup.version.clone();
        header
    }

    /// What the game was declared with.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// The steps a second, whenever they are fixed.
    pub fn rate(&self) -> Rate {
        self.rate
    }

    /// The next frame to step.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// What the last step reported.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().chain(self.states.events())
    }

    /// What the game's own mixer made in the last step.
    pub fn samples(&self) -> Option<(SampleRate, &[f32])> {
        Some((self.mixer?, &self.samples))
    }

    /// Whether the last step ended the game.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    /// Whether the last step was the last of a take that the game records by itself.
    pub fn ends_take(&self) -> bool {
        self.stops_recording || self.quit || self.frame == Frame::MAX
    }

    /// Steps the game by a frame of the simulation's rate, or by a `variable` time.
    pub fn step_by(
        &mut self,
        game: &mut dyn Game,
        variable: Option<Duration>,
        audible: bool,
    ) -> Result<()> {
        self.events.clear();
        self.states.clear();
        self.new_statistics.clear();
        self.samples.clear();
        (self.mixer, self.quit, self.stops_recording) = (None, false, false);
        if mem::take(&mut self.inherits_sounds) {
            self.events.extend(self.voices.resumed().map(Event::SoundStart));
        }
        let inherited = self.events.len();

        let actions = mem::take(&mut self.input.actions);
        let mut step = Step::new(self, &actions, variable, audible);
        game.step(&mut step);
        let (seconds, fault) = (step.dt(), step.into_fault());
        self.input.actions = actions;

        if audible {
            let sounds = self.events[inherited..].iter().filter_map(SoundEvent::of);
            sounds.for_each(|sound| game.hear(sound));
        }
        self.voices.advance(seconds);
        self.input.end_step();
        self.frame = self.frame.next();
        self.variable_time = self.variable_time.saturating_add(variable.unwrap_or_default());
        fault.map_or(Ok(()), Err)
    }

    /// A seed for a take that begins now. Its frames count from 0 again, so the old seed would
    /// repeat its numbers.
    pub fn next_seed(&self) -> u64 {
        let mut random = Random::new(self.seed.wrapping_add(self.frame.0));
        u64::from(random.bits()) << 32 | u64::from(random.bits())
    }

    /// Makes the next step frame 0 of a take, as it will be in a replay of that take.
    pub fn begin_take(&mut self, seed: u64) {
        (self.seed, self.frame, self.inherits_sounds) = (seed, Frame(0), true);
        self.input.controls = Controls::at_rest(&self.setup);
        self.forget_reports();
    }

    /// Says all that came of the last step, up to its end. It does not allocate.
    pub fn report_step(&mut self, mut report: impl FnMut(&Report)) {
        self.events.drain(..).for_each(|event| report(&Report::Event(event)));
        self.states.report(&mut report);
        self.new_statistics.drain(..).for_each(|value| report(&Report::Statistic(value)));
        if let Some(rate) = self.mixer {
            let lent = Report::Samples(rate, mem::take(&mut self.samples));
            report(&lent);
            if let Report::Samples(_, samples) = lent {
                self.samples = samples;
            }
        }
        report(&Report::End);
    }

    /// Stops the sounds that are playing, on the speakers only.
    pub fn stop_sounds(&self, game: &mut dyn Game) {
        self.voices.stops().for_each(|stop| game.hear(SoundEvent::Stop(stop)));
    }

    /// Undoes [`Simulation::stop_sounds`].
    pub fn resume_sounds(&self, game: &mut dyn Game) {
        self.voices.resumed().for_each(|start| game.hear(SoundEvent::Start(start)));
    }

    pub(crate) fn samples_of_step(
        &mut self,
        rate: SampleRate,
        variable: Option<Duration>,
    ) -> &mut [f32] {
        let (from, length) = (self.variable_time, variable.map(|time| time.min(LONGEST_SAMPLES)));
        let [from, to] = match length {
            Some(length) => [from, from.saturating_add(length)].map(Moment::Time),
            None => [self.frame, self.frame.next()].map(Moment::Frame),
        }
        .map(|moment| moment.sample(self.rate, rate).0);
        self.mixer = Some(rate);
        let count = (to - from) as usize * 2;
        if count > self.samples.capacity() {
            // Some steps are a sample longer than others.
            self.samples.reserve(count + 2);
        }
        self.samples.resize(count, 0.0);
        &mut self.samples
    }

    /// Makes the next value of every log and statistic a change.
    fn forget_reports(&mut self) {
        self.values.forget_values();
        self.statistics.forget_values();
    }
}
