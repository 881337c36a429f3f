//! Writing by rename.

use crate::ScratchFolder;
use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Writes a file whole, or not at all.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let scratch = ScratchFolder::new_in(path.parent().unwrap_or(path))?;
    let pending = scratch.path().join("pending");
    write(&mut File::create_new(&pending)?)?;
    fs::rename(pending, path)
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    write_atomically(&path, |file| file.write_all(b"old")).unwrap();
    let fail = |file: &mut File| file.write_all(b"new").and(Err(io::Error::other("full")));
    assert!(write_atomically(&path, fail).is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
