//! The game's handle on Retake, and the choice of what a frame does.

mod clock;
mod hosted;
mod playback;
mod recording;
mod take_file;

pub use playback::Playback;

use crate::{Action, Error, Game, Name, Rate, Result, Setup, Take, os};
use clock::Clock;
use hosted::Hosted;
use recording::Recording;
use retake_runtime::{Devices, Manifest, Renderer, Simulation};
use retake_wire::{Folder, HandOver};
use std::hash::{BuildHasher, RandomState};
use std::mem;
use std::path::Path;
use std::time::Duration;
use take_file::Writer;

/// A game's handle on Retake. Dropping it ends a recording, and waits until that is saved.
#[derive(Debug)]
pub struct Session {
    live: Live,
    mode: Mode,
    is_live: bool,
    seed: u64,
    /// Takes that have ended, and that their threads are still saving.
    saving: Vec<Writer>,
    /// What the game did wrong since the last frame.
    fault: Option<Error>,
}

/// The game as it is played, as opposed to a take that it shows.
#[derive(Debug)]
struct Live {
    simulation: Simulation,
    renderer: Renderer,
    devices: Devices,
}

#[derive(Debug)]
enum Mode {
    /// With a clock, if the steps are fixed.
    Alone(Option<Clock>),
    Hosted(Box<Hosted>),
    Recording(Recording),
    Watching(Box<Playback>),
    Over,
}

/// The game's loop.
impl Session {
    /// Joins the tool that started this process, or else runs alone. Call it once.
    ///
    /// # Errors
    ///
    /// If a name in the setup is not valid, or the tool asks for an option that the game lacks.
    pub fn join(setup: Setup) -> Result<Self> {
        os::keep_the_hook_out();
        Self::join_in(Folder::from_environment(), setup)
    }

    pub(crate) fn join_in(folder: Option<Folder>, setup: Setup) -> Result<Self> {
        let hosted = folder.map(Hosted::new).transpose()?;
        let settings = hosted.as_ref().map(|hosted| &hosted.settings);
        let Manifest { rate, seed, .. } = Manifest::of(&setup);
        let (rate, seed, is_live) = match settings {
            Some(settings) => (settings.rate, settings.seed, settings.live),
            None => (rate, seed.unwrap_or_else(|| RandomState::new().hash_one(0)), true),
        };
        let simulation = Simulation::new(setup, rate, seed)?;
        let setup = simulation.setup();
        let options = settings.iter().flat_map(|settings| &settings.options);
        let options = options.filter(|option| is_for_the_game(&option.name, setup));
        let options = options.map(|option| (option.name.clone(), option.value.to_string()));
        let renderer = Renderer::new(setup, settings.and_then(|settings| settings.size), options)?;
        Ok(Self {
            mode: hosted.map_or_else(|| Mode::alone(setup), |it| Mode::Hosted(Box::new(it))),
            live: Live { devices: Devices::new(setup), simulation, renderer },
            is_live,
            seed,
            saving: Vec::with_capacity(4),
            fault: None,
        })
    }

    /// What the game was declared with.
    pub fn setup(&self) -> &Setup {
        self.live.simulation.setup()
    }

    /// What to make the game's first state from, if that is random.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The steps a second, whenever they are fixed.
    pub fn rate(&self) -> Rate {
        self.live.simulation.rate()
    }

    /// Whether someone is playing. If not, the game should open no window and no speaker.
    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// Whether a tool such as `rec` or `play` runs the game. Then the game cannot watch takes, and
    /// records none by itself.
    pub fn is_hosted(&self) -> bool {
        matches!(self.mode, Mode::Hosted(_))
    }

    /// Says whether the player holds a button down. A replay ignores this.
    pub fn set_button(&mut self, name: &str, down: bool) {
        if let Err(error) = self.live.devices.set_button(self.live.simulation.setup(), name, down) {
            self.fault.get_or_insert(error);
        }
    }

    /// Says where the player holds an axis, from -1 to 1. A replay ignores this.
    pub fn set_axis(&mut self, name: &str, position: f32) {
        if let Err(error) = self.live.devices.set_axis(self.live.simulation.setup(), name, position)
        {
            self.fault.get_or_insert(error);
        }
    }

    /// Gives the next step an input that is no button or axis, such as a choice in a menu. A
    /// replay ignores this.
    pub fn send(&mut self, action: Action) {
        self.live.devices.send(action);
    }

    /// Steps and draws the game, `elapsed` after the frame before. Returns `false` when the game
    /// is to exit. In live play every call that returns `true` has drawn one picture to show.
    ///
    /// # Errors
    ///
    /// If the game misused the SDK, or the take that is being recorded or watched failed. That
    /// ends the take, and the game may play on. Under a tool any error ends the run.
    pub fn frame(&mut self, game: &mut dyn Game, elapsed: Duration) -> Result<bool> {
        let outcome = match self.fault.take() {
            Some(fault) => Err(fault),
            None => self.run_frame(game, elapsed),
        };
        if outcome.is_err() {
            self.stop_recording();
            self.stop_watching(game)?;
        }
        if matches!(outcome, Ok(false)) || outcome.is_err() && self.is_hosted() {
            self.stop_recording();
            self.mode = Mode::Over;
        }
        let goes_on = outcome?;
        self.saving
            .extract_if(.., |writer| writer.is_done())
            .try_for_each(|mut writer| writer.wait())?;
        Ok(goes_on)
    }

    fn run_frame(&mut self, game: &mut dyn Game, elapsed: Duration) -> Result<bool> {
        let live = &mut self.live;
        let blend = match &mut self.mode {
            Mode::Over => return Ok(false),
            Mode::Hosted(hosted) => return hosted.frame(game, live),
            Mode::Watching(playback) => {
                if playback.frame(game, live, elapsed)? {
                    return Ok(true);
                }
                self.stop_watching(game)?;
                return self.live.renderer.show(game, 1.0).map(|()| true);
            }
            Mode::Alone(None) => live.step(game, Some(elapsed)).map(|()| 1.0)?,
            Mode::Alone(Some(clock)) => {
                clock.advance(elapsed, 1.0);
                while !live.simulation.has_quit() && clock.take_step() {
                    live.step(game, None)?;
                }
                clock.blend()
            }
            Mode::Recording(recording) => {
                let blend = recording.frame(game, live, elapsed)?;
                if recording.is_over() {
                    self.stop_recording();
                }
                blend
            }
        };
        self.live.renderer.show(game, blend)?;
        Ok(!self.live.simulation.has_quit())
    }
}

/// Replays inside the game.
impl Session {
    /// Records from the next step into a new file, starting from what the game saves now. Folders
    /// are made as needed. Under a tool this does nothing, since the tool has the take.
    ///
    /// # Errors
    ///
    /// If the file exists or cannot be made, the game cannot save, or a take is being watched.
    pub fn start_recording(&mut self, game: &dyn Game, path: impl AsRef<Path>) -> Result<()> {
        match self.mode {
            Mode::Hosted(_) | Mode::Over => {}
            Mode::Watching(_) => {
                return Err(Error::Misuse("stop watching a replay before recording one".into()));
            }
            Mode::Alone(_) | Mode::Recording(_) => {
                let recording = Recording::start(game, &mut self.live.simulation, path.as_ref())?;
                self.stop_recording();
                self.mode = Mode::Recording(recording);
            }
        }
        Ok(())
    }

    /// Whether the game is recording a take by itself.
    pub fn is_recording(&self) -> bool {
        matches!(self.mode, Mode::Recording(_))
    }

    /// Ends the recording, if there is one, without waiting for the disk. A failure to save it is
    /// an error of a later frame, or of [`Session::wait_until_saved`].
    pub fn stop_recording(&mut self) {
        if self.is_recording()
            && let Mode::Recording(recording) = self.leave_mode()
        {
            self.saving.push(recording.finish());
        }
    }

    /// Waits until the recordings that have ended are whole on disk.
    ///
    /// # Errors
    ///
    /// If one could not be written. What was written of it can still be watched.
    pub fn wait_until_saved(&mut self) -> Result<()> {
        self.saving.drain(..).try_for_each(|mut writer| writer.wait())
    }

    /// Makes the frames from now on show a take, in place of live play. It rests on its last
    /// frame until [`Session::stop_watching`]. This ends any recording.
    ///
    /// # Errors
    ///
    /// If the take is damaged, or is of another game or version; the game is then as it was.
    pub fn watch(&mut self, game: &mut dyn Game, take: &Take) -> Result<&mut Playback> {
        if matches!(self.mode, Mode::Hosted(_) | Mode::Over) {
            return Err(Error::Misuse("a replay can be watched only in ordinary play".into()));
        }
        self.stop_watching(game)?;
        let playback = Playback::start(game, &self.live, take)?;
        self.stop_recording();
        self.live.simulation.stop_sounds(game);
        self.mode = Mode::Watching(Box::new(playback));
        Ok(self.playback().expect("the mode was just set"))
    }

    /// The controls of the take that is being watched, if one is.
    pub fn playback(&mut self) -> Option<&mut Playback> {
        match &mut self.mode {
            Mode::Watching(playback) => Some(playback),
            _ => None,
        }
    }

    /// Goes back to live play, with the game as it was before it watched.
    ///
    /// # Errors
    ///
    /// If the game would not restore what it saved itself.
    pub fn stop_watching(&mut self, game: &mut dyn Game) -> Result<()> {
        if self.playback().is_some()
            && let Mode::Watching(playback) = self.leave_mode()
        {
            playback.end(game)?;
            self.live.devices.discard();
            self.live.simulation.resume_sounds(game);
        }
        Ok(())
    }

    fn leave_mode(&mut self) -> Mode {
        mem::replace(&mut self.mode, Mode::alone(self.live.simulation.setup()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // A take that a panic ends is left as one that was cut short.
        if !std::thread::panicking() {
            self.stop_recording();
        }
    }
}

impl Mode {
    fn alone(setup: &Setup) -> Self {
        let Manifest { fixed_step, rate, .. } = Manifest::of(setup);
        Self::Alone(fixed_step.then(|| Clock::new(rate)))
    }
}

impl Live {
    /// A step that nothing records.
    fn step(&mut self, game: &mut dyn Game, variable: Option<Duration>) -> Result<()> {
        self.devices.feed(&mut self.simulation, |_| {});
        self.simulation.step_by(game, variable, true)
    }
}

/// Some options are Retake's own. Those for the hook come with a hooked game's take, which the tool
/// refuses with a better reason once the game has said hello.
fn is_for_the_game(option: &Name, setup: &Setup) -> bool {
    let is_retakes = &**option == HandOver::OPTION || option.starts_with("retake.");
    !is_retakes || Manifest::of(setup).options.contains(option)
}
