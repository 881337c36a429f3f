//! Frame times, read from our own profiles and from other tools' captures as they are.

mod groups;
mod mangohud;
mod presents;
mod profile;
mod unreal;

use crate::Unit;
use anyhow::{Result, ensure};
use retake_shell::sheet::{Column, Header, Row, Sheet};
use std::path::Path;

/// Over 46 hours at 60 frames a second.
pub const MAX_FRAMES: usize = 10_000_000;
/// An hour.
const MAX_MS: f64 = 3_600_000.0;
/// How tools spell a time that they could not measure.
const NOT_MEASURED: [&str; 2] = ["NA", "N/A"];

/// The frames of one file.
#[derive(Debug)]
pub struct Capture {
    pub name: String,
    pub format: &'static str,
    /// Whose frames these are, if the file can hold several programs'.
    pub process: Option<String>,
    pub runs: Vec<Run>,
    /// What was assumed in reading it.
    pub notes: Vec<String>,
}

/// The frames of one track in one scenario, in the order they were drawn.
#[derive(Clone, Debug)]
pub struct Run {
    pub track: String,
    pub scenario: String,
    pub ruler: Ruler,
    pub samples: Vec<Sample>,
}

/// What the positions of a run count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruler {
    Pieces,
    Metres,
    Seconds,
}

/// One frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub position: f32,
    pub percent: f32,
    pub frame_ms: Option<f32>,
    pub gpu_ms: Option<f32>,
    pub cpu_ms: Option<f32>,
}

/// What to assume where a capture does not say.
#[derive(Clone, Debug)]
pub struct Defaults {
    pub track: String,
    pub scenario: String,
    pub percent: f32,
    /// How long a frame lasts.
    pub period_ms: f32,
    pub process: Option<String>,
}

type Reader = fn(Sheet, &Header, &Path, &Defaults) -> Result<Capture>;

impl Capture {
    pub fn read(path: &Path, defaults: &Defaults) -> Result<Self> {
        let mut sheet = Sheet::open(path)?;
        let expected = "frame times: a profile has the columns track, piece, percent, cpu_ms and \
                        gpu_ms, and captures of Unreal, PresentMon, OCAT, FrameView and MangoHud \
                        are read as they are";
        let header = sheet.header(expected, |header| reader_for(header).is_some())?;
        let read = reader_for(&header).expect("the header was accepted");
        let mut capture = read(sheet, &header, path, defaults)?;
        capture.runs.retain(|run| !run.samples.is_empty());
        ensure!(!capture.runs.is_empty(), "{} has no frames", capture.name);
        let is_placed = capture.samples().all(|sample| sample.position.is_finite());
        ensure!(is_placed, "{} has a distance or a time that is too large", capture.name);
        // A tool that cannot time the GPU writes zeros.
        if capture.samples().all(|sample| sample.gpu_ms.is_none_or(|ms| ms == 0.0)) {
            let samples = capture.runs.iter_mut().flat_map(|run| &mut run.samples);
            samples.for_each(|sample| sample.gpu_ms = None);
        }
        Ok(capture)
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.runs.iter().flat_map(|run| &run.samples)
    }

    fn new(sheet: &Sheet, format: &'static str, runs: Vec<Run>) -> Self {
        Self { name: sheet.name().to_owned(), format, process: None, runs, notes: Vec::new() }
    }

    fn note_undrawn(&mut self, rows: usize) {
        if rows > 0 {
            self.notes.push(format!("rows left out, as the game did not draw them: {rows}"));
        }
    }
}

fn reader_for(header: &Header) -> Option<Reader> {
    if profile::is_header(header) {
        Some(profile::read)
    } else if unreal::is_header(header) {
        Some(unreal::read)
    } else if mangohud::is_header(header) {
        Some(mangohud::read)
    } else if presents::is_header(header) {
        Some(presents::read)
    } else {
        None
    }
}

impl Run {
    fn new(defaults: &Defaults, ruler: Ruler, samples: Vec<Sample>) -> Self {
        Self { track: defaults.track.clone(), scenario: defaults.scenario.clone(), ruler, samples }
    }

    /// Places each frame at the time when it began.
    fn measure_by_time(&mut self, period_ms: f32) {
        self.ruler = Ruler::Seconds;
        let mut elapsed_ms = 0.0;
        for sample in &mut self.samples {
            sample.position = (elapsed_ms / 1000.0) as f32;
            elapsed_ms += f64::from(sample.frame_ms.unwrap_or(period_ms));
        }
    }

    /// The piece that a frame lies in, by the arithmetic of the lookup.
    pub fn piece_of(&self, sample: &Sample, piece_length: f32) -> usize {
        match self.ruler {
            Ruler::Pieces => sample.position as usize,
            Ruler::Metres | Ruler::Seconds => (sample.position / piece_length) as usize,
        }
    }

    pub fn unit(&self) -> Unit {
        if self.ruler == Ruler::Seconds { Unit::Seconds } else { Unit::Metres }
    }
}

impl Sample {
    pub fn whole_percent(&self) -> u8 {
        (self.percent + 0.5) as u8
    }

    /// For a frame that the game did not draw, tools write zeros: throughout, or for its work.
    fn took_work(&self) -> bool {
        [self.frame_ms, self.gpu_ms, self.cpu_ms].into_iter().flatten().any(|ms| ms > 0.0)
            && [self.gpu_ms, self.cpu_ms] != [Some(0.0); 2]
    }

    /// The time that resolution acts on: the GPU's or, for want of that, the whole frame's.
    pub fn drawing_ms(&self) -> Option<f32> {
        self.gpu_ms.or(self.frame_ms)
    }
}

/// Where a format keeps its times.
#[derive(Clone, Copy, PartialEq)]
struct TimeColumns {
    frame: Option<Column>,
    gpu: Option<Column>,
    cpu: Option<Column>,
}

/// Turns rows into samples, up to the limit.
struct Sampler {
    columns: TimeColumns,
    percent: f32,
    count: usize,
    /// How many rows [`drawn`](Self::drawn) has left out.
    undrawn: usize,
}

impl Sampler {
    fn new(columns: TimeColumns, defaults: &Defaults) -> Self {
        Self { columns, percent: defaults.percent, count: 0, undrawn: 0 }
    }

    /// A row's frame, if the game drew it.
    fn drawn(&mut self, row: &Row) -> Result<Option<Sample>> {
        let sample = self.sample(row)?;
        self.undrawn += usize::from(sample.is_some_and(|sample| !sample.took_work()));
        Ok(sample.filter(Sample::took_work))
    }

    /// A row's frame, at position 0, unless the row has no times.
    fn sample(&mut self, row: &Row) -> Result<Option<Sample>> {
        self.count += 1;
        if self.count > MAX_FRAMES {
            return Err(row.error(format_args!("a capture has at most {MAX_FRAMES} frames")));
        }
        let frame_ms = millis(row, self.columns.frame)?;
        let gpu_ms = millis(row, self.columns.gpu)?;
        let cpu_ms = millis(row, self.columns.cpu)?;
        let sample = Sample { position: 0.0, percent: self.percent, frame_ms, gpu_ms, cpu_ms };
        Ok(frame_ms.or(gpu_ms).or(cpu_ms).map(|_| sample))
    }
}

pub fn millis(row: &Row, column: Option<Column>) -> Result<Option<f32>> {
    let Some(column) = column else { return Ok(None) };
    let cell = row.text(column);
    if NOT_MEASURED.iter().any(|spelling| spelling.eq_ignore_ascii_case(cell)) {
        return Ok(None);
    }
    match row.number(column)? {
        Some(ms) if !(0.0..=MAX_MS).contains(&ms) => {
            Err(row.error_in(column, format_args!("{cell} is not a time from 0 to {MAX_MS} ms")))
        }
        ms => Ok(ms.map(|ms| ms as f32)),
    }
}

/// The column with the first of these titles that the header has.
fn first_of(header: &Header, titles: &[&str]) -> Option<Column> {
    titles.iter().find_map(|title| header.first(title))
}
