//! What can go wrong.

use crate::voices::MAX_VOICES;
use retake_format::{Frame, Name};

/// A result with the mixer's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a mix cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One of the [`Options`](crate::Options) is past its limits.
    #[error("{0}")]
    Options(String),
    /// A sound is missing, has changed, or cannot be decoded.
    #[error("frame {frame}: {reason}")]
    #[non_exhaustive]
    Sound {
        /// Where it was to start.
        frame: Frame,
        /// What its event calls it.
        name: Name,
        /// What is wrong, with the file's name.
        reason: String,
    },
    /// More than 4,096 sounds play at once.
    #[error("frame {frame}: more than {MAX_VOICES} sounds play at once; are loops never stopped?")]
    #[non_exhaustive]
    TooManySounds {
        /// Where the one too many starts.
        frame: Frame,
    },
}
