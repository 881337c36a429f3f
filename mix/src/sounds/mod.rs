//! Finding sounds, and keeping them decoded.

mod clip;
mod convert;
mod decode;
mod search;

pub(crate) use clip::Clip;

use anyhow::{Context, Result};
use retake_format::{ContentHash, Name, SampleRate, content_hash};
use search::Places;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Past this, sounds that are not playing are dropped, and decoded again if they come back.
const CACHE_BYTES: usize = 512 << 20;

/// Where sounds are looked for, and those that have been decoded. Clones share the decoded ones.
///
/// A take may come from a stranger, so a file that it names is used only if it is a regular file
/// with the content that was recorded, or if it lies under the assets.
#[derive(Clone, Default)]
pub struct Sounds {
    places: Places,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    in_memory: HashMap<ContentHash, Arc<[u8]>>,
    clips: HashMap<(SoundName, SampleRate), Arc<Clip>>,
    cached_bytes: usize,
    notes: Vec<String>,
    notes_taken: usize,
}

/// Which sound a cue wants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SoundName {
    pub path: Name,
    /// What the file must hold. A cue sheet is the user's own, and has no hashes.
    pub hash: Option<ContentHash>,
    /// A sound that repeats is resampled as a ring, so that its seam does not click.
    pub repeats: bool,
}

impl Sounds {
    /// Looks only in the user's cache, where recording leaves the sounds of a game's memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a command line: looks beside a take and in the current folder too.
    pub(crate) fn for_take(take: &Path) -> Self {
        let places = Places { has_assets_flag: true, ..Places::default() };
        Self { places, ..Self::new() }.with_folder(take.parent().unwrap_or(take)).with_folder("")
    }

    /// Looks in a folder before anywhere else, and uses what is there even if it was replaced.
    #[must_use]
    pub fn with_assets(mut self, folder: impl Into<PathBuf>) -> Self {
        self.places.assets = Some(folder.into());
        self
    }

    /// Looks in one more folder.
    #[must_use]
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        if !self.places.folders.contains(&folder) {
            self.places.folders.push(folder);
        }
        self
    }

    /// Offers the bytes of a sound file, to events that carry the hash which this returns.
    pub fn insert(&self, file: impl Into<Arc<[u8]>>) -> ContentHash {
        let file = file.into();
        let hash = content_hash(&file);
        self.shared().in_memory.insert(hash, file);
        hash
    }

    /// What the user should be told since the last call, such as that a sound was replaced.
    pub fn take_notes(&self) -> Vec<String> {
        let mut shared = self.shared();
        let fresh = shared.notes[shared.notes_taken..].to_vec();
        shared.notes_taken += fresh.len();
        fresh
    }

    /// A cue sheet's paths are relative to the sheet, and to nothing else.
    pub(crate) fn only_beside(mut self, sheet: &Path) -> Self {
        self.places.folders.clear();
        self.with_folder(sheet.parent().unwrap_or(sheet))
    }

    /// The files that may be read for a sound.
    pub(crate) fn files_for(&self, sound: &SoundName) -> impl Iterator<Item = PathBuf> {
        let folders = self.places.assets.iter().chain(&self.places.folders);
        folders.map(|folder| folder.join(&*sound.path))
    }

    /// Whether decoding another sound would drop those that are not playing.
    pub(crate) fn is_full(&self) -> bool {
        self.shared().cached_bytes > CACHE_BYTES
    }

    pub(crate) fn note(&self, note: String) {
        let notes = &mut self.shared().notes;
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub(crate) fn clip(&self, sound: &SoundName, sample_rate: SampleRate) -> Result<Arc<Clip>> {
        let key = (sound.clone(), sample_rate);
        if let Some(clip) = self.shared().clips.get(&key) {
            return Ok(clip.clone());
        }
        let clip = Arc::new(self.load(sound, sample_rate)?);
        let mut shared = self.shared();
        if shared.cached_bytes > CACHE_BYTES {
            shared.clips.retain(|_, clip| Arc::strong_count(clip) > 1);
            shared.cached_bytes = shared.clips.values().map(|clip| clip.bytes()).sum();
        }
        shared.cached_bytes += clip.bytes();
        shared.clips.insert(key, clip.clone());
        Ok(clip)
    }

    fn load(&self, sound: &SoundName, sample_rate: SampleRate) -> Result<Clip> {
        let in_memory = sound.hash.and_then(|hash| self.shared().in_memory.get(&hash).cloned());
        let found = self.places.find(sound, in_memory)?;
        if found.is_replacement {
            self.note(format!("{:?} was replaced: using {}", sound.path, found.name));
        }
        let cannot = || format!("cannot use the sound {}", found.name);
        let decoded = decode::decode(found.bytes, sample_rate).with_context(cannot)?;
        if decoded.is_cut_short {
            self.note(format!("{} is cut short, after {:.3} s", found.name, decoded.seconds()));
        }
        Clip::new(decoded, sample_rate, sound.repeats).with_context(cannot)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
