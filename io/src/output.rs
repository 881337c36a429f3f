//! Outputs that appear whole, by rename, or not at all.

use crate::is_standard_stream;
use anyhow::{Context, Result, ensure};
use std::cell::LazyCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{self, Path, PathBuf};
use tempfile::TempPath;

/// Fails if an output would replace an input, or if two outputs are one, under whatever names.
pub fn check_outputs(
    outputs: impl IntoIterator<Item: AsRef<Path>>,
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<()> {
    let file = |path: &Path| {
        fs::canonicalize(path).ok().filter(|file| file.is_file() && !is_standard_stream(path))
    };
    // There may be thousands, and they matter only to an output that exists.
    let inputs = LazyCell::new(|| {
        inputs.into_iter().filter_map(|input| file(input.as_ref())).collect::<HashSet<_>>()
    });
    let mut places = HashSet::new();
    for output in outputs {
        let (output, name) = (output.as_ref(), output.as_ref().display());
        ensure!(
            file(output).is_none_or(|replaced| !inputs.contains(&replaced)),
            "{name} is also an input: choose another name for the output"
        );
        let place = if is_standard_stream(output) { output.into() } else { resolve(output)? };
        ensure!(
            places.insert(place),
            "{name} would be two outputs at once: give each its own name"
        );
    }
    Ok(())
}

/// An absolute path with no link in it, of a file that need not exist.
fn resolve(path: &Path) -> Result<PathBuf> {
    let absolute =
        path::absolute(path).with_context(|| format!("cannot write {}", path.display()))?;
    let resolved = absolute.ancestors().find_map(|start| {
        let rest = absolute.strip_prefix(start).ok()?;
        Some(fs::canonicalize(start).ok()?.components().chain(rest.components()).collect())
    });
    Ok(resolved.unwrap_or(absolute))
}

/// A hidden file beside an output, which becomes the output when it is published. Dropping it
/// removes it and leaves any old output alone.
#[derive(Debug)]
pub struct PendingFile {
    temporary: TempPath,
    destination: PathBuf,
}

impl PendingFile {
    /// Creates an empty file with the destination's extension.
    pub fn beside(destination: &Path) -> Result<Self> {
        let cannot = || format!("cannot write {}", destination.display());
        ensure!(!destination.is_dir(), "{}: it is a folder", cannot());
        let is_special = destination.exists() && !destination.is_file();
        ensure!(!is_special, "{}: it is not a regular file", cannot());
        let is_named_as_a_folder = destination.to_string_lossy().ends_with(path::is_separator);
        ensure!(!is_named_as_a_folder, "{}: that names a folder", cannot());
        // Publishing replaces what a link points to, not the link.
        let resolved = resolve(destination)?;
        let folder = resolved.parent().with_context(cannot)?;
        ensure!(folder.is_dir(), "{}: there is no folder {}", cannot(), folder.display());
        let mut suffix = OsString::from(".");
        suffix.push(destination.extension().unwrap_or("part".as_ref()));
        let temporary = tempfile::Builder::new()
            .prefix(".retake-")
            .suffix(&suffix)
            // The usual permissions, not a temporary file's private ones.
            .make_in(folder, |path| File::create_new(path))
            .with_context(cannot)?
            .into_temp_path();
        Ok(Self { temporary, destination: resolved })
    }

    /// Where to write. The path is absolute.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    /// Puts the file in the output's place.
    pub fn publish(self) -> Result<()> {
        let destination = self.destination;
        if let Ok(old) = destination.metadata() {
            // A private file stays private. Not every file system has permissions to set.
            fs::set_permissions(&self.temporary, old.permissions()).ok();
        }
        let published = self.temporary.persist(&destination).map_err(io::Error::from);
        published.with_context(|| format!("cannot write {}", destination.display()))
    }
}

/// A buffered output: a file that appears when it is finished, or stdout, a pipe or a device.
pub struct Output {
    writer: BufWriter<File>,
    pending: Option<PendingFile>,
    name: String,
}

impl Output {
    /// An output for bytes that would garble a terminal.
    pub fn binary(path: &Path) -> Result<Self> {
        let output = Self::text(path)?;
        ensure!(
            !output.writer.get_ref().is_terminal(),
            "binary data is not written to a terminal: name a file with -o, or use a pipe"
        );
        Ok(output)
    }

    /// An output for text.
    pub fn text(path: &Path) -> Result<Self> {
        let (name, file, pending) = if is_standard_stream(path) {
            ("stdout".to_owned(), raw_stdout(), None)
        } else if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            (path.display().to_string(), File::options().write(true).open(path), None)
        } else {
            let pending = PendingFile::beside(path)?;
            (path.display().to_string(), File::create(pending.path()), Some(pending))
        };
        let file = file.with_context(|| format!("cannot write {name}"))?;
        Ok(Self { writer: BufWriter::with_capacity(64 << 10, file), pending, name })
    }

    /// Text on stdout. Unlike `println!`, it ends quietly on a closed pipe.
    pub fn stdout() -> Result<Self> {
        Self::text(Path::new("-"))
    }

    /// Whether this is a file, which can seek, rather than a stream.
    pub fn is_file(&self) -> bool {
        self.pending.is_some()
    }

    /// Leaves it to the caller when the file appears, which may then be while it is written.
    pub fn take_pending(&mut self) -> Option<PendingFile> {
        self.pending.take()
    }

    /// What is being written to.
    pub fn file(&self) -> &File {
        self.writer.get_ref()
    }

    /// Writes what is buffered and makes a file appear.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        drop(self.writer);
        self.pending.map_or(Ok(()), PendingFile::publish)
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}

impl io::Seek for Output {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.writer.seek(position).map_err(|error| self.named(error))
    }
}

/// Stdout without the standard library's line buffer, which would search every picture for
/// newlines.
fn raw_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn one_output_is_told_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("real")).unwrap();
        std::os::unix::fs::symlink("real", path("link")).unwrap();
        for alias in ["real/./new/a", "link/new/a", "real/../real/new/a"] {
            let error = check_outputs([path("real/new/a"), path(alias)], [""; 0]).unwrap_err();
            assert!(error.to_string().contains("two outputs at once"), "{alias}");
        }
        check_outputs([path("real/a"), path("link/b"), "-".into(), "./-".into()], ["-"]).unwrap();
        assert!(check_outputs(["-", "-"], [""; 0]).is_err());

        fs::write(path("real/a"), "input").unwrap();
        let error = check_outputs([path("b"), path("link/a")], [path("real/a")]).unwrap_err();
        assert!(error.to_string().contains("link/a is also an input"), "{error}");
    }

    #[test]
    fn an_output_replaces_the_old_file_only_when_it_is_finished() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.bin");
        fs::write(&path, "old").unwrap();
        let written = || {
            let mut output = Output::binary(&path).unwrap();
            output.write_all(b"new").unwrap();
            output
        };

        drop(written());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        written().finish().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
