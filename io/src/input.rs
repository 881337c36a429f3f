//! Reading a file or, for `-`, stdin.

use crate::ScratchFolder;
use anyhow::{Context, Result, ensure};
use retake_format::is_take;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::{Path, PathBuf};

const START_BYTES: u64 = 4096;

/// Whether a path is `-`, which stands for stdin or stdout.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// Opens an input, unbuffered.
pub fn open_input(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard_stream(path) {
        ensure!(!io::stdin().is_terminal(), "stdin is a terminal: name a file, or pipe one in");
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    Ok(Box::new(file))
}

/// Opens a take or a text that is read more than once. A pipe is first copied to a file with no
/// name. Of one that is plainly neither, only the start is, which is enough to refuse it by.
pub fn open_seekable(path: &Path) -> Result<File> {
    if path.is_file() && !is_standard_stream(path) {
        return File::open(path).with_context(|| format!("cannot open {}", path.display()));
    }
    copy(path, |start| is_take(start) || !encoding_rs::UTF_8.decode(start).0.contains('\0'))
}

/// Gives a take that comes through a pipe a file that can be opened again, for as long as its
/// folder lives.
pub fn copy_take(path: &Path) -> Result<(ScratchFolder, PathBuf)> {
    // The file gets a name only when the wait for the pipe is over, so Ctrl-C leaves none behind.
    let mut nameless = copy(path, is_take)?;
    let named = ScratchFolder::new().and_then(|folder| {
        let copy = folder.path().join("piped.take");
        io::copy(&mut nameless, &mut File::create_new(&copy)?).map(|_| (folder, copy))
    });
    named.with_context(|| format!("cannot read {}", input_name(path)))
}

fn copy(path: &Path, may_be_usable: fn(&[u8]) -> bool) -> Result<File> {
    let mut input = open_input(path)?;
    let copy = tempfile::tempfile().and_then(|mut file| {
        let mut start = Vec::new();
        (&mut input).take(START_BYTES).read_to_end(&mut start)?;
        file.write_all(&start)?;
        if may_be_usable(&start) {
            io::copy(&mut input, &mut file)?;
        }
        file.rewind().map(|()| file)
    });
    copy.with_context(|| format!("cannot read {}", input_name(path)))
}

/// Reads a text file of at most `max_bytes`: UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let name = input_name(path);
    let mut bytes = Vec::new();
    open_input(path)?
        .take(max_bytes + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= max_bytes, "{name} is over the limit of {} MiB", max_bytes >> 20);
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{name} is not {} text: save it as UTF-8", encoding.name());
    Ok(text.into_owned())
}
