//! A file that is hidden until it is whole, and what it may replace.

use crate::{ScratchFolder, cannot_write, follow_links};
use retake_format::is_take;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{self, Path, PathBuf};

/// A hidden file near an output, which becomes the output when it is published. Dropping it
/// removes it and leaves any old output alone. Its errors name the output.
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
    pub fn beside(destination: &Path) -> io::Result<Self> {
        Self::new(destination, false)
    }

    /// The same for a take, which may replace another. It fails while a take is on its way there.
    pub fn for_take(destination: &Path) -> io::Result<Self> {
        Self::new(destination, true)
    }

    fn new(named: &Path, is_take: bool) -> io::Result<Self> {
        let name = named.display().to_string();
        let destination = follow_links(named)?;
        let create = || {
            require(!destination.is_dir(), "it is a folder")?;
            require(destination.is_file() || !named.exists(), "it is not a regular file")?;
            require(!name.ends_with(path::is_separator), "that names a folder")?;
            let folder = destination.parent().unwrap_or(&destination);
            require(folder.is_dir(), &format!("there is no folder {}", folder.display()))?;
            check_replaceable(&destination, is_take)?;
            let scratch = if is_take {
                ScratchFolder::exclusive_to(&destination)
            } else {
                ScratchFolder::new_in(folder)
            };
            require(
                !scratch.as_ref().is_err_and(|error| error.kind() == ErrorKind::ResourceBusy),
                "another tool is writing a take there: wait for it, or choose another name",
            )?;
            let scratch = scratch?;
            let path = scratch
                .path()
                .join(".pending")
                .with_extension(named.extension().unwrap_or("part".as_ref()));
            File::create_new(&path)?;
            Ok((scratch, path))
        };
        let (_scratch, path) = create().map_err(cannot_write(&name))?;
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

    /// Writes all of the file, and publishes it.
    pub fn publish_with(self, write: impl FnOnce(File) -> io::Result<()>) -> io::Result<()> {
        File::create(&self.path).and_then(write).map_err(cannot_write(&self.name))?;
        self.publish()
    }

    /// Puts the file in the output's place.
    pub fn publish(self) -> io::Result<()> {
        self.publish_early()
    }

    /// Puts the file in the output's place, and keeps the right to do so again with another.
    pub fn publish_early(&self) -> io::Result<()> {
        if !self.is_take {
            // A take may have been recorded there during a long render.
            check_replaceable(&self.destination, false).map_err(cannot_write(&self.name))?;
        }
        if let Ok(old) = self.destination.metadata() {
            // A private file stays private. Not every file system has permissions to set.
            fs::set_permissions(&self.path, old.permissions()).ok();
        }
        fs::rename(&self.path, &self.destination).map_err(cannot_write(&self.name))
    }
}

/// A rename needs no right to the file that it replaces, so that is checked here.
fn check_replaceable(file: &Path, by_a_take: bool) -> io::Result<()> {
    let Some(old) = file.metadata().ok().filter(|old| old.is_file()) else { return Ok(()) };
    let is_denied = || {
        File::options()
            .write(true)
            .open(file)
            .is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
    };
    require(!old.permissions().readonly() && !is_denied(), "it is read-only")?;
    let mut start = [0; 8];
    let was_read = File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    require(
        by_a_take || !(was_read && is_take(&start)),
        "it is a take, which would be lost: choose another name, or remove it first",
    )
}

fn require(holds: bool, otherwise: &str) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other(otherwise)) }
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    let pending = || PendingFile::beside(&path).unwrap();
    pending().publish_with(|mut file| file.write_all(b"old")).unwrap();
    let fail = |mut file: File| file.write_all(b"new").and(Err(io::Error::other("full")));
    let error = pending().publish_with(fail).unwrap_err();
    assert_eq!(error.to_string(), format!("cannot write {}: full", path.display()));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
