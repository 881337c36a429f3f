//! A file that is hidden until it is whole, and what it may replace.

use crate::{ScratchFolder, follow_links};
use anyhow::{Context, Result, bail, ensure};
use retake_format::is_take;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{self, Path, PathBuf};

/// A hidden file near an output, which becomes the output when it is published. Dropping it
/// removes it and leaves any old output alone.
#[derive(Debug)]
pub struct PendingFile {
    _scratch: ScratchFolder,
    path: PathBuf,
    /// Publishing replaces what a link points to, not the link.
    destination: PathBuf,
    name: String,
    is_take: bool,
}

impl PendingFile {
    /// Creates an empty file with the destination's extension. It will replace neither a file that
    /// is read-only nor a take, which cannot be made again.
    pub fn beside(destination: &Path) -> Result<Self> {
        Self::new(destination, false)
    }

    /// The same for a take, which may replace another. It fails while a take is on its way there.
    pub fn for_take(destination: &Path) -> Result<Self> {
        Self::new(destination, true)
    }

    fn new(named: &Path, is_take: bool) -> Result<Self> {
        let name = named.display().to_string();
        let destination = follow_links(named)?;
        let create = || {
            ensure!(!destination.is_dir(), "it is a folder");
            ensure!(destination.is_file() || !named.exists(), "it is not a regular file");
            ensure!(!name.ends_with(path::is_separator), "that names a folder");
            let folder = destination.parent().unwrap_or(&destination);
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
            check_replaceable(&destination, is_take)?;
            let scratch = if is_take {
                ScratchFolder::exclusive_to(&destination)
            } else {
                ScratchFolder::new_in(folder)
            };
            if scratch.as_ref().is_err_and(|error| error.kind() == ErrorKind::ResourceBusy) {
                bail!("another tool is writing a take there: wait for it, or choose another name");
            }
            let scratch = scratch?;
            let path = scratch
                .path()
                .join(".pending")
                .with_extension(named.extension().unwrap_or("part".as_ref()));
            File::create_new(&path)?;
            Ok((scratch, path))
        };
        let (_scratch, path) = create().with_context(|| format!("cannot write {name}"))?;
        Ok(Self { _scratch, path, destination, name, is_take })
    }

    /// Where to write. The path is absolute.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What messages call the output.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Puts the file in the output's place.
    pub fn publish(self) -> Result<()> {
        self.publish_early()
    }

    /// Puts the file in the output's place, and keeps the right to do so again with another.
    pub fn publish_early(&self) -> Result<()> {
        let cannot = || format!("cannot write {}", self.name);
        if !self.is_take {
            // A take may have been recorded there during a long render.
            check_replaceable(&self.destination, false).with_context(cannot)?;
        }
        if let Ok(old) = self.destination.metadata() {
            // A private file stays private. Not every file system has permissions to set.
            fs::set_permissions(&self.path, old.permissions()).ok();
        }
        fs::rename(&self.path, &self.destination).with_context(cannot)
    }
}

/// A rename needs no right to the file that it replaces, so that is checked here.
fn check_replaceable(file: &Path, by_a_take: bool) -> Result<()> {
    let Some(old) = file.metadata().ok().filter(|old| old.is_file()) else { return Ok(()) };
    let is_denied = || {
        File::options()
            .write(true)
            .open(file)
            .is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
    };
    ensure!(!old.permissions().readonly() && !is_denied(), "it is read-only");
    let mut start = [0; 8];
    let was_read = File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    ensure!(
        by_a_take || !(was_read && is_take(&start)),
        "it is a take, and this output is none: choose another name, or remove it first"
    );
    Ok(())
}
