//! What a game declares before it starts.

use crate::{Error, Event, Name, NamedValue, Rate, Result, ToValue, in_file};
use retake_format::{ContentHash, content_hash, file_hash};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Buttons are the bits of one integer.
const MAX_BUTTONS: usize = u128::BITS as usize;

/// A game's name, and the names of all that it reads and plays.
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup {
    pub(crate) name: Name,
    pub(crate) version: Name,
    pub(crate) rate: Rate,
    pub(crate) fixed_step: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) buttons: Vec<Name>,
    pub(crate) axes: Vec<Name>,
    pub(crate) options: Vec<Name>,
    /// Sorted by name.
    pub(crate) tweaks: Vec<NamedValue>,
    pub(crate) sounds: BTreeMap<Name, (ContentHash, SoundSource)>,
}

/// Where the bytes of a sound file are.
#[derive(Clone, Debug)]
pub(crate) enum SoundSource {
    /// In the game's memory.
    Memory(Arc<[u8]>),
    /// On disk.
    File(PathBuf),
}

impl Setup {
    /// A game by this name. Change `version` whenever old takes would no longer replay: the game
    /// then refuses to show them.
    pub fn new(name: &str, version: &str) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            rate: Rate::default(),
            fixed_step: false,
            seed: None,
            buttons: Vec::new(),
            axes: Vec::new(),
            options: Vec::new(),
            tweaks: Vec::new(),
            sounds: BTreeMap::new(),
        }
    }

    /// Declares buttons, up to 128 in all. A name has no spaces, so that a script can say it.
    pub fn buttons<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.buttons.extend(names.into_iter().map(Name::from));
        self
    }

    /// Declares axes, which run from -1 to 1. A name has no spaces.
    pub fn axes<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.axes.extend(names.into_iter().map(Name::from));
        self
    }

    /// Declares choices that change only what is drawn, such as the camera.
    pub fn options<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.options.extend(names.into_iter().map(Name::from));
        self
    }

    /// Declares a value that a designer may change from a spreadsheet. It keeps the type of its
    /// default.
    pub fn tweak(mut self, name: &str, default: impl ToValue) -> Self {
        let place = self.tweaks.partition_point(|tweak| *tweak.name < *name);
        self.tweaks.insert(place, NamedValue::new(name, default.to_value(None)));
        self
    }

    /// Declares a sound by the bytes of its file: WAV, Ogg Vorbis, FLAC or MP3. The name is a
    /// relative path. Recording leaves a copy in the user's cache, for `mix`.
    pub fn sound(self, name: &str, file: impl Into<Arc<[u8]>>) -> Self {
        let file = file.into();
        self.with_sound(name, content_hash(&file), SoundSource::Memory(file))
    }

    /// Declares a sound that is a file on disk, where `mix` can find it by `name`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn sound_file(self, name: &str, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let hash = file_hash(path).map_err(in_file(path))?;
        let absolute = std::path::absolute(path).map_err(in_file(path))?;
        Ok(self.with_sound(name, hash, SoundSource::File(absolute)))
    }

    /// Sets the steps a second of the takes that the game records by itself. The default is 60.
    pub fn rate(mut self, rate: Rate) -> Self {
        self.rate = rate;
        self
    }

    /// Steps at that rate even when nothing records, in place of one step for each frame.
    pub fn fixed_step(mut self) -> Self {
        self.fixed_step = true;
        self
    }

    /// Sets the seed for when no tool gives one. The default is a new one for each session.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    fn with_sound(mut self, name: &str, hash: ContentHash, source: SoundSource) -> Self {
        self.sounds.insert(with_slashes(name).into(), (hash, source));
        self
    }

    pub(crate) fn button_bit(&self, name: &str) -> Result<u128> {
        let index = self.buttons.iter().position(|button| **button == *name);
        index.map(|index| 1 << index).ok_or_else(|| Error::undeclared("button", name))
    }

    pub(crate) fn axis_index(&self, name: &str) -> Result<usize> {
        let index = self.axes.iter().position(|axis| **axis == *name);
        index.ok_or_else(|| Error::undeclared("axis", name))
    }

    pub(crate) fn tweak_index(&self, name: &str) -> Result<usize> {
        let index = self.tweaks.binary_search_by(|tweak| (*tweak.name).cmp(name));
        index.map_err(|_| Error::undeclared("tweak", name))
    }

    /// Whether this is a change of one of the game's buttons, axes or tweaks.
    pub(crate) fn declares(&self, event: &Event) -> bool {
        match event {
            Event::Button(button) => self.buttons.contains(&button.name),
            Event::Axis(axis) => self.axes.contains(&axis.name),
            Event::Tweak(tweak) => self.tweak_index(&tweak.name).is_ok(),
            _ => false,
        }
    }

    pub(crate) fn find_sound(&self, name: &str) -> Result<(Name, ContentHash)> {
        let find = |name: &str| self.sounds.get_key_value(name);
        let found = find(name).or_else(|| find(&with_slashes(name)));
        let (name, (hash, _)) = found.ok_or_else(|| Error::undeclared("sound", name))?;
        Ok((name.clone(), *hash))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let refuse = |reason: String| Err(Error::Misuse(reason));
        if self.buttons.len() > MAX_BUTTONS {
            return refuse(format!("a game may declare up to {MAX_BUTTONS} buttons"));
        }
        let is_word = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
        if let Some(name) = self.buttons.iter().chain(&self.axes).find(|name| !is_word(name)) {
            return refuse(format!("{name:?} cannot name a button or an axis: use one word"));
        }
        let tweaks = self.tweaks.iter().map(|tweak| tweak.name.clone()).collect();
        for names in [&self.buttons, &self.axes, &self.options, &tweaks] {
            // Scripts and sheets are read in any letter case.
            let mut seen = HashSet::new();
            if let Some(name) = names.iter().find(|name| !seen.insert(name.to_lowercase())) {
                return refuse(format!("{name:?} is declared twice"));
            }
        }
        let is_relative = |name: &str| {
            !name.contains(":/") && name.split('/').all(|part| !matches!(part, "" | ".."))
        };
        match self.sounds.keys().find(|name| !is_relative(name)) {
            Some(name) => refuse(format!("{name:?} cannot name a sound: use a relative path")),
            None => Ok(()),
        }
    }
}

/// A take names files alike on every platform.
fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_a_take_or_a_script_could_not_hold_are_refused() {
        let setup = || Setup::new("game", "1");
        let many: Vec<_> = (0..129).map(|number| format!("b{number}")).collect();
        for (setup, reason) in [
            (setup().buttons(many.iter().map(String::as_str)), "up to 128"),
            (setup().axes(["look up"]), "one word"),
            (setup().buttons(["jump", "Jump"]), "twice"),
            (setup().tweak("grip", 1).tweak("grip", 2), "twice"),
            (setup().sound("/home/me/hit.wav", *b""), "relative"),
            (setup().sound(r"C:\Users\me\hit.wav", *b""), "relative"),
            (setup().sound("../hit.wav", *b""), "relative"),
        ] {
            let error = setup.validate().unwrap_err().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }

    #[test]
    fn a_windows_path_names_a_sound_with_forward_slashes() {
        let setup = Setup::new("game", "1").sound(r"sfx\hit.wav", *b"");
        setup.validate().unwrap();
        assert_eq!(&*setup.find_sound(r"sfx\hit.wav").unwrap().0, "sfx/hit.wav");
    }
}
