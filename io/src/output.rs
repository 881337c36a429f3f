//! Outputs that appear whole, by rename, or not at all.

use crate::{PendingFile, is_standard_stream};
use anyhow::{Result, ensure};
use retake_files::cannot_write;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

/// A buffered output: a file that appears when it is finished, or stdout, a pipe or a device.
pub struct Output {
    writer: BufWriter<File>,
    pending: Option<PendingFile>,
    name: String,
}

impl Output {
    /// An output for bytes that would garble a terminal.
    pub fn binary(path: &Path) -> Result<Self> {
        Self::text(path)?.refuse_terminal()
    }

    /// An output for text.
    pub fn text(path: &Path) -> Result<Self> {
        Self::open(path, PendingFile::beside)
    }

    /// An output for a take. See [`PendingFile::for_take`].
    pub fn take(path: &Path) -> Result<Self> {
        Self::open(path, PendingFile::for_take)?.refuse_terminal()
    }

    /// Writes a pending file from its start.
    pub fn to(pending: PendingFile) -> Result<Self> {
        Self::new(pending.name().to_owned(), File::create(pending.path()), Some(pending))
    }

    fn open(path: &Path, pending: fn(&Path) -> io::Result<PendingFile>) -> Result<Self> {
        if is_standard_stream(path) {
            Self::new("stdout".to_owned(), raw_stdout(), None)
        } else if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            Self::new(path.display().to_string(), File::options().write(true).open(path), None)
        } else {
            Self::to(pending(path)?)
        }
    }

    fn new(name: String, file: io::Result<File>, pending: Option<PendingFile>) -> Result<Self> {
        let file = file.map_err(cannot_write(&name))?;
        Ok(Self { writer: BufWriter::with_capacity(64 << 10, file), pending, name })
    }

    fn refuse_terminal(self) -> Result<Self> {
        ensure!(
            !self.file().is_terminal(),
            "binary data is not written to a terminal: name a file with -o, or use a pipe"
        );
        Ok(self)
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
        Ok(self.pending.map_or(Ok(()), PendingFile::publish)?)
    }

    fn named(&self, error: io::Error) -> io::Error {
        cannot_write(&self.name)(error)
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
    use std::fs;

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
