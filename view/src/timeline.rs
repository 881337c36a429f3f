//! What the timeline shows before the game has run.

use anyhow::{Context, Result};
use retake_format::script::{held_name, pad_axis_name};
use retake_format::{Event, Frame, Name};
use retake_shell::{TakeFile, input_name};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

/// A take may come from a stranger, so each list has an end.
const MOST_LANES: usize = 128;
const MOST_SPANS: usize = 1 << 15;
const MOST_MARKERS: usize = 10_000;
const LONGEST_NAME: usize = 80;
/// A stick counts as held beyond a quarter of its way.
const DEAD_ZONE: u16 = 1 << 13;
/// Motion with gaps of no more frames than this is one span.
const MOTION_GAP: u64 = 8;

/// `Take` in `page/types.d.ts`.
#[derive(Default, Serialize)]
pub struct Timeline {
    name: String,
    game: Name,
    frames: u64,
    fps: f64,
    markers: Vec<Flag>,
    /// Where the game crashed, and where the file stops being good.
    faults: Vec<Flag>,
    lanes: Vec<Lane>,
}

/// Words at a frame.
#[derive(Clone, Serialize)]
pub struct Flag {
    pub frame: u64,
    pub text: String,
}

/// When one key, button or stick was in use.
#[derive(Default, Serialize)]
struct Lane {
    name: String,
    /// The first frame of each span, and the one after its last.
    spans: Vec<[u64; 2]>,
    #[serde(skip)]
    is_held: bool,
    /// Spans that are fewer frames apart than this are joined.
    #[serde(skip)]
    grain: u64,
}

/// What an event does to its lane.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Held(bool),
    Moved,
}

/// Opens a take, and reads it once for both.
pub fn read(path: &Path) -> Result<(TakeFile, Timeline)> {
    let (mut timeline, mut lanes) = (Timeline::default(), BTreeMap::<String, Lane>::new());
    let file = File::open(path).with_context(|| input_name(path))?;
    let take = TakeFile::scan(path, file, |Frame(frame), event| {
        if let Event::Marker(marker) = event
            && timeline.markers.len() < MOST_MARKERS
        {
            timeline.markers.push(Flag { frame, text: shortened(&marker.name) });
        }
        if let Some((name, change)) = lane_of(event)
            && (lanes.len() < MOST_LANES || lanes.contains_key(&name))
        {
            lanes.entry(name).or_default().add(frame, change);
        }
    })?;

    let (header, frames) = (take.header(), take.frames().0);
    for (name, mut lane) in lanes {
        lane.add(frames, Change::Held(false));
        timeline.lanes.extend((!lane.spans.is_empty()).then_some(Lane { name, ..lane }));
    }
    timeline.lanes.sort_by_key(|lane| Reverse(lane.spans.len()));
    let frame = frames.saturating_sub(1);
    let exit = take.ending().map(|ending| ending.exit).filter(|exit| exit.is_failure());
    let faults = exit.map(|exit| format!("the game {exit} at frame {frame}")).into_iter();
    let faults = faults.chain(take.flaw()).map(|text| Flag { frame, text }).collect();
    let (name, game) = (take.name().to_owned(), shortened(&header.game.name).into());
    let timeline = Timeline { name, game, frames, fps: header.rate.fps(), faults, ..timeline };
    Ok((take, timeline))
}

fn shortened(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}

fn lane_of(event: &Event) -> Option<(String, Change)> {
    let (name, change) = match event {
        Event::MouseMove(_) => ("mouse".into(), Change::Moved),
        Event::Wheel(_) => ("wheel".into(), Change::Moved),
        Event::Text(_) => ("text".into(), Change::Moved),
        Event::Axis(axis) => (axis.name.to_string(), Change::Held(axis.value != 0)),
        Event::PadAxis(axis) => {
            (pad_axis_name(axis.axis), Change::Held(axis.value.unsigned_abs() > DEAD_ZONE))
        }
        _ => (held_name(event)?, Change::Held(event.release().is_some())),
    };
    let pad = match event {
        Event::PadButton(press) => press.pad,
        Event::PadAxis(axis) => axis.pad,
        _ => 0,
    };
    Some((if pad > 0 { format!("{name} ({pad})") } else { shortened(&name) }, change))
}

impl Lane {
    fn add(&mut self, frame: u64, change: Change) {
        let was_held = std::mem::replace(&mut self.is_held, change == Change::Held(true));
        let grain = self.grain.max(if change == Change::Moved { MOTION_GAP } else { 0 });
        match self.spans.last_mut() {
            // A press and its release in one frame still show.
            Some([_, end]) if was_held => *end = frame.max(*end),
            _ if change == Change::Held(false) => {}
            Some([_, end]) if frame < *end + grain => *end = frame + 1,
            _ => self.spans.push([frame, frame + 1]),
        }
        while self.spans.len() > MOST_SPANS {
            self.grain = (2 * self.grain).max(1);
            self.spans.dedup_by(|next, last| {
                let is_near = next[0] < last[1] + self.grain;
                last[1] = if is_near { next[1] } else { last[1] };
                is_near
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(changes: impl IntoIterator<Item = (u64, Change)>) -> Vec<[u64; 2]> {
        let mut lane = Lane::default();
        changes.into_iter().for_each(|(frame, change)| lane.add(frame, change));
        lane.spans
    }

    #[test]
    fn presses_stay_apart_and_motion_joins_up() {
        let held = [(1, false), (2, true), (3, true), (5, false), (5, true), (5, false)];
        assert_eq!(spans(held.map(|(frame, down)| (frame, Change::Held(down)))), [[2, 5], [5, 6]]);
        assert_eq!(spans([0, 3, 30].map(|frame| (frame, Change::Moved))), [[0, 4], [30, 31]]);
    }

    #[test]
    fn a_lane_of_endless_presses_grows_coarser_and_keeps_its_pauses() {
        let frames = (0..200_000).chain(300_000..300_002);
        let spans = spans(frames.map(|frame| (frame, Change::Held(frame % 2 == 0))));
        assert_eq!(spans, [[0, 199_999], [300_000, 300_001]]);
    }
}
