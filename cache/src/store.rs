//! The cache's folder.
//!
//! Each entry is a folder, named by its key and a number, with a list of the files that it depends
//! on. The list's time says when the entry was last used, and whoever uses it holds a shared lock
//! on the list.

use crate::{FilesRead, Key};
use anyhow::{Context, Result};
use retake_files::{ScratchFolder, cache_folder};
use std::cmp::Reverse;
use std::env;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use walkdir::WalkDir;

const LIMIT_VARIABLE: &str = "RETAKE_CACHE_MB";
const DEFAULT_MEGABYTES: u64 = 4096;
const LIST: &str = ".files-read";
/// How long a measure of the cache is trusted, since other processes add to it too.
const FRESH: Duration = Duration::from_secs(1);

/// The user's cache of renders.
#[derive(Clone, Debug)]
pub struct Cache {
    pub(crate) folder: PathBuf,
    /// In bytes.
    pub(crate) limit: u64,
    /// How many more bytes fit, and when that was measured. Measuring reads every entry, so doing it
    /// for each of a list's shots would take time with the square of their number.
    pub(crate) room: Arc<Mutex<Option<(u64, Instant)>>>,
}

/// A folder to render into. It is removed unless it is [kept](Cache::keep).
#[derive(Debug)]
pub struct Draft {
    folder: PathBuf,
    _scratch: ScratchFolder,
}

/// A finished render, which stays for as long as this is held.
#[derive(Debug)]
pub struct Entry(Held);

#[derive(Debug)]
enum Held {
    Kept { folder: PathBuf, list: File, cache: Cache },
    Unkept(Draft),
}

impl Cache {
    /// Opens it, and makes its folder if need be.
    pub fn open() -> Result<Self> {
        let megabytes = match env::var(LIMIT_VARIABLE).ok().filter(|text| !text.is_empty()) {
            Some(text) => text.trim().parse().ok().with_context(|| {
                format!("{LIMIT_VARIABLE} is {text:?}: give a whole number of megabytes")
            })?,
            None => DEFAULT_MEGABYTES,
        };
        let folder = cache_folder().context("there is no cache folder: set XDG_CACHE_HOME")?;
        let (folder, limit) = (folder.join("renders"), megabytes.saturating_mul(1 << 20));
        let cache = Self { folder, limit, room: Arc::default() };
        fs::create_dir_all(&cache.folder).with_context(|| cache.cannot_write())?;
        Ok(cache)
    }

    /// How many bytes it keeps at most.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The entry with this key, if none of the files that it depends on has changed.
    pub fn find(&self, key: &Key) -> Option<Entry> {
        let name = key.name();
        let has_key = |folder: &PathBuf| folder.file_stem().is_some_and(|stem| *stem == *name);
        self.entries().filter(has_key).find_map(|folder| {
            let list = hold(&folder).ok()?;
            let files = serde_json::from_reader::<_, FilesRead>(BufReader::new(&list));
            // It may have been removed before it was locked.
            if files.is_ok_and(|files| files.are_unchanged()) && folder.join(LIST).exists() {
                return Some(Entry(Held::Kept { folder, list, cache: self.clone() }));
            }
            drop(list);
            remove_unless_held(&folder);
            None
        })
    }

    /// A new, empty folder.
    pub fn draft(&self) -> Result<Draft> {
        let scratch = ScratchFolder::new_in(&self.folder).with_context(|| self.cannot_write())?;
        let folder = scratch.path().join("draft");
        fs::create_dir(&folder).with_context(|| self.cannot_write())?;
        Ok(Draft { folder, _scratch: scratch })
    }

    /// Makes an entry of a draft. If what it depends on is not known, it lasts only while it is held.
    pub fn keep(&self, key: &Key, draft: Draft, files: &FilesRead) -> Result<Entry> {
        let is_known = files.stamps.is_some() && !key.is_remote;
        let Some(text) = serde_json::to_vec(files).ok().filter(|_| is_known) else {
            return Ok(Entry(Held::Unkept(draft)));
        };
        let number = RandomState::new().hash_one(());
        let folder = self.folder.join(format!("{}.{number:x}", key.name()));
        let list = fs::write(draft.folder.join(LIST), text)
            .and_then(|()| hold(&draft.folder))
            .and_then(|list| fs::rename(&draft.folder, &folder).map(|()| list))
            .with_context(|| self.cannot_write())?;
        self.trim(bytes_in(&folder));
        Ok(Entry(Held::Kept { folder, list, cache: self.clone() }))
    }

    /// Removes entries until the rest are within the limit, beginning with the longest unused.
    fn trim(&self, added: u64) {
        let mut room = self.room.lock().unwrap_or_else(PoisonError::into_inner);
        let known = room.filter(|(_, measured)| measured.elapsed() < FRESH);
        *room = known.and_then(|(bytes, measured)| Some((bytes.checked_sub(added)?, measured)));
        if room.is_some() {
            return;
        }
        let last_use = |folder: &Path| folder.join(LIST).metadata()?.modified();
        let mut entries = Vec::from_iter(self.entries().map(|folder| (bytes_in(&folder), folder)));
        // One that can never fit must not push out all the others first.
        entries.sort_by_cached_key(|(bytes, folder)| {
            (Reverse(*bytes > self.limit), last_use(folder).ok())
        });
        let mut total: u64 = entries.iter().map(|(bytes, _)| bytes).sum();
        *room = self.limit.checked_sub(total).map(|bytes| (bytes, Instant::now()));
        for (bytes, folder) in entries {
            if total > self.limit && (remove_unless_held(&folder) || bytes > self.limit) {
                total -= bytes;
            }
        }
    }

    fn entries(&self) -> impl Iterator<Item = PathBuf> {
        let all = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        // Drafts are hidden.
        all.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b".")).map(|it| it.path())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write to the cache, {}", self.folder.display())
    }
}

/// Locks an entry's list, and marks it as used.
fn hold(folder: &Path) -> io::Result<File> {
    let list = File::options().read(true).write(true).open(folder.join(LIST))?;
    list.lock_shared()?;
    list.set_modified(SystemTime::now())?;
    Ok(list)
}

/// The list goes first, so that a part of an entry is never found.
fn remove_unless_held(folder: &Path) -> bool {
    let list = File::options().write(true).open(folder.join(LIST));
    if list.as_ref().is_ok_and(|list| list.try_lock().is_err()) {
        return false;
    }
    fs::remove_file(folder.join(LIST)).ok();
    fs::remove_dir_all(folder).is_ok()
}

fn bytes_in(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().flat_map(|entry| entry.metadata());
    files.filter(fs::Metadata::is_file).map(|file| file.len()).sum()
}

impl Draft {
    /// Where to write.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

impl Entry {
    /// Where its files are.
    pub fn folder(&self) -> &Path {
        match &self.0 {
            Held::Kept { folder, .. } => folder,
            Held::Unkept(draft) => draft.folder(),
        }
    }
}

impl Drop for Entry {
    /// While it was held, it may have kept the cache over its limit.
    fn drop(&mut self) {
        if let Held::Kept { list, cache, .. } = &self.0 {
            list.unlock().ok();
            cache.trim(0);
        }
    }
}
