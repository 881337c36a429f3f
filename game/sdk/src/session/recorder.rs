//! The game's side of a take that it records by itself.

use super::Live;
use super::clock::Clock;
use super::writer::Writer;
use crate::run::Run;
use crate::{Error, Event, Frame, Game, Random, Result};
use retake_wire::Report;
use std::path::Path;
use std::time::Duration;

/// A seek replays at most this much.
const SECONDS_BETWEEN_SNAPSHOTS: u64 = 10;

#[derive(Debug)]
pub struct Recorder {
    writer: Writer,
    clock: Clock,
    snapshot: Vec<u8>,
    has_ended: bool,
}

impl Recorder {
    pub fn start(game: &dyn Game, run: &mut Run, path: &Path) -> Result<Self> {
        let mut snapshot = run.snapshot_buffer(game).ok_or_else(Error::cannot_save)?;
        // Frames count from 0 again, so the old seed would repeat its numbers.
        let mut random = Random::new(run.seed.wrapping_add(run.frame.0));
        let seed = u64::from(random.bits()) << 32 | u64::from(random.bits());

        let mut header = run.header();
        header.seed = seed;
        let mut writer = Writer::start(path, header, run.setup.clone())?;
        run.report_snapshot(game, &mut snapshot, Event::Start, |start| writer.report(start));
        run.begin_take(seed);
        Ok(Self { writer, clock: Clock::new(run.rate), snapshot, has_ended: false })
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
            self.writer.report(&Report::Slipped(slipped.as_micros() as u64));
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

    pub fn finish(mut self) -> Writer {
        self.writer.finish();
        self.writer
    }

    fn step(&mut self, game: &mut dyn Game, live: &mut Live) -> Result<()> {
        let (Live { run, devices, .. }, writer) = (live, &mut self.writer);
        let interval = SECONDS_BETWEEN_SNAPSHOTS * u64::from(run.rate.frames_in_a_second());
        if run.frame > Frame(0) && run.frame.0.is_multiple_of(interval) {
            run.report_snapshot(game, &mut self.snapshot, Event::Snapshot, |it| writer.report(it));
        }
        devices.feed(run, |input| writer.report(input));
        run.step(game, true)?;
        run.report_step(|report| writer.report(report));
        writer.send();
        self.has_ended = run.stops_recording || run.quit || run.frame == Frame::MAX;
        Ok(())
    }
}
