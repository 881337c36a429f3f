//! What a replay has shown.

use super::ReplayOptions;
use crate::identity;
use retake_format::{Aspect, Desync, Difference, Ending, Exit, Frame, GameIdentity, Name};
use retake_shell::{Outcome, TakeFile, note};
use std::ops::Range;

/// HUP, INT, QUIT, KILL, PIPE and TERM. No input makes a game get them.
const SIGNALS_FROM_OUTSIDE: [i32; 6] = [1, 2, 3, 9, 13, 15];

/// How a replay compares with its take.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The game that ran.
    pub game: GameIdentity,
    /// The first check that failed.
    pub desync: Option<Desync>,
    /// How the replay ended, with the statistics that it came to.
    pub ending: Ending,
    /// Whether any check of the frames counted.
    pub checked: bool,
    /// The end of what the game printed, if it ran quietly.
    pub last_words: String,
    notes: Vec<String>,
    /// All the ways in which the replay differs from the take.
    differences: Vec<String>,
    /// What went wrong with the game itself.
    failure: Option<String>,
    /// Where the take stops being good, if that is held against it.
    damage: Option<String>,
    /// That the game got through the frame in which it had died. Every frame is there all the same.
    outlived: Option<String>,
    is_for_output: bool,
    frames: Range<Frame>,
    aspects: Vec<Aspect>,
    lenient: bool,
}

impl Verdict {
    pub(super) fn new(
        take: &TakeFile,
        options: &ReplayOptions,
        frames: Range<Frame>,
        game: GameIdentity,
    ) -> Self {
        let is_a_fault = take.is_damaged() && !options.is_for_output;
        Self {
            desync: None,
            ending: Ending::new(Frame(0)),
            checked: false,
            last_words: String::new(),
            notes: [
                identity::change(&take.header().game, &game),
                take.flaw(),
                options.checks.note_on_missing(take),
            ]
            .into_iter()
            .flatten()
            .collect(),
            differences: Vec::new(),
            failure: None,
            damage: take.flaw().filter(|_| is_a_fault),
            outlived: None,
            is_for_output: options.is_for_output,
            game,
            frames,
            aspects: options.checks.aspects(),
            lenient: options.allow_desync || options.tweaks.is_given(),
        }
    }

    /// Takes in a desync, unless it lies past the range. Returns whether to stop there.
    pub(super) fn add(&mut self, desync: Option<Desync>) -> bool {
        self.desync = self.desync.take().or(desync.filter(|it| it.frame < self.frames.end));
        self.desync.is_some() && !self.lenient
    }

    pub(super) fn conclude(
        &mut self,
        take: &TakeFile,
        now: Ending,
        last_words: String,
        checked: bool,
    ) {
        let last = Frame(now.frames.0.saturating_sub(1));
        let to_the_end = self.frames.end == take.frames();
        let recorded = take.ending().filter(|_| to_the_end && now.frames == take.frames());
        let left_early = now.frames < self.frames.end && now.exit != Exit::Stopped;
        // Whether a game quit or was stopped at its last frame depends on who was quicker.
        let ended_otherwise = recorded
            .filter(|it| it.exit != now.exit && (it.exit.is_failure() || now.exit.is_failure()));
        if ended_otherwise.is_some() && now.exit.is_failure() {
            // The replay's last checks lack the frame that it did not finish.
            self.desync.take_if(|desync| desync.values_at.unwrap_or(desync.by) == last);
        }
        self.differences.extend(self.desync.as_ref().map(Desync::to_string));

        let failed = now.exit.is_failure() && now.frames <= self.frames.end;
        let what = format!("the game {} at frame {last}", now.exit);
        let unlike = if left_early {
            Some(format!("desync: {what}, but the take has {} frames", take.frames()))
        } else {
            ended_otherwise.map(|it| format!("desync: {what}, but it {} in the take", it.exit))
        };
        let likewise = if recorded.is_some() { ", as it did when it was recorded" } else { "" };
        let failure = failed.then(|| unlike.clone().unwrap_or(format!("{what}{likewise}")));
        let death = ended_otherwise.map(|it| it.exit).filter(|_| !now.exit.is_failure());
        if let Some(death) = death.filter(|&death| self.excuses(death)) {
            self.notes.push(format!(
                "the take ends at frame {last}, where the game {death}; the replay did not"
            ));
        } else if self.aspects.contains(&Aspect::Exit) {
            self.outlived = death.and(unlike.clone());
            self.differences.extend(unlike);
            self.failure = failure;
        } else {
            self.notes.extend(failure.or(unlike));
        }

        let has_all_stats = self.frames.start == Frame(0)
            && ended_otherwise.is_none()
            && recorded.is_some_and(|it| it.unchecked_from.is_none());
        let stats = recorded.filter(|_| has_all_stats && self.aspects.contains(&Aspect::State));
        let stats = stats
            .map(|it| Difference::between(&it.statistics, &now.statistics))
            .unwrap_or_default();
        self.differences.extend(stats.iter().map(|it| format!("the statistic {it}")));

        if !checked && self.differences.is_empty() {
            self.notes.push("this replay is unchecked: the take has no usable check of it".into());
        }
        (self.ending, self.last_words, self.checked) = (now, last_words, checked);
    }

    /// Adds what may be to blame, if the replay differs.
    pub(super) fn blame(&mut self, likely_causes: &[Name]) {
        if !self.is_faithful() {
            self.notes.extend(likely_causes.iter().map(Name::to_string));
        }
    }

    /// Whether a death that the replay did not repeat is no difference.
    fn excuses(&self, death: Exit) -> bool {
        match death {
            Exit::Signal(signal) => SIGNALS_FROM_OUTSIDE.contains(&signal),
            // So ends a game that has lost its display, but also one with a bug since mended.
            _ => self.is_for_output,
        }
    }

    /// Whether the viewer has had all of its frames, and they are as the take or the user wants
    /// them. That holds too for a game that crashes where it was recorded crashing.
    pub fn is_usable(&self) -> bool {
        self.ending.frames >= self.frames.end
            && (self.lenient
                || self.differences.iter().all(|it| Some(it) == self.outlived.as_ref()))
    }

    /// Whether the replay went as the take did.
    pub fn is_faithful(&self) -> bool {
        self.differences.is_empty()
    }

    /// What makes the answer negative.
    pub fn faults(&self) -> Vec<&str> {
        let mut faults: Vec<_> = self.differences.iter().filter(|_| !self.lenient).collect();
        faults.extend(self.failure.as_ref().filter(|failure| !faults.contains(failure)));
        faults.extend(&self.damage);
        faults.into_iter().map(String::as_str).collect()
    }

    /// What the user should know, and is no fault.
    pub fn notes(&self) -> Vec<&str> {
        let faults = self.faults();
        let all = self.notes.iter().chain(&self.differences).map(String::as_str);
        all.filter(|remark| !faults.contains(remark)).collect()
    }

    /// Tells the user, and gives the answer.
    pub fn report(&self) -> Outcome {
        let faults = self.faults();
        self.notes().iter().chain(&faults).for_each(note);
        if faults.is_empty() { Outcome::Done } else { Outcome::Negative }
    }
}
