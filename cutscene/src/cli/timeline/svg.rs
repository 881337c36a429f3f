//! The timeline as a picture: a ruler, and a lane for each element.

use super::lanes::{Lane, lanes};
use super::{describe, details, summary};
use crate::ActiveStep;
use crate::cli::staged_scene::{StagedScene, clock};
use crate::step::Kind;
use crate::tween::Interval;
use retake_shell::{Output, svg_text};
use std::io::{Result, Write};
use std::time::Duration;

const NAMES_WIDTH: f64 = 170.0;
const RIGHT_MARGIN: f64 = 70.0;
const RULER_BOTTOM: f64 = 62.0;
const ROW_HEIGHT: f64 = 20.0;
const LANE_PADDING: f64 = 4.0;
/// About what a letter of the labels takes.
const LETTER_WIDTH: f64 = 6.4;
const PIXELS_A_SECOND: f64 = 40.0;
const LEAST_TICK_GAP: f64 = 50.0;

const STYLE: &str = "text{font:11px sans-serif;fill:#c9cedb}.title{font-size:14px;fill:#fff}\
    .on{fill:#12141b}.tick{text-anchor:middle}";

/// Where times lie across the picture.
struct Ruler {
    seconds: f64,
    width: f64,
}

impl Ruler {
    fn x(&self, time: Duration) -> f64 {
        NAMES_WIDTH + time.as_secs_f64() / self.seconds * self.width
    }

    /// The left edge and the width of a bar.
    fn bar(&self, during: Interval) -> (f64, f64) {
        (self.x(during.start), (self.x(during.end) - self.x(during.start)).max(1.0))
    }

    /// Times that are round and far enough apart.
    fn ticks(&self) -> impl Iterator<Item = Duration> {
        let least = self.seconds / self.width * LEAST_TICK_GAP;
        let gaps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        let gap = gaps.map(Duration::from_millis).find(|gap| gap.as_secs_f64() >= least);
        let times = (0..).map_while(move |count| Some(gap? * count));
        times.take_while(|time| time.as_secs_f64() <= self.seconds)
    }
}

pub fn write(staged: &StagedScene, output: &mut Output) -> Result<()> {
    let lanes = lanes(staged);
    let seconds = staged.length().as_secs_f64().max(0.1);
    let ruler =
        Ruler { seconds, width: (seconds * PIXELS_A_SECOND).clamp(1100.0, 12_000.0).round() };
    let width = NAMES_WIDTH + ruler.width + RIGHT_MARGIN;
    let height = RULER_BOTTOM + lanes.iter().map(lane_height).sum::<f64>() + LANE_PADDING;
    let title = svg_text(&format!("{}: {}", staged.scene.source().name, summary(staged)));
    writeln!(
        output,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<style>{STYLE}</style>
<rect width="{width}" height="{height}" fill="#181b24"/>
<text class="title" x="12" y="24">{title}</text>"##
    )?;
    for time in ruler.ticks() {
        let (x, seconds, y) = (ruler.x(time), time.as_secs_f64(), RULER_BOTTOM - 12.0);
        writeln!(output, r##"<path d="M{x:.1} {}V{height}" stroke="#2d3242"/>"##, y + 5.0)?;
        writeln!(output, r#"<text class="tick" x="{x:.1}" y="{y}">{seconds} s</text>"#)?;
    }
    let line_of = staged.scene.source().line_finder();
    let mut top = RULER_BOTTOM;
    for (index, lane) in lanes.iter().enumerate() {
        writeln!(output, r#"<g class="lane" transform="translate(0 {top})">"#)?;
        write_backdrop(lane, index % 2 == 0, &ruler, output)?;
        // Instants go last, to lie over the bars.
        let (instants, bars): (Vec<_>, Vec<_>) =
            lane.steps.iter().partition(|(step, _)| step.end() == Some(step.start()));
        for (step, row) in bars.into_iter().chain(instants) {
            let line = line_of(step.step().span.start);
            write_step(step, row, line, height - top, &ruler, output)?;
        }
        writeln!(output, "</g>")?;
        top += lane_height(lane);
    }
    writeln!(output, "</svg>")
}

fn lane_height(lane: &Lane) -> f64 {
    lane.rows as f64 * ROW_HEIGHT + 2.0 * LANE_PADDING
}

/// A lane's stripe, its name, and the times when its element is active.
fn write_backdrop(lane: &Lane, striped: bool, ruler: &Ruler, output: &mut Output) -> Result<()> {
    let height = lane_height(lane);
    if striped {
        writeln!(output, r##"<rect width="100%" height="{height}" fill="#fff" opacity=".03"/>"##)?;
    }
    let name = fit(&lane.name, NAMES_WIDTH - 16.0);
    writeln!(output, r#"<text x="12" y="{}">{name}</text>"#, height / 2.0 + 4.0)?;
    lane.active.iter().filter(|during| during.start < during.end).try_for_each(|&during| {
        let (x, width) = ruler.bar(during);
        writeln!(
            output,
            r##"<rect class="active" x="{x:.1}" y="2" width="{width:.1}" height="{}" rx="3" fill="#8fa8ff" opacity=".16"/>"##,
            height - 4.0
        )
    })
}

fn write_step(
    step: &ActiveStep,
    row: usize,
    line: usize,
    room_below: f64,
    ruler: &Ruler,
    output: &mut Output,
) -> Result<()> {
    let (during, top) = (step.interval(), LANE_PADDING + row as f64 * ROW_HEIGHT);
    let ((x, width), baseline) = (ruler.bar(during), top + 14.0);
    let (what, start, end) = (svg_text(&describe(step)), clock(during.start), clock(during.end));
    let color = color(step.step().kind);
    write!(output, r#"<g class="step"><title>{what}: {start} to {end}, line {line}</title>"#)?;
    if let Some(name) = step.marker() {
        let (flag, name) = (format!("M{x:.1} {room_below}V{top}l8 5-8 5"), svg_text(name));
        write!(output, r#"<path d="{flag}" fill="none" stroke="{color}" opacity=".7"/>"#)?;
        write!(output, r#"<text x="{:.1}" y="{baseline}">{name}</text>"#, x + 11.0)?;
    } else if during.start == during.end {
        let diamond = format!("M{x:.1} {}l5 6-5 6-5-6z", top + 4.0);
        write!(output, r##"<path d="{diamond}" fill="{color}" stroke="#181b24"/>"##)?;
    } else {
        let (y, height) = (top + 1.0, ROW_HEIGHT - 2.0);
        write!(
            output,
            r##"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" rx="3" fill="{color}" stroke="#181b24" stroke-width=".5"/>"##
        )?;
        if width > 5.0 * LETTER_WIDTH {
            let label = fit(&format!("{}{}", step.kind(), details(step.step())), width - 12.0);
            write!(output, r#"<text class="on" x="{:.1}" y="{baseline}">{label}</text>"#, x + 7.0)?;
        }
    }
    writeln!(output, "</g>")
}

fn color(kind: Kind) -> &'static str {
    match kind {
        Kind::Wait => "#8a92a8",
        Kind::Move | Kind::MoveTo => "#6cb6ff",
        Kind::Activate | Kind::ActivateAt => "#6fdd8b",
        Kind::Deactivate => "#ff7b72",
        Kind::Fade => "#c9a2ff",
        Kind::Zoom | Kind::Turn => "#5fd7d0",
        Kind::Text => "#f4e6b8",
        Kind::Marker => "#ffc94d",
        Kind::Own => "#ffa066",
    }
}

/// As much of a label as fits a width, escaped.
fn fit(label: &str, width: f64) -> String {
    let room = (width / LETTER_WIDTH) as usize;
    if label.chars().count() <= room {
        return svg_text(label);
    }
    svg_text(&label.chars().take(room.saturating_sub(1)).chain(['…']).collect::<String>())
}
