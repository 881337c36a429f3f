//! What can go wrong.

use anyhow::anyhow;
use retake_io::Cancelled;
use std::fmt::Display;

/// A result with the encoder's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a video cannot be made. Its text has the cause, in ffmpeg's words if they are known.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Error(pub(crate) anyhow::Error);

/// Fails unless the caller has kept to a rule.
pub(crate) fn require(holds: bool, otherwise: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error(anyhow!("{otherwise}"))) }
}

impl Error {
    /// Whether the cause is that [`Options::cancel`](crate::Options::cancel) was used.
    pub fn is_cancelled(&self) -> bool {
        self.0.is::<Cancelled>()
    }
}
