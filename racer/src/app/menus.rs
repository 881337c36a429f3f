//! What the menus look like.

use super::library::{Library, describe, stem};
use crate::draw::overlay::{GOLD, Overlay, PALE, PANEL, RED, WHITE, clock_text};
use crate::race::Choices;
use glam::{Vec2, vec2};
use retake_canvas::Align::{Centre, Left, Right};
use retake_sdk::{Playback, Take};
use std::path::Path;

const ROWS: usize = 8;

/// A line of the title screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Race,
    Track,
    Laps,
    Replays,
    Quit,
}

impl Item {
    pub const ALL: [Self; 5] = [Self::Race, Self::Track, Self::Laps, Self::Replays, Self::Quit];
}

pub fn title(overlay: &mut Overlay, chosen: Item, choices: &Choices) {
    logo(overlay, vec2(80.0, 60.0));
    for (row, item) in Item::ALL.into_iter().enumerate() {
        let label = match item {
            Item::Race => "RACE".into(),
            Item::Track => format!("‹ {} ›", choices.track.title().to_uppercase()),
            Item::Laps => format!("‹ LAPS: {} ›", choices.laps),
            Item::Replays => "REPLAYS".into(),
            Item::Quit => "QUIT".into(),
        };
        let at = vec2(96.0, 300.0) + vec2(-11.0, 58.0) * row as f32;
        overlay.panel(at, vec2(370.0, 52.0), if item == chosen { RED } else { PANEL });
        overlay.text(&label, at + vec2(24.0, 37.0), Left, 30.0, WHITE);
    }
    hints(
        overlay,
        "Arrows  drive      Space  boost      C  camera      Enter  choose      E  export the last race",
    );
}

pub fn replays(overlay: &mut Overlay, takes: &[Take], chosen: usize, library: &Library) {
    overlay.tint(PANEL);
    let left = overlay.extent.x / 2.0 - 440.0;
    overlay.text("REPLAYS", vec2(left, 104.0), Left, 64.0, WHITE);
    fitted(overlay, &library.folder.display().to_string(), vec2(left, 136.0), 18.0, 880.0);
    if takes.is_empty() {
        overlay.text(
            "Every race is saved here. Go and drive one!",
            vec2(left, 220.0),
            Left,
            28.0,
            GOLD,
        );
    }
    for (index, take) in takes.iter().enumerate().skip(chosen / ROWS * ROWS).take(ROWS) {
        let at = vec2(left, 162.0 + 54.0 * (index % ROWS) as f32);
        overlay.panel(at, vec2(880.0, 48.0), if index == chosen { RED } else { PANEL });
        for (text, x) in describe(take).iter().zip([22.0, 262.0, 482.0, 700.0]) {
            fitted(overlay, text, at + vec2(x, 33.0), 23.0, 225.0);
        }
    }
    hints(overlay, "↑ ↓  choose      Enter  watch      E  export a video      Esc  back");
}

pub fn transport(overlay: &mut Overlay, playback: &Playback) {
    let (take, at) =
        (playback.take(), vec2(overlay.extent.x / 2.0 - 240.0, overlay.extent.y - 112.0));
    let seconds = |frame| take.rate().time_of(frame).as_secs_f64();
    let (now, end) = (seconds(playback.position()), seconds(take.frames()));
    let pace = if playback.is_paused() {
        "PAUSED".into()
    } else {
        format!("REPLAY  ×{}", playback.speed())
    };
    overlay.panel(at, vec2(480.0, 62.0), PANEL);
    overlay.text(&pace, at + vec2(24.0, 29.0), Left, 21.0, GOLD);
    let times = format!("{} / {}", clock_text(now), clock_text(end));
    overlay.text(&times, at + vec2(460.0, 29.0), Right, 21.0, WHITE);
    overlay.gauge(at + vec2(20.0, 41.0), vec2(438.0, 8.0), (now / end) as f32, GOLD);
    hints(
        overlay,
        "Space  pause      ← →  seek      ↑ ↓  speed      C  camera      E  export      Esc  back",
    );
}

pub fn attract(overlay: &mut Overlay) {
    hints(overlay, "REPLAY  ·  press any key");
}

pub fn export(overlay: &mut Overlay, progress: f32, video: &Path) {
    overlay.tint(PANEL);
    let at = overlay.extent / 2.0 - vec2(320.0, 0.0);
    overlay.text("EXPORTING", at - vec2(0.0, 20.0), Left, 48.0, WHITE);
    let percent = format!("{:.0}%", progress * 100.0);
    overlay.text(&percent, at + vec2(640.0, -20.0), Right, 48.0, GOLD);
    overlay.gauge(at, vec2(640.0, 26.0), progress, GOLD);
    fitted(overlay, &format!("{}.mp4", stem(video)), at + vec2(0.0, 60.0), 22.0, 640.0);
    hints(overlay, "Esc  cancel");
}

pub fn notice(overlay: &mut Overlay, text: &str) {
    if !text.is_empty() {
        let (room, top) = (overlay.extent.x - 100.0, overlay.extent.y - 88.0);
        let width = overlay.text_width(text, 21.0).min(room);
        let left = (overlay.extent.x - width) / 2.0;
        overlay.panel(vec2(left - 20.0, top), vec2(width + 40.0, 38.0), [24, 84, 190, 240]);
        fitted(overlay, text, vec2(left, top + 27.0), 21.0, room);
    }
}

fn logo(overlay: &mut Overlay, at: Vec2) {
    overlay.panel(at, vec2(480.0, 116.0), RED);
    overlay.text("RETAKE", at + vec2(234.0, 96.0), Centre, 106.0, WHITE);
    overlay.panel(at + vec2(150.0, 122.0), vec2(312.0, 66.0), PANEL);
    overlay.text("R A C E R", at + vec2(304.0, 174.0), Centre, 52.0, GOLD);
}

/// The keys, along the bottom.
fn hints(overlay: &mut Overlay, text: &str) {
    let Vec2 { x: width, y: height } = overlay.extent;
    overlay.panel(vec2(-10.0, height - 36.0), vec2(width + 20.0, 37.0), PANEL);
    overlay.text(text, vec2(width / 2.0, height - 12.0), Centre, 18.0, PALE);
}

/// A line that is made smaller if it would be wider than `room`.
fn fitted(overlay: &mut Overlay, text: &str, at: Vec2, size: f32, room: f32) {
    let size = size.min(size * room / overlay.text_width(text, size));
    overlay.text(text, at, Left, size, WHITE);
}
