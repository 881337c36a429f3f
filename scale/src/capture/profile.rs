//! Our own profile: `track,piece,percent,cpu_ms,gpu_ms`, where `distance` may stand for `piece`,
//! and `scenario`, `frame_ms` and `seconds` may be added.

use super::groups::Groups;
use super::{Capture, Defaults, Ruler, Run, Sample, Sampler, TimeColumns, first_of};
use crate::table::{MAX_PERCENT, MAX_PIECES, composed, name, whole};
use anyhow::{Result, ensure};
use retake_shell::sheet::{Column, Header, Row, Sheet};
use std::collections::HashMap;
use std::path::Path;

const TIMES: [&str; 3] = ["gpu_ms", "frame_ms", "cpu_ms"];

pub fn is_header(header: &Header) -> bool {
    first_of(header, &TIMES).is_some()
}

pub fn read(mut sheet: Sheet, header: &Header, _: &Path, defaults: &Defaults) -> Result<Capture> {
    let is_table = header.has("status") && header.has("fallback_percent");
    ensure!(!is_table, "{} is a baked table, not a profile: `scale report` shows it", sheet.name());
    let times = TimeColumns {
        frame: header.column("frame_ms")?,
        gpu: header.column("gpu_ms")?,
        cpu: header.column("cpu_ms")?,
    };
    let (track, scenario) = (header.column("track")?, header.column("scenario")?);
    let percent = header.column("percent")?;
    let position = match (header.column("distance")?, header.column("piece")?) {
        (Some(distance), _) => Some((Ruler::Metres, distance)),
        (None, piece) => piece.map(|piece| (Ruler::Pieces, piece)),
    };
    let seconds = header.column("seconds")?;
    let any_time = first_of(header, &TIMES).expect("the header was accepted");

    let mut sampler = Sampler::new(times, defaults);
    let [mut placed, mut timed] = [(); 2].map(|()| Groups::<2, Vec<Sample>>::new("tracks"));
    let mut lacks_percent = false;
    while let Some(row) = sheet.next_row()? {
        // Profiles that were joined end to end repeat their header.
        if row.text(any_time) == header.titles()[any_time.0] {
            continue;
        }
        let Some(mut sample) = sampler.drawn(&row)? else { continue };
        // A replay always knows the time, and leaves empty what the game does not tell it.
        let told = |column: &Column| seconds.is_none() || !row.text(*column).is_empty();
        match percent.filter(told) {
            Some(column) => sample.percent = percent_in(&row, column)?,
            None => lacks_percent = true,
        }
        let position = position.filter(|(_, column)| told(column));
        if let Some((ruler, column)) = position.or(seconds.map(|it| (Ruler::Seconds, it))) {
            sample.position = position_in(&row, ruler, column)?;
        }
        let track = match (track.filter(told), name(&row, track)?) {
            (Some(column), "") => return Err(row.error_in(column, "it is empty")),
            (Some(_), track) => track,
            (None, _) => &defaults.track,
        };
        let scenario = Some(name(&row, scenario)?).filter(|scenario| !scenario.is_empty());
        let key = [track, scenario.unwrap_or(&defaults.scenario)];
        let runs = if position.is_some() { &mut placed } else { &mut timed };
        runs.of(key).map_err(|cause| row.error(cause))?.push(sample);
    }

    let mut capture = Capture::new(&sheet, "profile", Vec::new());
    capture.note_undrawn(sampler.undrawn);
    if let Some((ruler, _)) = position.filter(|_| !placed.all.is_empty()) {
        capture.runs = runs(placed, ruler);
        let unplaced: usize = timed.all.iter().map(|(_, samples)| samples.len()).sum();
        if unplaced > 0 {
            capture.notes.push(format!("frames left out, as they have no position: {unplaced}"));
        }
    } else {
        capture.runs = runs(timed, Ruler::Seconds);
        for run in &mut capture.runs {
            match seconds {
                Some(_) => count_from_the_first(&mut run.samples),
                None => run.measure_by_time(defaults.period_ms),
            }
        }
    }
    // A game that draws without a GPU does all of its frame on the CPU.
    if seconds.is_some() && capture.samples().all(|sample| sample.drawing_ms().is_none()) {
        let samples = capture.runs.iter_mut().flat_map(|run| &mut run.samples);
        samples.for_each(|sample| sample.frame_ms = sample.cpu_ms);
    }
    if lacks_percent {
        let what = if percent.is_some() { "percentage" } else { "column percent" };
        let assumed = defaults.percent;
        capture.notes.push(format!("there is no {what}, so it is taken to be {assumed}"));
    }
    Ok(capture)
}

/// A track is one run, whichever Unicode forms its name has.
fn runs(groups: Groups<2, Vec<Sample>>, ruler: Ruler) -> Vec<Run> {
    let (mut runs, mut places) = (Vec::<Run>::new(), HashMap::new());
    for ([track, scenario], samples) in groups.all {
        let place = *places.entry([composed(&track), composed(&scenario)]).or_insert(runs.len());
        match runs.get_mut(place) {
            Some(run) => run.samples.extend(samples),
            None => runs.push(Run { track, scenario, ruler, samples }),
        }
    }
    runs
}

/// A profile of a part of a take starts where that part does.
fn count_from_the_first(samples: &mut [Sample]) {
    let start = samples.iter().map(|sample| sample.position).fold(f32::INFINITY, f32::min);
    samples.iter_mut().for_each(|sample| sample.position -= start);
}

fn percent_in(row: &Row, column: Column) -> Result<f32> {
    let percent = row.percentage(column)?.filter(|n| (1.0..=f64::from(MAX_PERCENT)).contains(n));
    percent.map(|percent| percent as f32).ok_or_else(|| {
        let cell = row.text(column);
        row.error_in(column, format_args!("{cell:?} is not a percentage from 1 to {MAX_PERCENT}"))
    })
}

fn position_in(row: &Row, ruler: Ruler, column: Column) -> Result<f32> {
    let position = match ruler {
        Ruler::Pieces => whole(row, column, MAX_PIECES as u64 - 1)?.map(|piece| piece as f32),
        _ => row.number(column)?.map(|metres| metres as f32),
    };
    position.ok_or_else(|| row.error_in(column, "it is empty"))
}
