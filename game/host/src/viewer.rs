//! Whoever watches a run.

use anyhow::Result;
use retake_format::{Event, Frame, Picture, SampleRate};
use retake_wire::{Hello, Notice, ProfileRow, Way};

/// Asks for a run's pictures, and is given those and all else that comes of it. An error ends
/// the run.
#[allow(unused_variables)]
pub trait Viewer {
    /// The game has joined.
    fn hello(&mut self, hello: &Hello) -> Result<()> {
        Ok(())
    }

    /// Pushes the blends to draw after a frame's step: 0 is the state before it, and 1 after.
    /// This comes once for each frame, in order, some way ahead of the game.
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {}

    /// After the plan of a frame: the first one from there on that may have a picture.
    fn next_draw(&self, frame: Frame) -> Frame {
        frame
    }

    /// The ways in which the coming pictures might have been drawn larger.
    fn may_redraw(&mut self, ways: &[Way]) {}

    /// A frame's step has begun.
    fn begin_frame(&mut self, frame: Frame) {}

    /// The oldest planned picture, perhaps a few frames late. `None` is the same as the last, or
    /// no picture if there has been none.
    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        Ok(())
    }

    /// Whether it has a use for [`samples`](Self::samples). If not, a game may save sending them.
    fn wants_samples(&self) -> bool {
        true
    }

    /// A frame's sound from the game's own mixer, left and right in turn.
    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        Ok(())
    }

    /// Input, a sound event, a marker or a logged value. After a seek, the take's own events from
    /// before the snapshot come first.
    fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        Ok(())
    }

    /// A sound file that the game has only in memory, before any event that plays it.
    fn sound_file(&mut self, bytes: &[u8]) {}

    /// What a picture cost.
    fn profile(&mut self, frame: Frame, row: &ProfileRow) -> Result<()> {
        Ok(())
    }

    /// The game has something to tell the user, who has been told unless the game runs quietly.
    fn notice(&mut self, notice: &Notice) {}

    /// Whether the run is to end well, after the frames that have been ordered.
    fn has_had_enough(&self) -> bool {
        false
    }

    /// A frame's events and samples are all in.
    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        Ok(())
    }
}

/// A viewer that wants nothing.
#[derive(Clone, Copy, Debug)]
pub struct Nobody;

impl Viewer for Nobody {
    fn wants_samples(&self) -> bool {
        false
    }
}
