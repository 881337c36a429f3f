//! The game's side of a take that it records by itself.

use super::Live;
use super::clock::Clock;
use super::take_file::{self, Writer};
use crate::{Event, Frame, Game, Result};
use retake_replay::SNAPSHOT_INTERVAL;
use retake_runtime::{Simulation, cannot_save};
use retake_wire::{Report, write_message};
use std::path::Path;
use std::time::Duration;

#[derive(Debug)]
pub struct Recording {
    writer: Writer,
    /// The reports of the frame, until it ends.
    unsent: Vec<u8>,
    clock: Clock,
    snapshot: Vec<u8>,
    has_ended: bool,
}

impl Recording {
    pub fn start(game: &dyn Game, simulation: &mut Simulation, path: &Path) -> Result<Self> {
        let mut snapshot = simulation.snapshot_buffer(game).ok_or_else(cannot_save)?;
        let mut header = simulation.header();
        header.seed = simulation.next_seed();
        let (seed, clock) = (header.seed, Clock::new(header.rate));
        let writer = take_file::create(path, header, simulation.setup().clone())?;
        let mut unsent = Vec::with_capacity(64 << 10);
        simulation.report_snapshot(game, &mut snapshot, Event::Start, |it| {
            write_message(it, &mut unsent)
        });
        simulation.begin_take(seed);
        Ok(Self { writer, unsent, clock, snapshot, has_ended: false })
    }

    /// Takes the steps that are due, and gives the blend to draw.
    pub fn frame(
        &mut self,
        game: &mut dyn Game,
        live: &mut Live,
        elapsed: Duration,
    ) -> Result<f32> {
        let slipped = self.clock.advance(elapsed, 1.0);
        if !slipped.is_zero() {
            write_message(&Report::Slipped(slipped.as_micros() as u64), &mut self.unsent);
        }
        while !self.has_ended && self.clock.take_step() {
            self.step(game, live)?;
        }
        Ok(self.clock.blend())
    }

    /// Whether the game has ended the take, or it can be written no further.
    pub fn is_over(&self) -> bool {
        self.has_ended || self.writer.is_done()
    }

    pub fn finish(self) -> Writer {
        self.writer.finish();
        self.writer
    }

    fn step(&mut self, game: &mut dyn Game, live: &mut Live) -> Result<()> {
        let Live { simulation, devices, .. } = live;
        let mut report = |report: &Report| write_message(report, &mut self.unsent);
        // A whole number of checks, so that a seek starts one afresh.
        let interval =
            SNAPSHOT_INTERVAL.as_secs() * u64::from(simulation.rate().frames_in_a_second());
        if simulation.frame() > Frame(0) && simulation.frame().0.is_multiple_of(interval) {
            simulation.report_snapshot(game, &mut self.snapshot, Event::Snapshot, &mut report);
        }
        devices.feed(simulation, &mut report);
        simulation.step(game, true)?;
        simulation.report_step(report);
        self.writer.send(&mut self.unsent);
        self.has_ended = simulation.ends_take();
        Ok(())
    }
}
