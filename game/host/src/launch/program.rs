//! Finding a game's program.

use super::os;
use anyhow::{Context, Result, anyhow};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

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
            (true, _) => "it is not an executable file".to_owned(),
            (false, _) => "there is no such program".to_owned(),
        };
        anyhow!("cannot run {}: {cause}", name.display())
    })
}

/// The loader keeps the hook out of a set-group-ID program, so a plain copy in `scratch` stands
/// in for one. That also keeps the game away from its system-wide scores.
pub fn hookable(program: PathBuf, scratch: &Path) -> Result<PathBuf> {
    if !os::changes_identity(&program) {
        return Ok(program);
    }
    let copy = scratch.join("bin").join(program.file_name().unwrap_or_default());
    fs::create_dir(scratch.join("bin"))
        .and_then(|()| fs::write(&copy, fs::read(&program)?))
        .and_then(|()| os::make_executable(&copy))
        .with_context(|| format!("cannot copy {}", program.display()))?;
    Ok(copy)
}
