//! PresentMon in all its versions, and OCAT and FrameView, which are built on it. One file holds
//! every swap chain of every process that presented.

use super::groups::Groups;
use super::{Capture, Defaults, Ruler, Run, Sample, Sampler, TimeColumns, first_of, millis};
use anyhow::{Result, bail};
use retake_shell::sheet::{Header, Sheet};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

const FRAME: [&str; 2] = ["MsBetweenPresents", "FrameTime"];
/// Not `GPUTime`, which here includes idle time.
const GPU: [&str; 3] = ["MsGPUBusy", "GPUBusy", "msGPUActive"];
const CPU: [&str; 2] = ["MsCPUBusy", "CPUBusy"];
/// The kinds of frame that the game drew. Any other was generated or repeated for the display.
const DRAWN: [&str; 4] = ["", "NA", "Application", "NotSet"];
/// Windows' compositor, which may well present more often than the game.
const COMPOSITOR: &str = "dwm.exe";

struct SwapChain {
    application: String,
    process_id: String,
    frames: Frames,
}

/// What a swap chain has presented.
#[derive(Default)]
struct Frames {
    samples: Vec<Sample>,
    /// How many rows the game did not draw.
    generated: usize,
    /// How long those since the game's last frame took, if there were any.
    generated_ms: Option<f32>,
}

impl Frames {
    fn add_generated(&mut self, sample: Option<Sample>) {
        self.generated += 1;
        *self.generated_ms.get_or_insert(0.0) += sample.and_then(|it| it.frame_ms).unwrap_or(0.0);
    }

    /// A generated frame may have a present of its own, which cuts the game's frame time in two.
    fn add_drawn(&mut self, mut sample: Sample, between_starts_ms: Option<f32>) {
        if let Some(generated_ms) = self.generated_ms.take() {
            sample.frame_ms = between_starts_ms.or(sample.frame_ms.map(|ms| ms + generated_ms));
        }
        self.samples.push(sample);
    }
}

impl SwapChain {
    fn belongs_to(&self, process: &str) -> bool {
        let (application, process) = (self.application.to_lowercase(), process.to_lowercase());
        let stem = application.strip_suffix(".exe");
        application == process || stem == Some(&process) || self.process_id == process
    }
}

pub fn is_header(header: &Header) -> bool {
    header.has(FRAME[0]) || (header.has(FRAME[1]) && header.has("Application"))
}

pub fn read(mut sheet: Sheet, header: &Header, _: &Path, defaults: &Defaults) -> Result<Capture> {
    let mut chains = swap_chains(&mut sheet, header, defaults)?;
    let mut applications: BTreeSet<_> = chains.iter().map(|c| c.application.clone()).collect();
    if let Some(process) = &defaults.process {
        chains.retain(|chain| chain.belongs_to(process));
        if chains.is_empty() && !applications.is_empty() {
            bail!("{} has no process {process}, only {}", sheet.name(), list(&applications));
        }
    }
    let busiest = chains
        .into_iter()
        .min_by_key(|chain| (chain.belongs_to(COMPOSITOR), Reverse(chain.frames.samples.len())));

    let mut capture = Capture::new(&sheet, "PresentMon", Vec::new());
    if let Some(SwapChain { application, frames, .. }) = busiest {
        capture.note_undrawn(frames.generated);
        let mut run = Run::new(defaults, Ruler::Seconds, frames.samples);
        run.measure_by_time(defaults.period_ms);
        capture.runs.push(run);
        applications.remove(&application);
        if defaults.process.is_none() && !applications.is_empty() {
            let (chosen, others) = (application.escape_debug(), list(&applications));
            capture.notes.push(format!("reading {chosen}; --process chooses one of {others}"));
        }
        capture.process = Some(application).filter(|name| !name.is_empty());
    }
    Ok(capture)
}

fn swap_chains(sheet: &mut Sheet, header: &Header, defaults: &Defaults) -> Result<Vec<SwapChain>> {
    let [frame, gpu, cpu] = [&FRAME[..], &GPU, &CPU].map(|titles| first_of(header, titles));
    let identity = ["Application", "ProcessID", "SwapChainAddress"].map(|t| header.first(t));
    let (kind, between_starts) = (header.first("FrameType"), header.first("MsBetweenAppStart"));
    // OCAT ends its first row with free text.
    sheet.allow_wide_rows();
    let mut sampler = Sampler::new(TimeColumns { frame, gpu, cpu }, defaults);
    let mut chains = Groups::<3, Frames>::new("swap chains");
    while let Some(row) = sheet.next_row()? {
        let sample = sampler.sample(&row)?;
        let is_drawn = DRAWN.iter().any(|drawn| drawn.eq_ignore_ascii_case(row.text(kind)));
        if is_drawn && sample.is_none() {
            continue;
        }
        let frames = chains.of(identity.map(|at| row.text(at))).map_err(|it| row.error(it))?;
        // Only `--track_frame_type` names the kinds. Without it, a generated frame is all zeros.
        match sample.filter(|sample| is_drawn && sample.took_work()) {
            Some(sample) => frames.add_drawn(sample, millis(&row, between_starts)?),
            None => frames.add_generated(sample),
        }
    }
    let chain = |([application, process_id, _], frames): ([String; 3], _)| SwapChain {
        application,
        process_id,
        frames,
    };
    Ok(chains.all.into_iter().map(chain).collect())
}

fn list(names: &BTreeSet<String>) -> String {
    names.iter().map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ")
}
