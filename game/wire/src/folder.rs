//! The private folder in which a game and its host meet.

use crate::{Codec, Settings};
use retake_events::Locale;
use std::path::PathBuf;
use std::{env, fs, io};

/// The environment variable that names the [`Folder`].
pub const FOLDER_VARIABLE: &str = "RETAKE_HOST";

/// The environment variable that names a [`Role`].
pub const ROLE_VARIABLE: &str = "RETAKE_ROLE";

/// What the hook is loaded into a process for, if that is not the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is the private X server, and gets its socket and clock from the hook.
    XServer,
    /// It is the private session bus, and gets its socket from the hook.
    Bus,
    /// The hook makes it the player's window.
    Desktop,
    /// The hook has it draw on the graphics card, and print that card's name if the picture shows.
    GpuTrial,
}

impl Role {
    /// As in [`ROLE_VARIABLE`].
    pub fn name(self) -> &'static str {
        match self {
            Self::XServer => "x-server",
            Self::Bus => "bus",
            Self::Desktop => "desktop",
            Self::GpuTrial => "gpu-trial",
        }
    }

    /// That of this process.
    pub fn from_environment() -> Option<Self> {
        let name = env::var_os(ROLE_VARIABLE)?;
        let roles = [Self::XServer, Self::Bus, Self::Desktop, Self::GpuTrial];
        roles.into_iter().find(|role| name == role.name())
    }
}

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

    /// Leaves the language and time zone for a hooked game.
    pub fn write_locale(&self, locale: &Locale) -> io::Result<()> {
        let mut bytes = Vec::new();
        locale.put(&mut bytes);
        fs::write(self.0.join("locale"), bytes)
    }

    /// Those that the host left.
    pub fn locale(&self) -> Option<Locale> {
        Locale::get(&mut fs::read(self.0.join("locale")).ok()?.as_slice())
    }

    /// Where the host listens once a hooked game has left, for a process that goes on in its place.
    pub fn successor_socket(&self) -> PathBuf {
        self.0.join("successor")
    }

    /// Where the host listens. It takes one game, and then stops listening.
    pub fn socket(&self) -> PathBuf {
        self.0.join("socket")
    }

    /// Where the host may put a [`Spool`](crate::Spool), for a game to open before it connects.
    pub fn spool(&self) -> PathBuf {
        self.0.join("spool")
    }

    /// A file that is there if the game runs under a debugger.
    pub fn debugger_sign(&self) -> PathBuf {
        self.0.join("debugger")
    }

    /// Where the private X server listens, once it is needed.
    pub fn x_socket(&self) -> PathBuf {
        self.0.join("x11")
    }

    /// Where the private session bus listens, once it is needed.
    pub fn bus_socket(&self) -> PathBuf {
        self.0.join("bus")
    }

    /// A folder for the pictures that go to the player's window.
    pub fn desktop(&self) -> Self {
        Self(self.0.join("live"))
    }

    /// Where that window's process listens, once it is needed.
    pub fn desktop_socket(&self) -> PathBuf {
        self.0.join("player")
    }

    /// Where a game on the private X server asks whether to draw on the graphics card. The answer
    /// is a byte, 1 for yes, and then a note for the user.
    pub fn graphics_socket(&self) -> PathBuf {
        self.0.join("graphics")
    }

    /// Where a process keeps the files that stand for its gamepads.
    pub fn devices(&self, process: u32) -> PathBuf {
        self.0.join(format!("devices-{process}"))
    }

    pub(crate) fn picture(&self, slot: usize) -> PathBuf {
        self.0.join(format!("picture-{slot}"))
    }
}
