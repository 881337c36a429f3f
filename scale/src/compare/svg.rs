//! Both profiles as lines over the take's frames, with a chart for each clock.

use super::{Clock, Comparison, Verdict};
use crate::statistic::Statistic;
use retake_shell::svg_text;
use std::io::{self, Write};

const LEFT: f64 = 70.0;
const WIDTH: f64 = 900.0;
const TOP: f64 = 64.0;
const HEIGHT: f64 = 220.0;
/// From the top of one chart to that of the next.
const PITCH: f64 = HEIGHT + 56.0;
/// The old build's and the new one's.
const INKS: [&str; 2] = ["#777777", "#1456f0"];
/// A chart reaches this far above nearly all frames. One that loads the game would flatten the rest.
const HEADROOM: f32 = 1.25;

pub fn write(comparison: &Comparison, out: &mut impl Write) -> io::Result<()> {
    let (width, height) = (LEFT + WIDTH + 30.0, TOP + PITCH * comparison.clocks.len() as f64);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(out, "<title>{}</title>", svg_text(&comparison.summary()))?;
    writeln!(out, r##"<rect width="{width}" height="{height}" fill="#ffffff"/>"##)?;
    for (nth, (age, ink)) in ["old", "new"].iter().zip(INKS).enumerate() {
        let (y, name) = (20 + 16 * nth, svg_text(&comparison.names[nth]));
        writeln!(out, r#"<text x="{LEFT}" y="{y}" fill="{ink}">{age}: {name}</text>"#)?;
    }
    for (nth, verdict) in
        [Verdict::Slower, Verdict::Faster, Verdict::Unclear].into_iter().enumerate()
    {
        let x = LEFT + WIDTH - 240.0 + 80.0 * nth as f64;
        writeln!(
            out,
            r#"<rect x="{x}" y="25" width="14" height="14" fill="{}"/>"#,
            shade(verdict)
        )?;
        text(out, [x + 18.0, 36.0], "start", verdict.keyword())?;
    }
    for (nth, clock) in comparison.clocks.iter().enumerate() {
        writeln!(out, r#"<g transform="translate({LEFT} {})">"#, TOP + PITCH * nth as f64)?;
        chart(out, comparison, clock)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn chart(out: &mut impl Write, comparison: &Comparison, clock: &Clock) -> io::Result<()> {
    let frames = &comparison.frames;
    let (first, end) = (frames[0] as f64, (frames[frames.len() - 1] + 1) as f64);
    let x = |frame: f64| (frame - first) / (end - first) * WIDTH;
    let stretches = || comparison.stretches.iter().filter(|it| it.clock == clock.name);
    let usual = clock.ms.iter().filter_map(|ms| Statistic::Percentile(99.0).of(ms.iter().copied()));
    let slower = stretches().filter(|it| it.verdict == Verdict::Slower).map(|it| it.new_ms);
    let top_ms = f64::from(usual.chain(slower).fold(0.001, f32::max) * HEADROOM);
    let y = |ms: f64| HEIGHT * (1.0 - (ms / top_ms).min(1.0));

    for stretch in stretches() {
        let span = comparison.frames_of(stretch);
        let (left, right) = (x(span.start as f64), x(span.end as f64));
        let (width, fill) = ((right - left).max(2.0), shade(stretch.verdict));
        let tip = format!("{:+.0}%: {}", stretch.change_percent(), comparison.options_for(stretch));
        writeln!(
            out,
            r#"<rect x="{left:.1}" width="{width:.1}" height="{HEIGHT}" fill="{fill}"><title>{tip}</title></rect>"#
        )?;
    }
    for (ms, label) in ticks(0.0, top_ms, 5.0) {
        writeln!(out, r##"<path d="M0 {:.1}h{WIDTH}" stroke="#dddddd"/>"##, y(ms))?;
        text(out, [-6.0, y(ms) + 4.0], "end", &label)?;
    }
    for (frame, label) in ticks(first, end, 10.0).filter(|(frame, _)| frame.fract() == 0.0) {
        text(out, [x(frame), HEIGHT + 16.0], "middle", &label)?;
    }
    text(out, [0.0, -6.0], "start", &format!("{}_ms", clock.name))?;
    text(out, [WIDTH, HEIGHT + 32.0], "end", "frame")?;

    // However long the take, a line has at most a point for each pixel.
    let together = frames.len().div_ceil(WIDTH as usize);
    for (ms, ink) in clock.ms.iter().zip(INKS) {
        write!(out, r#"<polyline fill="none" stroke="{ink}" points=""#)?;
        for (frames, ms) in frames.chunks(together).zip(ms.chunks(together)) {
            let mean = Statistic::Mean.precisely_of(ms.iter().copied()).unwrap_or_default();
            write!(out, "{:.1},{:.1} ", x(frames[0] as f64 + 0.5), y(mean))?;
        }
        writeln!(out, r#""/>"#)?;
    }
    Ok(())
}

/// At most about so many round numbers from one number to another, each with its label.
fn ticks(from: f64, to: f64, most: f64) -> impl Iterator<Item = (f64, String)> {
    let least = (to - from) / most;
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&it| it >= least);
    let step = step.unwrap_or(10.0 * power);
    let digits = -step.log10().floor() as usize;
    let multiples = (from / step).ceil() as u64..=(to / step) as u64;
    multiples.map(move |it| it as f64 * step).map(move |it| (it, format!("{it:.digits$}")))
}

fn shade(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Slower => "#ffc9c2",
        Verdict::Faster => "#c5efcb",
        Verdict::Unclear | Verdict::Same => "#f3edcf",
    }
}

fn text(out: &mut impl Write, [x, y]: [f64; 2], anchor: &str, text: &str) -> io::Result<()> {
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
}
