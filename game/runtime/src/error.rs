//! What can go wrong.

use crate::{Desync, Frame};
use std::io;
use std::path::{Path, PathBuf};

/// A result with the SDK's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. As text it is a reason that a game can show to the player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The game used the SDK wrongly, such as by a name that it did not declare.
    #[error("{0}")]
    Misuse(String),
    /// The connection to `rec` or `play` failed.
    #[error("lost the Retake tool that runs this game: {0}")]
    Tool(io::Error),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// Which file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// The file is not a take, is damaged, or is past a limit.
    #[error("the replay cannot be read: {0}")]
    Unreadable(String),
    /// The take is of the game with this name.
    #[error("the replay is of another game, {0:?}")]
    OtherGame(String),
    /// The take is of this other version of the game.
    #[error("the replay is of another version of the game, {0:?}")]
    OtherVersion(String),
    /// The game would not restore a state in the take.
    #[error("the replay's saved state cannot be used: {0}")]
    BadState(String),
    /// The game did not do what the take recorded. This has the frame, and what diverged.
    #[error("the replay went out of step: {0}")]
    Desync(Box<Desync>),
    /// The game panicked while it replayed this frame.
    #[error("the game failed at frame {0} of the replay")]
    Panicked(Frame),
    /// A video could not be made, as when there is no ffmpeg or the disk is full.
    #[error("the video cannot be made: {0}")]
    Export(String),
}

impl Error {
    pub(crate) fn undeclared(kind: &str, name: &str) -> Self {
        Self::Misuse(format!("the game uses the {kind} {name:?}: declare it in its setup"))
    }
}

/// Gives an I/O error the name of its file.
pub fn in_file(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::File { path: path.to_owned(), cause }
}

/// The error of a game that saves nothing, where it has to.
pub fn cannot_save() -> Error {
    Error::Misuse(
        "to record or watch takes by itself, a game must save and restore its state".into(),
    )
}
