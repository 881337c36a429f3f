//! What one command has found out about its sheet and its game.
//!
//! A command may start the game many times: to try a size, to draw what was left out, or for several
//! jobs. All of those must get the same values, and a pipe can be read only once.

use super::{Documents, Sources};
use retake_format::NamedValue;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Clones share it.
#[derive(Clone, Default)]
pub(super) struct Known(Arc<Mutex<Findings>>);

#[derive(Default)]
pub(super) struct Findings {
    pub sources: Option<Arc<Sources>>,
    /// The sheet, as the first replay read it.
    pub documents: Option<Documents>,
    /// The values for each take and game command that have been replayed.
    pub replayed: HashMap<(PathBuf, Vec<OsString>), Vec<NamedValue>>,
    /// The tweaks of the game that is being recorded.
    pub declared: Option<Vec<NamedValue>>,
}

impl Known {
    pub fn lock(&self) -> MutexGuard<'_, Findings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It shows nothing, because the cache's keys are made of the options as `Debug` shows them.
impl fmt::Debug for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
