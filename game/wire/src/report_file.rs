//! The file in which a hooked game reports its own values.

use crate::Folder;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

/// The environment variable that names the file of a game's lines.
pub const REPORT_VARIABLE: &str = "RETAKE_REPORT";

/// The environment variable that names the file of its tweaks.
pub const TWEAKS_VARIABLE: &str = "RETAKE_TWEAKS";

/// The most that a game may report in a frame.
pub const MAX_LINES_BYTES: usize = 1 << 20;

/// So many zeros in a row were not written by the game.
const HOLE_BYTES: usize = 64;

impl Folder {
    /// Where a hooked game writes its lines.
    pub fn report_file(&self) -> PathBuf {
        self.0.join("report")
    }

    /// Where it reads its tweaks, as JSON.
    pub fn tweaks_file(&self) -> PathBuf {
        self.0.join("tweaks.json")
    }

    /// Takes out what the game has written since the last time, which keeps the file small. Of a
    /// flood it gives a little more than [`MAX_LINES_BYTES`].
    pub fn take_lines(&self) -> io::Result<Vec<u8>> {
        let (path, mut bytes) = (self.report_file(), Vec::new());
        let length = fs::metadata(&path)?.len();
        if length == 0 {
            return Ok(bytes);
        }
        let mut file = File::options().read(true).write(true).open(path)?;
        // A game that does not append writes on where it left off, after a hole of any length.
        for tail in [4 << 10, 64 << 10, MAX_LINES_BYTES + HOLE_BYTES].map(|bytes| bytes as u64) {
            bytes.clear();
            file.seek(SeekFrom::Start(length.saturating_sub(tail)))?;
            (&file).take(tail).read_to_end(&mut bytes)?;
            if tail >= length || bytes.starts_with(&[0; HOLE_BYTES]) {
                break;
            }
        }
        bytes.drain(..bytes.iter().take_while(|&&byte| byte == 0).count());
        file.set_len(0).map(|()| bytes)
    }
}
