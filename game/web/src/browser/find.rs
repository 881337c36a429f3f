//! Finding a browser.

use anyhow::{Context, Result};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const PROGRAMS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

/// On Windows, each of these may be under any of the folders that the variables name.
const WINDOWS_PROGRAMS: [&str; 3] = [
    r"Chromium\Application\chrome.exe",
    r"Google\Chrome\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];
const WINDOWS_FOLDERS: [&str; 3] = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"];

/// The one that is named, or else the first that is installed.
pub fn find(named: Option<&OsStr>) -> Result<PathBuf> {
    if let Some(name) = named {
        let program = which::which(name).ok();
        return program.with_context(|| {
            format!("cannot run the browser {}: there is no such program", name.display())
        });
    }
    let folders = WINDOWS_FOLDERS.into_iter().filter_map(env::var_os);
    let on_windows =
        folders.flat_map(|folder| WINDOWS_PROGRAMS.map(|it| Path::new(&folder).join(it)));
    let mut programs = PROGRAMS.into_iter().map(PathBuf::from).chain(on_windows);
    programs.find_map(|program| which::which(program).ok()).context(
        "there is no browser to run the game in: install Chromium (Debian's package chromium), Chrome \
         or Edge, or name one with --browser",
    )
}
