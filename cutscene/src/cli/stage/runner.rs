//! A scene that directs the stock game, in this process. A take's sounds and checks come from
//! here, so they are what a replay will give.

use super::action;
use super::game::StageGame;
use crate::cli::staged_scene::StagedScene;
use crate::{ActiveScene, SceneEvent};
use anyhow::Result;
use retake_format::Header;
use retake_runtime::Simulation;
use retake_sdk::Event;

pub struct SceneRunner {
    pub playing: ActiveScene,
    pub game: StageGame,
    simulation: Simulation,
}

impl SceneRunner {
    pub fn new(staged: &StagedScene) -> Result<Self> {
        let game = StageGame::new(staged.stage.clone(), &staged.folder);
        let simulation = Simulation::of(&game.setup()?.rate(staged.rate), 0)?;
        Ok(Self { playing: staged.start(), game, simulation })
    }

    pub fn header(&self) -> Header {
        self.simulation.header()
    }

    /// Runs a frame, and reports its actions and then all that the game made of them.
    pub fn step(&mut self, mut report: impl FnMut(&Event)) -> Result<()> {
        for event in self.playing.advance() {
            if let SceneEvent::Started(step) = event {
                let action = Event::Action(action::encode(&step));
                report(&action);
                self.simulation.feed(&mut self.game, action)?;
            }
        }
        self.simulation.step(&mut self.game, false)?;
        self.simulation.events().for_each(report);
        Ok(())
    }
}
