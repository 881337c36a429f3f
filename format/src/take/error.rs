//! What can go wrong with a take.

use std::io;

/// Why a take cannot be read or written. Each reads as a clause that may follow the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TakeError {
    /// The file or pipe failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not begin as a take does.
    #[error("this is not a take")]
    NotATake,
    /// It ends within its header. A take that is cut anywhere later is merely incomplete.
    #[error("the take is cut off before its first frame")]
    NoHeader,
    /// Its bytes are not what was written.
    #[error("the take is damaged at byte {offset}: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// Where the bad chunk starts.
        offset: u64,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// It uses something that came after this version of Retake.
    #[error("the take needs a newer Retake: it has {0}")]
    Newer(String),
    /// What was to be written cannot be in a take.
    #[error("a take cannot hold {0}")]
    Refused(String),
}
