//! Which of the files that were touched count, and as what.

use crate::files_read::{FilesRead, Stamp};
use retake_files::cache_folder;
use std::collections::BTreeMap;
use std::env;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// Work that touches more paths than this is not cached.
const MOST_PATHS: usize = 500_000;
/// How the names of scratch folders begin. A game's home and its temporary files are in one.
const SCRATCH: &[u8] = b".retake-";

/// What a call does with a file. Of several uses of one file, the last in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Use {
    Look,
    Read,
    List,
    /// It is opened for reading and writing.
    Update,
    Write,
    /// It is read, and later opened for writing, as settings are.
    Rewrite,
}

pub struct Log {
    /// `None` once a file has been missed.
    files: Option<BTreeMap<PathBuf, (Use, Stamp)>>,
    cache: Option<PathBuf>,
    /// Folders whose listings do not count, since outputs and strangers' files land there.
    busy_folders: Vec<PathBuf>,
}

impl Log {
    pub fn new() -> Self {
        let busy = [PathBuf::from("."), env::temp_dir(), "/tmp".into()];
        Self {
            files: Some(BTreeMap::new()),
            cache: cache_folder(),
            busy_folders: busy.iter().flat_map(|folder| folder.canonicalize()).collect(),
        }
    }

    /// Takes in a call that is about to be made.
    pub fn add(&mut self, path: PathBuf, usage: Use) {
        let is_ours = self.cache.as_ref().is_some_and(|cache| path.starts_with(cache))
            || path.iter().any(|name| name.as_bytes().starts_with(SCRATCH));
        let Some(files) = self.files.as_mut().filter(|_| !is_ours) else { return };
        let known = files.get(&path);
        if known.is_some_and(|(earlier, _)| *earlier >= usage) {
            return;
        }
        let usage = match (known, usage) {
            (Some((Use::Read, _)), Use::Update | Use::Write) => Use::Rewrite,
            _ => usage,
        };
        let stamp = match usage {
            Use::Read | Use::Update => Stamp::of_content(&path),
            Use::List if !self.busy_folders.contains(&path) => Stamp::of_listing(&path),
            _ => Stamp::of_presence(&path),
        };
        files.insert(path, (usage, stamp));
        if files.len() > MOST_PATHS {
            self.give_up();
        }
    }

    pub fn give_up(&mut self) {
        self.files = None;
    }

    /// Ends the log. What the work itself made or changed is no input to it, unless it read that
    /// first. Such a file counts as the work left it.
    pub fn close(&mut self) -> FilesRead {
        let input = |(path, (usage, stamp)): (PathBuf, (Use, Stamp))| {
            let stamp = match usage {
                Use::Read | Use::List => stamp,
                Use::Look | Use::Update if stamp.holds(&path) => stamp,
                Use::Look | Use::Update | Use::Write => return None,
                Use::Rewrite => Stamp::of_content(&path),
            };
            Some((path, stamp))
        };
        let files = self.files.take();
        FilesRead { stamps: files.map(|all| all.into_iter().filter_map(input).collect()) }
    }
}
