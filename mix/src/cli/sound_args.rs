//! The options that `mix` and `retake render` share.

use super::input::Input;
use super::loudness;
use crate::options::same_bus;
use crate::{Bits, Options, Sounds};
use anyhow::{Context, Result, ensure};
use retake_format::{Name, Rate, SampleRate};
use retake_shell::note;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The meter leaves out whatever is under -70 LUFS.
const LUFS: RangeInclusive<f64> = -60.0..=0.0;
const MAX_DECIBELS: f64 = 80.0;

/// How sound events are mixed.
#[derive(Clone, Debug, clap::Args)]
pub struct SoundArgs {
    /// The sound's sample rate [default: 48000]
    #[arg(long, value_name = "HZ")]
    pub rate: Option<u32>,

    /// Look for the game's sound files in this folder first, and use them even if they have changed
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,

    /// Leave out a bus, which is a group of sounds such as music; may be repeated
    #[arg(long, value_name = "BUS")]
    mute: Vec<Name>,

    /// Turn a bus up or down in decibels, such as music=-6; may be repeated
    #[arg(long, value_name = "BUS=DB", value_parser = bus_gain)]
    gain: Vec<(Name, f32)>,

    /// Set the overall loudness in LUFS, such as -14 for YouTube
    #[arg(long, value_name = "TARGET", allow_hyphen_values = true, value_parser = lufs)]
    pub lufs: Option<f64>,

    /// Go on past the end, until the last sound has finished
    #[arg(long)]
    pub tail: bool,

    /// Also write each bus to DIR/BUS.wav
    #[arg(long, value_name = "DIR")]
    pub stems: Option<PathBuf>,

    /// What a WAV stores: 16-bit or 24-bit integers, or 32-bit floats
    #[arg(long, value_name = "16|24|32", default_value = "16")]
    pub(super) bits: Bits,
}

impl SoundArgs {
    /// The options for all of a take at this rate.
    pub fn options(&self, rate: Rate) -> Options {
        let muted = self.mute.iter().map(|bus| (bus.clone(), 0.0));
        let usual = Options::new(rate);
        Options {
            sample_rate: self.rate.map_or(usual.sample_rate, SampleRate),
            tail: self.tail,
            buses: self.gain.iter().cloned().chain(muted).collect(),
            ..usual
        }
    }

    /// Whether these ask for anything that a game's finished sound cannot give.
    pub fn remixes(&self) -> bool {
        let sets_buses = !self.mute.is_empty() || !self.gain.is_empty();
        sets_buses || self.assets.is_some() || self.lufs.is_some() || self.tail
    }

    /// Where a take's sounds are looked for.
    pub fn sounds(&self, take: &Path) -> Result<Sounds> {
        let sounds = Sounds::for_take(take);
        let Some(assets) = &self.assets else { return Ok(sounds) };
        ensure!(assets.is_dir(), "--assets: there is no folder {}", assets.display());
        Ok(sounds.with_assets(assets))
    }

    /// Notes any bus that is named and that the take lacks. With `--lufs`, also measures the take's
    /// sound events and sets the gain in `options`.
    pub fn normalise(&self, take: &Path, options: &mut Options, sounds: &Sounds) -> Result<()> {
        if self.lufs.is_none() && self.mute.is_empty() && self.gain.is_empty() {
            return Ok(());
        }
        let input = Input::open(take, None)?;
        self.check_buses(&input);
        if let Some(target) = self.lufs {
            sounds.expect_passes();
            options.gain = loudness::gain_for(target, &input, options, sounds)?;
        }
        Ok(())
    }

    /// Not an error, so that one rule in a Makefile serves takes with and without music.
    pub(super) fn check_buses(&self, input: &Input) {
        let buses: Vec<_> = input.buses().collect();
        for named in self.mute.iter().chain(self.gain.iter().map(|(bus, _)| bus)) {
            if !buses.iter().any(|bus| same_bus(bus, named)) {
                note(format_args!("{} has no bus {named:?}; it has {buses:?}", input.name));
            }
        }
    }
}

fn bus_gain(text: &str) -> Result<(Name, f32)> {
    let parts = text.rsplit_once('=').and_then(|(bus, level)| Some((bus, number(level, "db")?)));
    let (bus, decibels) = parts
        .filter(|&(_, decibels)| decibels <= MAX_DECIBELS)
        .context("write a bus and up to 80 decibels, such as music=-6")?;
    Ok((bus.trim().into(), loudness::linear(decibels)))
}

fn lufs(text: &str) -> Result<f64> {
    number(text, "lufs")
        .filter(|it| LUFS.contains(it))
        .context("give a loudness from -60 to 0, such as -14")
}

fn number(text: &str, unit: &str) -> Option<f64> {
    text.to_lowercase().trim_end_matches(unit).trim().replace(',', ".").parse().ok()
}
