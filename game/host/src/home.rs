//! The private home that a game runs in, and the files that it starts with.

use anyhow::{Context, Result, ensure};
use retake_files::data_folder;
use retake_format::{Event, FilePart, HookRules};
use retake_shell::{TakeFile, note};
use sha2::{Digest, Sha256};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, iter};
use walkdir::WalkDir;

const MAX_BYTES: usize = 256 << 20;
const MAX_PARTS: usize = 100_000;
const PART_BYTES: u64 = 1 << 20;

/// Variables that lead into the home, and where to.
const INSIDE: &[(&str, &str)] = &[
    ("HOME", ""),
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    #[cfg(windows)]
    ("USERPROFILE", ""),
    #[cfg(windows)]
    ("APPDATA", "AppData/Roaming"),
    #[cfg(windows)]
    ("LOCALAPPDATA", "AppData/Local"),
];

/// What a game needs from the real home and is no saved state, with the variables that say where.
const OUTSIDE: [(&str, &str); 5] = [
    ("CARGO_HOME", ".cargo"),
    ("PULSE_COOKIE", ".config/pulse/cookie"),
    ("PYTHONUSERBASE", ".local"),
    ("RUSTUP_HOME", ".rustup"),
    ("XAUTHORITY", ".Xauthority"),
];

/// The files that a game finds in its home, as a take stores them.
#[derive(Clone, Debug, Default)]
pub struct Home {
    parts: Vec<FilePart>,
    bytes: usize,
}

impl Home {
    /// The files under a folder. Links are followed, and what is not a file or folder is left out.
    pub fn read(folder: &Path) -> Result<Self> {
        let cannot = |path: &Path| format!("cannot store {} in the take", path.display());
        ensure!(folder.is_dir(), "{}: it is not a folder", cannot(folder));
        let mut home = Self::default();
        for entry in WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name() {
            if let Some(link) = entry
                .as_ref()
                .err()
                .and_then(|error| error.path())
                .filter(|path| path.is_symlink() && !path.exists())
            {
                note(format_args!(
                    "{} is a link that leads nowhere, and is left out",
                    link.display()
                ));
                continue;
            }
            let entry = entry.with_context(|| cannot(folder))?;
            home.add_entry(entry.path(), folder).with_context(|| cannot(entry.path()))?;
        }
        Ok(home)
    }

    /// The files that a take stores, if this user recorded them or says to `trust` them.
    pub fn stored_in(take: &TakeFile, trust: bool) -> Result<Self> {
        let (mut home, mut events) = (Self::default(), take.events()?);
        while home.parts.len() < take.file_parts()
            && let Some(event) = events.next()
        {
            if let (_, Event::File(part)) = event? {
                home.add(part).with_context(|| take.name().to_owned())?;
            }
        }
        ensure!(
            trust || home.is_trusted(),
            "{} stores files for the game's home, and you did not record them. The game might run \
             such files: list them with `retake info`, and add --trust if you trust their sender",
            take.name()
        );
        Ok(home)
    }

    fn add_entry(&mut self, entry: &Path, root: &Path) -> Result<()> {
        let names: Option<Vec<_>> =
            entry.strip_prefix(root)?.iter().map(|it| it.to_str()).collect();
        let path = names.context("its name is not UTF-8")?.join("/");
        if entry.is_dir() {
            self.add(FilePart { path: format!("{path}/").into(), bytes: Vec::new() })?;
        } else if entry.is_file() {
            let mut file = File::open(entry)?;
            let mut length = PART_BYTES;
            while length == PART_BYTES {
                let mut bytes = Vec::new();
                length = (&mut file).take(PART_BYTES).read_to_end(&mut bytes)? as u64;
                self.add(FilePart { path: path.as_str().into(), bytes })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, part: FilePart) -> Result<()> {
        self.bytes += part.path.len() + part.bytes.len();
        ensure!(
            self.bytes <= MAX_BYTES,
            "a take can store at most 256 MiB of files for the game's home"
        );
        ensure!(
            self.parts.len() < MAX_PARTS,
            "a take can store at most {MAX_PARTS} files for the game's home"
        );
        ensure!(stays_inside(&part.path), "the stored file {:?} lies outside the home", part.path);
        self.parts.push(part);
        Ok(())
    }

    /// The files, in parts.
    pub fn parts(&self) -> &[FilePart] {
        &self.parts
    }

    /// Whether this user has recorded with exactly these files. A game may run what it finds in
    /// its home, so a stranger's are not unpacked unasked.
    fn is_trusted(&self) -> bool {
        self.parts.is_empty() || self.receipt().is_some_and(|receipt| receipt.exists())
    }

    pub(crate) fn trust(&self) -> io::Result<()> {
        if self.is_trusted() {
            return Ok(());
        }
        let receipt = self.receipt().ok_or_else(|| io::Error::other("HOME is not set"))?;
        fs::create_dir_all(receipt.parent().unwrap_or(&receipt))?;
        fs::write(receipt, "")
    }

    /// A take's own hashes can be forged, so this one is cryptographic.
    fn receipt(&self) -> Option<PathBuf> {
        let mut hash = Sha256::new();
        for field in self.parts.iter().flat_map(|part| [part.path.as_bytes(), &part.bytes]) {
            hash.update((field.len() as u64).to_le_bytes());
            hash.update(field);
        }
        let name: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Some(data_folder()?.join("trusted").join(name))
    }

    /// Makes the home, and gives the environment that leads a game to it.
    pub(crate) fn unpack(&self, home: &Path) -> Result<Vec<(&'static str, OsString)>> {
        fs::create_dir(home).context("cannot make the game's home")?;
        for part in &self.parts {
            append(home, part).with_context(|| format!("cannot unpack {:?}", part.path))?;
        }
        let inside =
            INSIDE.iter().map(|&(name, path)| (name, home.join(path).components().collect()));
        let unset = OUTSIDE.into_iter().filter(|(name, _)| env::var_os(name).is_none());
        let outside = unset.filter_map(|(name, path)| Some((name, env::home_dir()?.join(path))));
        let variables = iter::chain(inside, outside.filter(|(_, path)| path.exists()));
        Ok(variables.map(|(name, path): (_, PathBuf)| (name, path.into())).collect())
    }
}

/// Whether a path, joined to a folder, names something under it.
pub(crate) fn stays_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
}

fn append(home: &Path, part: &FilePart) -> io::Result<()> {
    let path = home.join(&*part.path);
    if part.path.ends_with('/') {
        return fs::create_dir_all(path);
    }
    fs::create_dir_all(path.parent().unwrap_or(home))?;
    let mut file = File::options().append(true).create(true).open(path)?;
    file.write_all(&part.bytes)?;
    // A menu may show a save's date, or sort by it.
    file.set_modified(UNIX_EPOCH + Duration::from_secs(HookRules::default().epoch_seconds))
}
