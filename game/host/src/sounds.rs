//! Keeping the sounds that a game has only in memory.

use crate::home::stays_inside;
use anyhow::{Context, Result, ensure};
use retake_files::{cache_sound, cached_sound};
use retake_format::{ContentHash, Name, SoundStart, content_hash, file_hash};
use retake_shell::{Output, follow_links, note};
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::thread::{self, JoinHandle};

/// The sounds that a game has handed over, on their way to the user's cache.
#[derive(Default)]
pub struct Sounds {
    kept: HashSet<ContentHash>,
    /// The latest write, which waits for the one before. The game waits for none of them.
    writing: Option<JoinHandle<Result<()>>>,
    played: BTreeMap<Name, ContentHash>,
}

impl Sounds {
    pub fn keep(&mut self, bytes: Vec<u8>) {
        let hash = content_hash(&bytes);
        if !self.kept.insert(hash) {
            return;
        }
        let earlier = self.writing.take();
        self.writing = Some(thread::spawn(move || {
            join(earlier)?;
            Ok(cache_sound(&bytes)?)
        }));
    }

    pub fn note_start(&mut self, start: &SoundStart) {
        if self.kept.contains(&start.hash) {
            self.played.insert(start.name.clone(), start.hash);
        }
    }

    /// Waits until all are in the cache.
    pub fn finish(&mut self) -> Result<()> {
        join(self.writing.take())
            .context("cannot keep the game's sounds in the cache, so `mix` will not find them")
    }

    /// Copies those that were played into a folder, under their names. Returns how many. A file
    /// that is there with another content may be the user's replacement, and stays.
    pub fn extract(&mut self, folder: &Path) -> Result<usize> {
        self.finish()?;
        let mut count = 0;
        for (name, &hash) in &self.played {
            ensure!(stays_inside(name), "the sound {name:?} lies outside {}", folder.display());
            let path = folder.join(&**name);
            if path.is_file() && file_hash(&path).ok() != Some(hash) {
                note(format_args!(
                    "{} differs from the game's sound, so it is not replaced",
                    path.display()
                ));
                continue;
            }
            let cached = cached_sound(hash).unwrap_or_default();
            let bytes = fs::read(&cached).with_context(|| format!("cannot read {name:?} back"))?;
            write(&path, &bytes)?;
            count += 1;
        }
        Ok(count)
    }
}

fn join(writing: Option<JoinHandle<Result<()>>>) -> Result<()> {
    writing.map_or(Ok(()), |thread| thread.join().expect("writing a sound does not panic"))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(follow_links(folder)?)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    let mut output = Output::binary(path)?;
    output.write_all(bytes)?;
    output.finish()
}
