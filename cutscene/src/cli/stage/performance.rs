//! A scene that directs the stock game, in this process. A take's sounds and checks come from
//! here, so they are what a replay will give.

use super::action;
use super::troupe::Troupe;
use crate::cli::production::Production;
use crate::{ActiveScene, SceneEvent};
use anyhow::Result;
use retake_format::Header;
use retake_sdk::Event;
use retake_sdk::internal::Run;

pub struct Performance {
    pub playing: ActiveScene,
    pub troupe: Troupe,
    run: Run,
}

impl Performance {
    pub fn new(production: &Production) -> Result<Self> {
        let troupe = Troupe::new(production.stage.clone(), &production.folder);
        let run = Run::of(&troupe.setup()?.rate(production.rate), 0)?;
        Ok(Self { playing: production.start(), troupe, run })
    }

    pub fn header(&self) -> Header {
        self.run.header()
    }

    /// Runs a frame, and reports its actions and then all that the game made of them.
    pub fn step(&mut self, mut report: impl FnMut(&Event) -> Result<()>) -> Result<()> {
        for event in self.playing.advance() {
            if let SceneEvent::Started(step) = event {
                let action = Event::Action(action::encode(&step));
                report(&action)?;
                self.run.feed(&mut self.troupe, action)?;
            }
        }
        self.run.step(&mut self.troupe, false)?;
        self.run.events().try_for_each(report)
    }
}
