//! The files through which a game reports its own values, and finds its tweaks. The host makes
//! sense of both.

use super::environment::RUN_FOLDER;
use super::private_files::quietly;
use super::{Caller, Text, file_times, folder, status};
use retake_hook_core::overlay::Use;
use retake_hook_core::{Lock, thread};
use retake_wire::{Folder, MAX_LINES_BYTES};
use std::fs::{self, File};
use std::io::{self, Write};
use std::mem;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

/// What has been taken out of the file in this frame.
static LINES: Lock<Vec<u8>> = Lock::new(Vec::new());

/// Most games report nothing, and this finds that out in one system call, with no path to follow.
fn is_report_empty() -> bool {
    static REPORT: LazyLock<io::Result<File>> =
        LazyLock::new(|| File::open(folder().report_file()));
    let status = REPORT.as_ref().ok().and_then(status::of_own);
    // With no link, the game has put another file in its place.
    status.is_some_and(|it| it.st_size == 0 && it.st_nlink > 0)
}

fn gather() {
    quietly(|| {
        if is_report_empty() {
            return;
        }
        let mut lines = LINES.lock();
        let more = folder().take_lines().unwrap_or_default();
        if lines.len() <= MAX_LINES_BYTES {
            lines.extend(more);
        }
    });
}

/// All that the game has flushed since the last call.
pub fn take_lines() -> Vec<u8> {
    gather();
    mem::take(&mut LINES.lock())
}

/// A game that opens its report anew for each line would wipe out the lines before.
pub fn before_opening(path: Text, purpose: Use) {
    let is_report = || {
        let pinned = Folder(RUN_FOLDER.into());
        [&pinned, folder()].iter().any(|it| it.report_file().as_os_str().as_bytes() == path.bytes())
    };
    if matches!(purpose, Use::Replace) && super::may_be_game() && quietly(is_report) {
        gather();
    }
}

/// Changes the file in place, since the game may keep it open, and gives it a new time, since the
/// game may watch that.
pub fn write_tweaks(json: &str) -> io::Result<()> {
    quietly(|| {
        let path = folder().tweaks_file();
        if fs::read(&path).is_ok_and(|old| old == json.as_bytes()) {
            return Ok(());
        }
        let mut file = File::create(path)?;
        file.write_all(json.as_bytes())?;
        thread::call_back(|| file_times::note_write(Caller::GAME, file.as_raw_fd(), c"".into()));
        Ok(())
    })
}
