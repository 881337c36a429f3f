//! What can go wrong.

use anyhow::anyhow;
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

/// The error as the tools pass it on, so that they can tell Ctrl-C from a failure.
pub fn cause(error: Error) -> anyhow::Error {
    error.0
}
