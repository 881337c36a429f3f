//! A desktop that nobody sees, to try live play on.

use retake_shell::ScratchFolder;
use std::ffi::OsString;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

/// An Xvfb that only the holder of its cookie can reach. Dropping this ends it.
pub struct Desktop {
    server: Child,
    number: String,
    cookie: PathBuf,
}

impl Desktop {
    pub fn start(folder: &ScratchFolder) -> io::Result<Self> {
        /// Any address and any display, and the lengths of the cookie's kind and of the cookie.
        const ENTRY: &[u8] = b"\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10";
        let cookie = folder.path().join("Xauthority");
        let secret = [0, 1].map(|half| RandomState::new().hash_one(half).to_ne_bytes());
        fs::write(&cookie, [ENTRY, secret.as_flattened()].concat())?;
        let mut command = Command::new("Xvfb");
        // Its one socket is abstract, so it leaves no file. It also ends once it has no clients.
        command.args("-displayfd 1 -nolisten tcp -nolisten unix -terminate 60".split(' '));
        command.args(["-screen", "0", "1280x720x24", "-auth"]);
        command.arg(&cookie).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut desktop = Self { server: command.spawn()?, number: String::new(), cookie };
        if let Some(output) = desktop.server.stdout.as_mut() {
            BufReader::new(output).read_line(&mut desktop.number)?;
        }
        if desktop.number.is_empty() { Err(io::Error::other("it ended")) } else { Ok(desktop) }
    }

    /// What leads a game there, and keeps it from the user's own screen and speakers.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        vec![
            ("DISPLAY", format!(":{}", self.number.trim()).into()),
            ("XAUTHORITY", self.cookie.clone().into()),
            ("SDL_VIDEODRIVER", "x11".into()),
            ("SDL_VIDEO_DRIVER", "x11".into()),
            ("SDL_AUDIODRIVER", "dummy".into()),
            ("SDL_AUDIO_DRIVER", "dummy".into()),
        ]
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
