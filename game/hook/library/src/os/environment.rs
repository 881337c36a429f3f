//! The variables that say who and where the player is.

use super::identity::{HOST, USER};
use retake_events::Locale;
use retake_wire::{Folder, REPORT_VARIABLE, TWEAKS_VARIABLE};
use std::ffi::{OsStr, c_int};
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, io};

/// The run's folder has another name each time, so the game reaches it through a descriptor. Linux
/// itself follows that path, also for a program that the hook is not in.
pub const RUN_FOLDER: &str = "/proc/self/fd/777";
const DESCRIPTOR: c_int = 777;

/// The variables that lead into that folder.
#[rustfmt::skip]
const INSIDE: [&str; 8] = [
    "HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
    REPORT_VARIABLE, TWEAKS_VARIABLE,
];
/// Where glibc has the one locale that every machine has.
const NEUTRAL_LOCALES: [&str; 2] = ["/usr/lib/locale/C.utf8", "/usr/lib/locale/C.UTF-8"];

fn set(name: &str, value: impl AsRef<OsStr>) {
    // SAFETY: this runs before `main`, when the process has no other thread.
    unsafe { env::set_var(name, value) };
}

fn remove(name: impl AsRef<OsStr>) {
    // SAFETY: as above.
    unsafe { env::remove_var(name) };
}

/// Makes [`RUN_FOLDER`] lead to the folder. A parent may have closed the descriptor.
pub fn open_run_folder(folder: &Folder) -> bool {
    // SAFETY: this takes no pointer, and no program counts on having so high a descriptor.
    File::open(&folder.0).is_ok_and(|it| unsafe { libc::dup2(it.as_raw_fd(), DESCRIPTOR) } >= 0)
}

/// Only the process that the host started does anything here, so what a launcher sets stays.
pub fn pin(folder: &Folder) {
    if !open_run_folder(folder) || env::var_os("HOME") != Some(folder.0.join("home").into()) {
        return;
    }
    for name in INSIDE {
        let path = PathBuf::from(env::var_os(name).unwrap_or_default());
        if let Ok(rest) = path.strip_prefix(&folder.0) {
            set(name, Path::new(RUN_FOLDER).join(rest));
        }
    }
    let is_pinned = |name: &OsStr| {
        name.as_encoded_bytes().starts_with(b"LC_")
            || ["LANGUAGE", "LOCPATH", "MAIL", "USERNAME"].iter().any(|it| name == *it)
    };
    env::vars_os().filter(|(name, _)| is_pinned(name)).for_each(|(name, _)| remove(name));
    set("USER", USER.to_string_lossy().as_ref());
    set("LOGNAME", USER.to_string_lossy().as_ref());
    set("HOSTNAME", HOST.to_string_lossy().as_ref());

    let locale = folder.locale().unwrap_or_default();
    set("TZ", locale.posix_zone());
    set("LANG", locale.posix_name());
    if !locale.translations.is_empty() {
        set("LANGUAGE", locale.translations.join(":"));
    }
    if offer_locales(&folder.0.join("locales"), &locale).is_ok() {
        set("LOCPATH", format!("{RUN_FOLDER}/locales"));
    }
}

/// Whether a locale is installed differs between machines, and decides whether a game translates
/// itself. So the player's always is, and the one that games most often ask for by name.
fn offer_locales(folder: &Path, locale: &Locale) -> io::Result<()> {
    let neutral = NEUTRAL_LOCALES.into_iter().find(|path| Path::new(path).is_dir());
    let neutral = neutral.ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir(folder)?;
    symlink(neutral, folder.join(locale.posix_name()))?;
    // The two may be one.
    symlink(neutral, folder.join(Locale::default().posix_name())).ok();
    Ok(())
}
