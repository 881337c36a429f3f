//! A hooked game's own values: its lines become the reports that an SDK game would have made.

mod state;

use retake_format::report_line::{self, Line, Position};
use retake_format::{Event, Frame, Marker, Name, NamedValue};
use retake_wire::{MAX_LINES_BYTES, Notice, NoticeKind, ProfileRow, Report};
use state::State;
use std::collections::HashSet;
use std::mem;

/// As many as a take's ending has room for, however long their lines.
const MAX_STATISTICS: usize = 250;
const MAX_TWEAKS: usize = 1000;
const MAX_MARKERS: usize = 100_000;
/// More would bury the first.
const MAX_FAULTS: usize = 10;
/// How much of a bad line is quoted.
const QUOTED_LETTERS: usize = 60;

/// What a game has reported, and been given.
#[derive(Default)]
pub struct Reported {
    /// The tweaks that it has declared, in order, with their defaults.
    pub declared: Vec<NamedValue>,
    pub has_state: bool,
    /// Whether its state is left out of the checks.
    pub is_unchecked: bool,
    check_every: u64,
    position: Option<Position>,
    given: Vec<NamedValue>,
    state: State,
    statistics: HashSet<Name>,
    markers_of_frame: HashSet<Name>,
    marker_count: usize,
    /// The start of a line whose end has not come.
    unfinished: Vec<u8>,
    faults: HashSet<String>,
    /// What has been said of those.
    pub told: Vec<String>,
}

impl Reported {
    pub fn new(check_every: u32) -> Self {
        Self { check_every: check_every.max(1).into(), ..Self::default() }
    }

    /// Takes in the tweaks among a frame's input. If there are any, gives the game's new file.
    pub fn give(&mut self, events: &[Event]) -> Option<Name> {
        let mut has_changed = false;
        for event in events {
            if let Event::Tweak(tweak) = event {
                set(&mut self.given, tweak);
                has_changed = true;
            }
        }
        has_changed.then(|| report_line::tweaks_as_json(&self.given).into())
    }

    /// Notes an event of this frame. A script that was printed from a take has the game's markers too.
    pub fn note(&mut self, event: &Event) {
        if let Event::Marker(marker) = event {
            self.markers_of_frame.insert(marker.name.clone());
        }
    }

    /// Reads what the game wrote in a frame.
    pub fn read(&mut self, frame: Frame, bytes: &[u8]) -> Vec<Report> {
        if bytes.len() > MAX_LINES_BYTES {
            self.unfinished.clear();
            let cause = format!("they are over the limit of {} MiB a frame", MAX_LINES_BYTES >> 20);
            return Vec::from_iter(self.fault(frame, "the game's lines are", &cause));
        }
        let bytes = [&mem::take(&mut self.unfinished), bytes].concat();
        let mut lines = bytes.split(|&byte| byte == b'\n');
        let last = lines.next_back().unwrap_or_default();
        self.unfinished = last[..last.len().min(report_line::MAX_BYTES + 1)].to_vec();
        let read = |line| {
            let said = Line::parse(line).and_then(|it| it.map_or(Ok(None), |it| self.obey(it)));
            said.unwrap_or_else(|cause| self.bad_line(frame, line, &cause))
        };
        lines.filter_map(read).collect()
    }

    /// Reads what the game left behind when it went.
    pub fn finish(&mut self, frame: Frame, bytes: &[u8]) -> Vec<Report> {
        let mut reports = self.read(frame, bytes);
        let line = mem::take(&mut self.unfinished);
        if !line.is_empty() {
            reports.extend(self.bad_line(frame, &line, "it does not end with a newline"));
        }
        reports
    }

    /// The state that holds after a frame.
    pub fn end_frame(&mut self, frame: Frame) -> Vec<Event> {
        self.markers_of_frame.clear();
        self.state.end_frame(frame.next().0.is_multiple_of(self.check_every))
    }

    /// Gives a row of the profile the place that the game last reported, if it has any.
    pub fn locate(&self, row: ProfileRow) -> ProfileRow {
        match self.position.clone() {
            Some(Position { track, distance }) => ProfileRow { track, distance, ..row },
            None => row,
        }
    }

    /// Whether it has reported any state or statistic.
    pub fn has_values(&self) -> bool {
        self.has_state || !self.statistics.is_empty()
    }

    fn obey(&mut self, line: Line) -> Result<Option<Report>, String> {
        self.has_state |= matches!(line, Line::State(_));
        match line {
            Line::State(_) if self.is_unchecked => {}
            Line::State(value) => self.state.set(value)?,
            Line::Statistic(value) => {
                if !self.statistics.contains(&value.name) {
                    has_room(self.statistics.len(), MAX_STATISTICS, "statistics")?;
                    self.statistics.insert(value.name.clone());
                }
                return Ok(Some(Report::Statistic(value)));
            }
            Line::Marker(name) if self.markers_of_frame.contains(&name) => {}
            Line::Marker(name) => {
                has_room(self.marker_count, MAX_MARKERS, "markers")?;
                self.marker_count += 1;
                self.markers_of_frame.insert(name.clone());
                return Ok(Some(Report::Event(Event::Marker(Marker { name }))));
            }
            Line::Position(position) => self.position = Some(position),
            Line::Tweak(tweak) => self.declare(tweak)?,
        }
        Ok(None)
    }

    fn declare(&mut self, tweak: NamedValue) -> Result<(), String> {
        match self.declared.iter().find(|it| it.name == tweak.name) {
            Some(first) if *first == tweak => Ok(()),
            Some(first) => Err(format!("`{}` has the default {} already", first.name, first.value)),
            None => {
                has_room(self.declared.len(), MAX_TWEAKS, "tweaks")?;
                self.declared.push(tweak);
                Ok(())
            }
        }
    }

    fn bad_line(&mut self, frame: Frame, line: &[u8], cause: &str) -> Option<Report> {
        if self.faults.len() > MAX_FAULTS {
            return None;
        }
        let start = String::from_iter(String::from_utf8_lossy(line).chars().take(QUOTED_LETTERS));
        self.fault(frame, &format!("the game's line {start:?} is"), cause)
    }

    /// A fault that comes in every frame is told once.
    fn fault(&mut self, frame: Frame, what_is: &str, cause: &str) -> Option<Report> {
        let fault = format!("{what_is} left out: {cause}");
        if self.faults.len() > MAX_FAULTS || !self.faults.insert(fault.clone()) {
            return None;
        }
        let text = if self.faults.len() > MAX_FAULTS {
            format!("frame {frame}: more of the game's lines are left out, and are not shown")
        } else {
            format!("frame {frame}: {fault}")
        };
        self.told.push(text.clone());
        Some(Report::Notice(Notice { kind: NoticeKind::Other, text: text.into() }))
    }
}

/// The file of a game that starts with these tweaks, of which the last of each name counts.
pub fn first_file(tweaks: &[NamedValue]) -> String {
    let mut given = Vec::new();
    tweaks.iter().for_each(|tweak| set(&mut given, tweak));
    report_line::tweaks_as_json(&given)
}

/// A take may set more tweaks than a game can declare.
fn set(given: &mut Vec<NamedValue>, tweak: &NamedValue) {
    let has_room = given.len() < MAX_TWEAKS;
    match given.iter_mut().find(|it| it.name == tweak.name) {
        Some(old) => old.clone_from(tweak),
        None => given.extend(has_room.then(|| tweak.clone())),
    }
}

fn has_room(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count < limit { Ok(()) } else { Err(format!("a game may report at most {limit} {what}")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notices(reports: &[Report]) -> Vec<&str> {
        let texts = reports.iter().filter_map(|report| match report {
            Report::Notice(notice) => Some(&*notice.text),
            _ => None,
        });
        texts.collect()
    }

    #[test]
    fn a_line_counts_in_the_frame_that_ends_it() {
        let mut reported = Reported::default();
        assert_eq!(reported.read(Frame(0), b"statistic sco"), []);
        let score = Report::Statistic(NamedValue::new("score", 12));
        assert_eq!(reported.read(Frame(1), b"re 12\nmarker e"), [score]);
        let last = reported.finish(Frame(1), b"nd");
        assert!(
            notices(&last)[0]
                .ends_with("\"marker end\" is left out: it does not end with a newline")
        );
    }

    #[test]
    fn past_a_limit_new_names_are_left_out_and_few_are_told() {
        let mut reported = Reported::default();
        let lines = String::from_iter((0..300).chain([0]).map(|n| format!("statistic s{n} 1\n")));
        let reports = reported.read(Frame(7), lines.as_bytes());
        let told = notices(&reports);
        assert_eq!((reports.len() - told.len(), told.len()), (251, 11));
        let first = "frame 7: the game's line \"statistic s250 1\" is left out: a game may \
            report at most 250 statistics";
        assert_eq!(told[0], first);
    }

    #[test]
    fn a_tweak_may_be_declared_again_but_not_otherwise() {
        let mut reported = Reported::default();
        let reports = reported.read(Frame(0), b"tweak g 9.8\ntweak g 9.8\ntweak g 3\n");
        assert_eq!(reported.declared, [NamedValue::new("g", 9.8)]);
        assert!(
            matches!(notices(&reports)[..], [only] if only.ends_with("the default 9.8 already"))
        );
    }
}
