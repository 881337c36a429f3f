//! The private folder in which a game and its host meet.

use crate::{Codec, Settings};
use std::path::PathBuf;
use std::{env, fs, io};

/// The environment variable that names the [`Folder`].
pub const FOLDER_VARIABLE: &str = "RETAKE_HOST";

/// The folder with the settings, the socket and the pictures' memory.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// The folder of the host that started this process, if one did.
    pub fn from_environment() -> Option<Self> {
        env::var_os(FOLDER_VARIABLE).map(|path| Self(path.into()))
    }

    /// Leaves the settings for the game. They are a file, not a message, because a game reads its
    /// clock and seeds its generators long before it is clear which process is the game.
    pub fn write_settings(&self, settings: &Settings) -> io::Result<()> {
        let mut bytes = Vec::new();
        settings.put(&mut bytes);
        fs::write(self.0.join("settings"), bytes)
    }

    /// The settings that the host left.
    pub fn settings(&self) -> io::Result<Settings> {
        Settings::get(&mut fs::read(self.0.join("settings"))?.as_slice())
            .ok_or_else(|| io::Error::other("the host's settings are not in Retake's protocol"))
    }

    /// Where the host listens. It takes one game, and then stops listening.
    pub fn socket(&self) -> PathBuf {
        self.0.join("socket")
    }

    /// Where the host may put a [`Spool`](crate::Spool), for a game to open before it connects.
    pub fn spool(&self) -> PathBuf {
        self.0.join("spool")
    }

    pub(crate) fn picture(&self, slot: usize) -> PathBuf {
        self.0.join(format!("picture-{slot}"))
    }
}
