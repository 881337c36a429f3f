//! Finding sounds, and keeping them decoded.

mod cache;
mod clip;
mod convert;
mod decode;
mod riff;
mod search;
mod transcode;

pub(crate) use clip::Clip;

use anyhow::{Context, Result};
use cache::Cache;
use decode::Decoded;
use retake_format::{ContentHash, Name, SampleRate, content_hash};
use search::Places;
use std::collections::{HashMap, HashSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Where sounds are looked for, and those that have been decoded. Clones share the decoded ones.
///
/// A take may come from a stranger, so a file that it names is used only if it is a regular file
/// with the content that was recorded, or if it lies under the assets.
#[derive(Clone, Default)]
pub struct Sounds {
    places: Places,
    ffmpeg: Option<PathBuf>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    in_memory: HashMap<ContentHash, Arc<[u8]>>,
    cache: Cache,
    /// Every note so far, and those that have not been taken.
    noted: HashSet<String>,
    notes: Vec<String>,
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

    /// Decodes Opus, M4A and the rarer formats with this ffmpeg, not one on the `PATH`.
    #[must_use]
    pub fn with_ffmpeg(mut self, program: impl Into<PathBuf>) -> Self {
        self.ffmpeg = Some(program.into());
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
        mem::take(&mut self.shared().notes)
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

    /// Whether a sound that is decoded now would be kept until it is played.
    pub(crate) fn has_room(&self) -> bool {
        self.shared().cache.has_room()
    }

    /// Keeps many more sounds, since the mix is to be made several times.
    pub(crate) fn expect_passes(&self) {
        self.shared().cache.expects_passes = true;
    }

    pub(crate) fn note(&self, note: String) {
        let mut shared = self.shared();
        if shared.noted.insert(note.clone()) {
            shared.notes.push(note);
        }
    }

    /// A sound to play. `is_repeat` says whether this mix has played it before.
    pub(crate) fn clip(
        &self,
        sound: &SoundName,
        sample_rate: SampleRate,
        is_repeat: bool,
    ) -> Result<Arc<Clip>> {
        let key = (sound.clone(), sample_rate);
        let cached = self.shared().cache.clip(&key);
        let clip = match cached {
            Some(clip) => clip,
            None => self
                .load(sound, sample_rate, |it| Clip::new(it, sample_rate, sound.repeats))?
                .into(),
        };
        self.shared().cache.touch(key, &clip, is_repeat);
        Ok(clip)
    }

    /// A sound's [`Clip::period`]. This meets the same faults as playing it, and costs less.
    pub(crate) fn period(&self, sound: &SoundName, sample_rate: SampleRate) -> Result<u64> {
        let key = (sound.clone(), sample_rate);
        if let Some(period) = self.shared().cache.period(&key) {
            return Ok(period);
        }
        if self.has_room() {
            return Ok(self.clip(sound, sample_rate, false)?.period);
        }
        let period = self
            .load(sound, sample_rate, |it| Ok(Clip::period_of(&it, sample_rate, sound.repeats)))?;
        self.shared().cache.set_period(key, period);
        Ok(period)
    }

    /// Finds and decodes a sound, and gives it to `prepare`.
    fn load<T>(
        &self,
        sound: &SoundName,
        sample_rate: SampleRate,
        prepare: impl FnOnce(Decoded) -> Result<T>,
    ) -> Result<T> {
        let in_memory = sound.hash.and_then(|hash| self.shared().in_memory.get(&hash).cloned());
        let mut found = self.places.find(sound, in_memory)?;
        if found.is_replacement {
            self.note(format!("{:?} was replaced: using {}", sound.path, found.name));
        }
        let decoded = decode::decode(&mut found, self.ffmpeg.as_deref(), sample_rate);
        let prepared = decoded.and_then(|decoded| {
            if decoded.is_cut_short {
                self.note(format!("{} is cut short, after {:.3} s", found.name, decoded.seconds()));
            }
            if let Some(complaint) = &decoded.complaint {
                self.note(format!("{} may be damaged: ffmpeg says: {complaint}", found.name));
            }
            prepare(decoded)
        });
        prepared.with_context(|| format!("cannot use the sound {}", found.name))
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
