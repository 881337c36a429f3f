//! A capture in a few figures.

use crate::capture::{Capture, Ruler, Run, Sample};
use crate::columns::write_columns;
use crate::statistic::Statistic;
use crate::table::label;
use crate::write::rounded;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

type Time = fn(&Sample) -> Option<f32>;

const TIMES: [(&str, Time); 3] =
    [("frame_ms", |s| s.frame_ms), ("gpu_ms", |s| s.gpu_ms), ("cpu_ms", |s| s.cpu_ms)];

const STATISTICS: [(&str, Statistic); 5] = [
    ("mean", Statistic::Mean),
    ("median", Statistic::MEDIAN),
    ("p95", Statistic::Percentile(95.0)),
    ("p99", Statistic::Percentile(99.0)),
    ("max", Statistic::MAX),
];

pub fn write_text(capture: &Capture, out: &mut impl Write) -> io::Result<()> {
    let process = capture.process.as_ref().map(|name| format!(" of {}", name.escape_debug()));
    let (frames, process) = (capture.samples().count(), process.unwrap_or_default());
    writeln!(out, "{}: {frames} frames{process}\n", capture.format)?;

    let times = TIMES.iter().filter_map(|&(name, time)| {
        let [mean, median, p95, p99, max] = figures(capture, time)?.map(|ms| format!("{ms:.3}"));
        Some([name.to_owned(), mean, median, p95, p99, max])
    });
    let [mean, median, p95, p99, max] = STATISTICS.map(|(name, _)| name);
    write_columns(out, ["", mean, median, p95, p99, max], times)?;

    writeln!(out)?;
    let runs = capture.runs.iter().map(|run| {
        let extent = match (run.ruler, extent(run)) {
            (Ruler::Pieces, pieces) => format!("{pieces} pieces"),
            (Ruler::Metres, metres) => format!("{metres:.0} m"),
            (Ruler::Seconds, seconds) => format!("{seconds:.1} s, no position"),
        };
        [label(&run.track, &run.scenario), run.samples.len().to_string(), extent]
    });
    write_columns(out, ["track", "frames", "length"], runs)
}

pub fn to_json(capture: &Capture) -> Value {
    let track = |run: &Run| {
        let unit = if run.ruler == Ruler::Pieces { "pieces" } else { run.unit().symbol() };
        json!({
            "track": run.track,
            "scenario": run.scenario,
            "frames": run.samples.len(),
            "length": rounded(extent(run)),
            "unit": unit,
        })
    };
    let mut summary = json!({
        "format": capture.format,
        "process": capture.process,
        "frames": capture.samples().count(),
        "tracks": capture.runs.iter().map(track).collect::<Vec<_>>(),
    });
    for (name, time) in TIMES {
        let named = |((name, _), ms): (&(&str, _), f64)| (name.to_string(), json!(rounded(ms)));
        let by_name = |all: [f64; 5]| STATISTICS.iter().zip(all).map(named).collect::<Map<_, _>>();
        summary[name] = json!(figures(capture, time).map(by_name));
    }
    summary
}

/// The statistics of a time, if the capture has it.
fn figures(capture: &Capture, time: Time) -> Option<[f64; 5]> {
    let figures = STATISTICS
        .iter()
        .map(|(_, figure)| figure.precisely_of(capture.samples().filter_map(time)));
    figures.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn extent(run: &Run) -> f32 {
    let farthest = run.samples.iter().map(|sample| sample.position).fold(0.0, f32::max);
    if run.ruler == Ruler::Pieces { farthest + 1.0 } else { farthest }
}
