//! Unreal's CSV profiler. It adds columns as it goes, and writes the full header at the end.

use super::{Capture, Defaults, Ruler, Run, Sample, Sampler, TimeColumns};
use crate::statistic::Statistic;
use anyhow::{Result, ensure};
use retake_shell::sheet::{Column, Header, Row, Sheet};
use std::path::Path;

/// Starts the last line, which is not CSV.
const METADATA: &str = "[HasHeaderRowAtEnd]";
/// What people call a row that they add in a spreadsheet. Here it would pass for a frame's event.
const SUMMARIES: [&str; 4] = ["total", "sum", "average", "mean"];
const CENTIMETRES_PER_METRE: f64 = 100.0;
/// A step is a cut of the camera, and no distance, if it is over this many metres…
const CUT_METRES: f32 = 50.0;
/// …and this many times the usual step.
const CUT_STEPS: f32 = 20.0;

#[derive(Clone, Copy, PartialEq)]
struct Columns {
    times: TimeColumns,
    camera: [Option<Column>; 3],
}

impl Columns {
    fn of(header: &Header) -> Self {
        // Not `RenderThreadTime`, which includes waiting for the GPU.
        let [frame, gpu, cpu] = ["FrameTime", "GPUTime", "GameThreadTime"].map(|t| header.first(t));
        let camera = ["View/PosX", "View/PosY", "View/PosZ"].map(|title| header.first(title));
        Self { times: TimeColumns { frame, gpu, cpu }, camera }
    }

    fn camera_in(&self, row: &Row) -> Result<Option<[f64; 3]>> {
        let [x, y, z] = self.camera.map(|column| row.number(column));
        Ok(x?.zip(y?).zip(z?).map(|((x, y), z)| [x, y, z].map(|cm| cm / CENTIMETRES_PER_METRE)))
    }
}

pub fn is_header(header: &Header) -> bool {
    // The first header may lack any column but its first.
    let starts_with_events = header.first("EVENTS") == Some(Column(0)) && header.titles().len() > 1;
    starts_with_events || header.has("GameThreadTime")
}

pub fn read(
    mut sheet: Sheet,
    header: &Header,
    path: &Path,
    defaults: &Defaults,
) -> Result<Capture> {
    let first_columns = Columns::of(header);
    let mut sampler = Sampler::new(first_columns.times, defaults);
    let (mut samples, columns) = read_steps(&mut sheet, header, first_columns, &mut sampler)?;
    if columns != first_columns {
        ensure!(
            path.is_file(),
            "{} names some of its columns only at its end: give it as a file, not through a pipe",
            sheet.name()
        );
        sheet = Sheet::open(path)?;
        sheet.header("Unreal's columns", is_header)?;
        sampler = Sampler::new(columns.times, defaults);
        samples = read_steps(&mut sheet, header, columns, &mut sampler)?.0;
    }

    let mut run = Run::new(defaults, Ruler::Metres, samples);
    let cuts = add_up_steps(&mut run.samples);
    if run.samples.last().is_none_or(|last| last.position == 0.0) {
        run.measure_by_time(defaults.period_ms);
    }
    let mut capture = Capture::new(&sheet, "Unreal", vec![run]);
    capture.note_undrawn(sampler.undrawn);
    if cuts > 0 {
        capture.notes.push(format!("jumps of the camera, not counted as distance: {cuts}"));
    }
    Ok(capture)
}

/// The frames, each with the camera's step as its position, and the columns as the end has them.
fn read_steps(
    sheet: &mut Sheet,
    header: &Header,
    columns: Columns,
    sampler: &mut Sampler,
) -> Result<(Vec<Sample>, Columns)> {
    sheet.allow_wide_rows();
    let mut samples = Vec::new();
    let mut last_camera = None;
    while let Some(row) = sheet.next_row()? {
        match row.text(Column(0)) {
            METADATA => break,
            title if title.eq_ignore_ascii_case(&header.titles()[0]) => {
                return Ok((samples, Columns::of(&row.to_header())));
            }
            label if SUMMARIES.iter().any(|word| word.eq_ignore_ascii_case(label)) => {
                return Err(row.error(format_args!("the row {label:?} is no frame: remove it")));
            }
            _ => {}
        }
        let Some(mut sample) = sampler.drawn(&row)? else { continue };
        // A frame with no view is written as zeros. A camera that is truly there is at the start.
        let has_view = |camera: &[f64; 3]| *camera != [0.0; 3] || last_camera.is_none();
        if let Some(camera) = columns.camera_in(&row)?.filter(has_view) {
            let from = last_camera.replace(camera).unwrap_or(camera);
            let squares = camera.iter().zip(from).map(|(to, from)| (to - from).powi(2));
            sample.position = squares.sum::<f64>().sqrt() as f32;
        }
        samples.push(sample);
    }
    Ok((samples, columns))
}

/// Turns steps into distances, and counts the cuts that it leaves out.
fn add_up_steps(samples: &mut [Sample]) -> usize {
    let steps = samples.iter().map(|sample| sample.position).filter(|&step| step > 0.0);
    let usual_step = Statistic::MEDIAN.of(steps).unwrap_or(0.0);
    let longest_step = CUT_METRES.max(usual_step * CUT_STEPS);
    let (mut metres, mut cuts) = (0.0, 0);
    for sample in samples {
        if sample.position > longest_step {
            cuts += 1;
        } else {
            metres += f64::from(sample.position);
        }
        sample.position = metres as f32;
    }
    cuts
}
