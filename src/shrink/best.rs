//! The smallest take that has failed so far, and telling the user of it.

use super::inputs::Inputs;
use retake_format::Frame;
use retake_shell::note;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fmt, fs, io};

/// The longest that the user goes without news, unless one run takes longer.
const SILENCE: Duration = Duration::from_secs(5);

pub struct Best {
    /// Its inputs and frames.
    size: Option<(usize, Frame)>,
    take: Vec<u8>,
    runs: usize,
    /// When the user was last told, and of which size.
    told: (Instant, Option<(usize, Frame)>),
}

impl Best {
    pub fn new() -> Self {
        Self { size: None, take: Vec::new(), runs: 0, told: (Instant::now(), None) }
    }

    /// Notes that a run begins.
    pub fn count_run(&mut self) {
        let (when, told) = self.told;
        let has_halved = self
            .size
            .zip(told)
            .is_some_and(|(now, told)| now.0 * 2 < told.0 || now.1.0 * 2 < told.1.0);
        if has_halved || (self.size.is_some() && when.elapsed() > SILENCE) {
            note(format_args!("{self}, after {} runs", self.runs));
            self.told = (Instant::now(), self.size);
        }
        self.runs += 1;
    }

    /// Keeps the take of a run that has failed as it should, unless there is a smaller one.
    pub fn offer(&mut self, played: &Inputs, take: &Path) -> io::Result<()> {
        if self.size.is_none_or(|best| played.size() < best) {
            (self.size, self.take) = (Some(played.size()), fs::read(take)?);
            self.told.1.get_or_insert(played.size());
        }
        Ok(())
    }

    pub fn take(&self) -> &[u8] {
        &self.take
    }

    pub fn runs(&self) -> usize {
        self.runs
    }
}

impl fmt::Display for Best {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (inputs, frames) = self.size.unwrap_or_default();
        write!(f, "{inputs} inputs in {frames} frames")
    }
}
