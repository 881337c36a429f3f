//! Finding a game's program.

use anyhow::{Result, anyhow};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Debian installs games here, and leaves these off some users' PATH.
const GAME_FOLDERS: [&str; 2] = ["/usr/games", "/usr/local/games"];

/// The program that a command names, as a shell would find it, or else among the system's games.
pub fn find(name: &OsStr) -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::join_paths(env::split_paths(&path).chain(GAME_FOLDERS.map(PathBuf::from)))?;
    which::which_in(name, Some(folders), ".").map_err(|_| {
        let name = Path::new(name);
        let cause = match (name.exists(), name.components().count()) {
            (true, 1) => format!("it is not on the PATH; write ./{}", name.display()),
            (true, _) => {
                "it is not an executable file; try `chmod +x`, or name its interpreter".into()
            }
            (false, _) => "there is no such program".to_owned(),
        };
        anyhow!("cannot run {}: {cause}", name.display())
    })
}
