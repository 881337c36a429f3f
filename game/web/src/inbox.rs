//! Where the script posts a canvas's pixels, since DevTools would carry them only as text.

use crate::server::HOST;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The largest canvas, of 16,384 pixels each way.
const MOST_BYTES: usize = 1 << 30;

pub struct Inbox {
    /// Nobody but the script is told it.
    pub path: String,
    bytes: Mutex<Vec<u8>>,
}

impl Default for Inbox {
    fn default() -> Self {
        Self { path: format!("/{:x}", RandomState::new().hash_one(())), bytes: Mutex::default() }
    }
}

impl Inbox {
    pub fn address(&self) -> String {
        format!("http://{HOST}{}", self.path)
    }

    pub fn receive(&self, mut body: impl Read, length: usize) -> io::Result<()> {
        let mut bytes = self.bytes();
        bytes.resize(length.min(MOST_BYTES), 0);
        body.read_exact(&mut bytes)
    }

    /// What was posted last.
    pub fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
