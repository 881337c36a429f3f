//! The SDK as a whole, on a game small enough to check on paper.

mod allocation;
mod alone;
mod hosted;
mod recording;
mod strangers;
mod walker;
mod watching;

use crate::{Event, Frame, Rate, Session, Take};
use retake_format::{Summary, TakeReader};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;
use walker::Walker;

/// A frame at the walker's rate.
const TICK: Duration = Duration::from_millis(100);

/// A walker in ordinary play, and a folder for its takes.
struct Fixture {
    session: Session,
    walker: Walker,
    folder: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let session = Session::join(walker::setup()).unwrap();
        Self { session, walker: Walker::default(), folder: tempfile::tempdir().unwrap() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn frames(&mut self, count: u64) {
        for _ in 0..count {
            assert!(self.session.frame(&mut self.walker, TICK).unwrap());
        }
    }

    /// Records a walk whose speed keeps changing, with a jump in every seventh frame.
    fn record(&mut self, name: &str, frames: u64) -> Take {
        self.session.start_recording(&self.walker, self.folder.path().join(name)).unwrap();
        for frame in 0..frames {
            self.session.set_axis("walk", (frame / 3 % 5) as f32 / 4.0);
            self.session.set_button("jump", frame % 7 < 3);
            self.frames(1);
        }
        self.saved(name)
    }

    fn saved(&mut self, name: &str) -> Take {
        self.session.stop_recording();
        self.session.wait_until_saved().unwrap();
        Take::open(self.path(name)).unwrap()
    }

    fn seek(&mut self, position: u64) {
        self.session.playback().unwrap().seek(Frame(position));
        while self.session.playback().unwrap().is_seeking() {
            self.frames(1);
        }
    }
}

fn rate() -> Rate {
    Rate::new(10, 1).unwrap()
}

fn events_of(path: &Path) -> Vec<(Frame, Event)> {
    TakeReader::new(File::open(path).unwrap()).unwrap().map(Result::unwrap).collect()
}

fn summary_of(take: &Take) -> Summary {
    Summary::read(File::open(take.path()).unwrap()).unwrap()
}
