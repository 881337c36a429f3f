//! MangoHud's log, in which a row is a frame or, with a `log_interval`, one frame of many.

use super::{Capture, Defaults, Ruler, Run, Sampler, TimeColumns};
use anyhow::Result;
use retake_shell::sheet::{Header, Sheet};
use std::path::Path;

/// `fps` times `frametime` is about a thousand, or a million in the versions that wrote
/// microseconds.
const LEAST_PRODUCT_IN_MICROS: f64 = 100_000.0;
/// Rows that are this many frame times apart are not every frame.
const SPARSE: f64 = 1.5;

pub fn is_header(header: &Header) -> bool {
    header.has("fps") && header.has("frametime")
}

pub fn read(mut sheet: Sheet, header: &Header, _: &Path, defaults: &Defaults) -> Result<Capture> {
    let (fps, elapsed) = (header.first("fps"), header.first("elapsed"));
    let times = TimeColumns { frame: header.first("frametime"), gpu: None, cpu: None };
    let mut sampler = Sampler::new(times, defaults);
    let mut run = Run::new(defaults, Ruler::Seconds, Vec::new());
    let (mut start_nanos, mut rows_in_micros) = (None, 0);
    while let Some(row) = sheet.next_row()? {
        let Some(mut sample) = sampler.drawn(&row)? else { continue };
        let product = row.parse::<f64>(fps).ok().flatten().zip(sample.frame_ms);
        let is_micros = |(fps, time)| fps * f64::from(time) > LEAST_PRODUCT_IN_MICROS;
        rows_in_micros += usize::from(product.is_some_and(is_micros));
        sample.position = match row.number(elapsed)? {
            Some(nanos) => ((nanos - *start_nanos.get_or_insert(nanos)) / 1e9) as f32,
            None => run.samples.last().map_or(0.0, |last| last.position),
        };
        run.samples.push(sample);
    }
    if rows_in_micros * 2 > run.samples.len() {
        run.samples
            .iter_mut()
            .for_each(|sample| sample.frame_ms = sample.frame_ms.map(|t| t / 1e3));
    }
    if start_nanos.is_none() {
        run.measure_by_time(defaults.period_ms);
    }

    let timed_ms: f64 = run.samples.iter().filter_map(|s| s.frame_ms).map(f64::from).sum();
    let span_ms = run.samples.last().map_or(0.0, |last| f64::from(last.position) * 1e3);
    let mut capture = Capture::new(&sheet, "MangoHud", vec![run]);
    capture.note_undrawn(sampler.undrawn);
    if span_ms > timed_ms * SPARSE {
        let note = "a row is an interval, not a frame, so slow frames may be missing: log with \
                    log_interval=0";
        capture.notes.push(note.to_owned());
    }
    Ok(capture)
}
