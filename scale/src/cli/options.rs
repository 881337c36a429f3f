//! What the subcommands share.

use crate::Table;
use crate::budget::Budget;
use crate::capture::{Capture, Defaults, Ruler, Run};
use crate::table::{MAX_NAME_BYTES, MAX_PERCENT, unify_forms};
use crate::write::Format;
use anyhow::{Result, bail, ensure};
use retake_format::Rate;
use retake_shell::{input_name, note};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Captures {
    /// Files of frame times: profiles from `play --profile`, or captures from Unreal, PresentMon,
    /// OCAT, FrameView or MangoHud
    #[arg(value_name = "CAPTURE", required = true)]
    pub paths: Vec<PathBuf>,
    /// The track's name, for captures that do not have it. Give it once for all files, or once for
    /// each [default: the file's name]
    #[arg(long, value_name = "NAME", value_parser = name)]
    track: Vec<String>,
    /// A name for the load, such as `rivals`, for captures that do not have it. Give it once for
    /// all files, or once for each
    #[arg(long, value_name = "NAME", value_parser = name)]
    scenario: Vec<String>,
    /// The resolution that a capture was made at, if it does not say. Give one percentage for all
    /// files, or one for each [default: 100]
    #[arg(long, value_name = "PCT", value_delimiter = ',', value_parser = percentage)]
    percent: Vec<u8>,
    /// The length of one lap, for a capture whose distance keeps counting over several laps
    #[arg(long, value_name = "METRES", value_parser = positive)]
    lap_length: Option<f32>,
    #[command(flatten)]
    process: Process,
}

#[derive(clap::Args)]
pub struct Process {
    /// The program to read from a PresentMon capture, by name or ID [default: the one with
    /// the most frames]
    #[arg(long, value_name = "NAME")]
    process: Option<String>,
}

#[derive(clap::Args)]
pub struct Timing {
    /// The frame rate to hold [default: 60]
    #[arg(long, value_name = "RATE")]
    fps: Option<Rate>,
    /// The milliseconds that a frame may take [default: 1000 divided by --fps]
    #[arg(long, value_name = "MS", value_parser = positive)]
    budget: Option<f32>,
}

impl Captures {
    /// The runs of all the captures. Each has times that resolution acts on.
    pub fn read(&self, rate: Rate) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for (nth, path) in self.paths.iter().enumerate() {
            let mut defaults = self.process.defaults(path, rate);
            let track = self.pick("--track", &self.track, nth)?.filter(|name| !name.is_empty());
            defaults.track = track.unwrap_or(defaults.track);
            defaults.scenario = self.pick("--scenario", &self.scenario, nth)?.unwrap_or_default();
            let percent = self.pick("--percent", &self.percent, nth)?;
            defaults.percent = percent.map_or(defaults.percent, f32::from);
            let capture = read_capture(path, &defaults)?;
            note_what_is_missing(&capture)?;
            runs.extend(capture.runs);
        }
        unify_forms(runs.iter_mut().flat_map(|run| [&mut run.track, &mut run.scenario]));
        if let Some(length) = self.lap_length {
            let by_distance = runs.iter_mut().filter(|run| run.ruler == Ruler::Metres);
            by_distance.flat_map(|run| &mut run.samples).for_each(|s| s.position %= length);
        }
        Ok(runs)
    }

    /// An option's value for one capture.
    fn pick<T: Clone>(&self, option: &str, values: &[T], nth: usize) -> Result<Option<T>> {
        match (values.len(), self.paths.len()) {
            (0 | 1, _) => Ok(values.first().cloned()),
            (given, captures) if given == captures => Ok(values.get(nth).cloned()),
            (given, captures) => bail!(
                "{option} has {given} values for {captures} captures: give one for all, or one \
                 for each"
            ),
        }
    }
}

impl Process {
    pub fn defaults(&self, path: &Path, rate: Rate) -> Defaults {
        let name = PathBuf::from(input_name(path));
        Defaults {
            track: name.file_stem().unwrap_or_default().to_string_lossy().trim().to_owned(),
            scenario: String::new(),
            percent: 100.0,
            period_ms: period_ms(rate),
            process: self.process.clone(),
        }
    }
}

impl Timing {
    pub fn rate(&self) -> Rate {
        self.fps.unwrap_or_default()
    }

    /// The budget that the options set, or else `usual`, or else the default rate's.
    pub fn budget(&self, usual: Option<f32>) -> Budget {
        let ms = self.budget.or(self.fps.map(period_ms)).or(usual);
        Budget { ms: ms.unwrap_or(period_ms(self.rate())) }
    }
}

pub fn read_capture(path: &Path, defaults: &Defaults) -> Result<Capture> {
    let capture = Capture::read(path, defaults)?;
    capture.notes.iter().for_each(|text| note(format_args!("{}: {text}", capture.name)));
    Ok(capture)
}

pub fn read_table(path: &Path) -> Result<Table> {
    let is_csv = Format::of_extension(path).is_none_or(|format| format == Format::Csv);
    ensure!(is_csv, "{} is not CSV: bake the table with -o table.csv too", path.display());
    Ok(Table::load(path)?)
}

fn note_what_is_missing(capture: &Capture) -> Result<()> {
    let name = &capture.name;
    if capture.samples().all(|sample| sample.gpu_ms.is_none()) {
        let has_frame_time = capture.samples().any(|sample| sample.frame_ms.is_some());
        ensure!(has_frame_time, "{name} has neither GPU times nor frame times");
        note(format_args!(
            "{name} has no GPU times, so frame times stand in: that is right only with vsync off \
             and the GPU as the limit"
        ));
    }
    if capture.runs.iter().any(|run| run.ruler == Ruler::Seconds) {
        note(format_args!(
            "{name} has no position, so it is cut by time: that suits a cutscene or a game on rails"
        ));
    }
    Ok(())
}

fn period_ms(rate: Rate) -> f32 {
    (1000.0 / rate.fps()) as f32
}

/// Without the space around it, as a table's cell is read.
fn name(text: &str) -> Result<String, String> {
    let name = Some(text.trim().to_owned()).filter(|name| name.len() <= MAX_NAME_BYTES);
    name.ok_or_else(|| format!("use at most {MAX_NAME_BYTES} bytes"))
}

/// A number, with or without a percent sign.
fn within(text: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let number = text.trim().trim_end_matches('%').parse().ok().filter(|n| range.contains(n));
    number.ok_or_else(|| format!("use a number from {} to {}", range.start(), range.end()))
}

pub fn positive(text: &str) -> Result<f32, String> {
    within(text, 0.001..=1e9)
}

/// A percentage as a share of 1.
pub fn share(text: &str) -> Result<f32, String> {
    within(text, 0.0..=99.0).map(|percent| percent / 100.0)
}

/// The same, for one that may be over 100.
pub fn increase(text: &str) -> Result<f32, String> {
    within(text, 0.0..=10_000.0).map(|percent| percent / 100.0)
}

pub fn percentage(text: &str) -> Result<u8, String> {
    let percent = within(text, 1.0..=MAX_PERCENT.into())?;
    (percent.fract() == 0.0).then_some(percent as u8).ok_or_else(|| "use a whole number".to_owned())
}
