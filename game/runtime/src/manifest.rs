//! Reading back what a game declared.

use crate::setup::SoundSource;
use crate::{Error, Name, NamedValue, Rate, Result, Setup, in_file};
use retake_format::ContentHash;
use std::fs;
use std::sync::Arc;

/// What a [`Setup`] holds. The setup itself has only the methods that a game needs.
#[derive(Clone, Copy, Debug)]
pub struct Manifest<'a> {
    /// The game's name.
    pub name: &'a Name,
    /// Its version.
    pub version: &'a Name,
    /// Its steps a second, when no tool sets them.
    pub rate: Rate,
    /// Whether it steps at that rate even when nothing records.
    pub fixed_step: bool,
    /// Its seed, when no tool gives one.
    pub seed: Option<u64>,
    /// Its buttons.
    pub buttons: &'a [Name],
    /// Its axes.
    pub axes: &'a [Name],
    /// Its drawing options.
    pub options: &'a [Name],
    /// Its tweaks, with their defaults.
    pub tweaks: &'a [NamedValue],
    setup: &'a Setup,
}

impl<'a> Manifest<'a> {
    /// The manifest of a setup.
    pub fn of(setup: &'a Setup) -> Self {
        let Setup { name, version, buttons, axes, options, tweaks, .. } = setup;
        let Setup { rate, fixed_step, seed, .. } = *setup;
        Self { name, version, rate, fixed_step, seed, buttons, axes, options, tweaks, setup }
    }

    /// The sounds that were declared by their bytes.
    pub fn sounds_in_memory(self) -> impl Iterator<Item = (ContentHash, &'a [u8])> {
        self.setup.sounds.values().filter_map(|(hash, source)| match source {
            SoundSource::Memory(file) => Some((*hash, &**file)),
            SoundSource::File(_) => None,
        })
    }

    /// The bytes of a declared sound.
    pub fn read_sound(self, name: &str) -> Result<Arc<[u8]>> {
        match &self.setup.sounds.get(name).ok_or_else(|| Error::undeclared("sound", name))?.1 {
            SoundSource::Memory(file) => Ok(file.clone()),
            SoundSource::File(path) => fs::read(path).map(Arc::from).map_err(in_file(path)),
        }
    }
}
