//! Our own profile: `track,piece,percent,cpu_ms,gpu_ms`, where `distance` may stand for `piece`,
//! and `scenario` and `frame_ms` may be added.

use super::groups::Groups;
use super::{Capture, Defaults, Ruler, Run, Sampler, TimeColumns, first_of};
use crate::table::{MAX_PERCENT, MAX_PIECES, name, whole};
use anyhow::{Result, ensure};
use retake_shell::sheet::{Column, Header, Row, Sheet};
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
    let any_time = first_of(header, &TIMES).expect("the header was accepted");

    let mut sampler = Sampler::new(times, defaults);
    let mut runs = Groups::new("tracks");
    while let Some(row) = sheet.next_row()? {
        // Profiles that were joined end to end repeat their header.
        if row.text(any_time) == header.titles()[any_time.0] {
            continue;
        }
        let Some(mut sample) = sampler.sample(&row)? else { continue };
        if let Some(column) = percent {
            sample.percent = percent_in(&row, column)?;
        }
        if let Some((ruler, column)) = position {
            sample.position = position_in(&row, ruler, column)?;
        }
        let track = match (track, name(&row, track)?) {
            (Some(column), "") => return Err(row.error_in(column, "it is empty")),
            (Some(_), track) => track,
            (None, _) => &defaults.track,
        };
        let scenario = Some(name(&row, scenario)?).filter(|scenario| !scenario.is_empty());
        let key = [track, scenario.unwrap_or(&defaults.scenario)];
        runs.add(key, sample).map_err(|cause| row.error(cause))?;
    }

    let ruler = position.map_or(Ruler::Seconds, |(ruler, _)| ruler);
    let run =
        |([track, scenario], samples): ([String; 2], _)| Run { track, scenario, ruler, samples };
    let mut capture = Capture::new(&sheet, "profile", runs.all.into_iter().map(run).collect());
    if position.is_none() {
        capture.runs.iter_mut().for_each(|run| run.measure_by_time(defaults.period_ms));
    }
    if percent.is_none() {
        let assumed = defaults.percent;
        capture.notes.push(format!("there is no column percent, so it is taken to be {assumed}"));
    }
    Ok(capture)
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
