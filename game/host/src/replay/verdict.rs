//! What a replay has shown.

use super::ReplayOptions;
use super::next_step::{self, Finding};
use crate::identity;
use crate::reported::Reported;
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
    /// Whether the game reports state or statistics, and the take has none to check them by.
    pub has_new_values: bool,
    /// Whether the game gets through the frame in which it failed in the take.
    pub is_fixed: bool,
    next_step: Option<String>,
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
    is_debugged: bool,
    /// Whether the game names any state of its own.
    has_state: bool,
}

impl Verdict {
    pub(super) fn new(
        take: &TakeFile,
        options: &ReplayOptions,
        frames: Range<Frame>,
        game: GameIdentity,
        is_debugged: bool,
    ) -> Self {
        let is_a_fault = take.is_damaged() && !options.is_for_output;
        Self {
            desync: None,
            ending: Ending::new(Frame(0)),
            checked: false,
            last_words: String::new(),
            has_new_values: false,
            is_fixed: false,
            next_step: None,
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
            aspects: options.aspects(),
            lenient: options.allow_desync || options.tweaks.is_given(),
            is_debugged,
            has_state: take.header().hook.is_none(),
        }
    }

    /// Takes in a desync, unless it lies past the range. Returns whether to stop there.
    pub(super) fn add(&mut self, desync: Option<Desync>) -> bool {
        if self.desync.is_none() {
            self.add_last(desync);
            // What the debugger shows from here on is not what happened in the take.
            self.desync.iter().filter(|_| self.is_debugged).for_each(note);
        }
        self.desync.is_some() && !self.lenient && !self.is_debugged
    }

    /// The same once the run is over. It is not told yet, since it may only be of a frame in which
    /// the user quit the debugger.
    pub(super) fn add_last(&mut self, desync: Option<Desync>) {
        self.desync = self.desync.take().or(desync.filter(|it| it.frame < self.frames.end));
    }

    /// Takes in what the game has reported of its own. A quiet run has not told of bad lines yet.
    pub(super) fn note_values(&mut self, reported: &Reported, is_quiet: bool) {
        self.notes.extend(reported.told.iter().filter(|_| is_quiet).cloned());
        self.has_state |= reported.has_state;
        self.has_new_values = reported.has_values() && reported.is_unchecked;
    }

    pub(super) fn conclude(
        &mut self,
        take: &TakeFile,
        now: Ending,
        last_words: String,
        checked: bool,
    ) {
        let recorded = take.ending().filter(|_| self.frames.end == take.frames());
        let recorded = recorded.filter(|_| now.frames == take.frames());
        // Whether a game quit or was stopped at its last frame depends on who was quicker.
        let ended_otherwise = recorded
            .map(|it| it.exit)
            .filter(|&it| it != now.exit && (it.is_failure() || now.exit.is_failure()));
        let last = Frame(now.frames.0.saturating_sub(1));
        // If one of the two runs did not finish that frame, their last checks differ anyway.
        if ended_otherwise.is_some() && now.exit.is_failure() {
            self.desync.take_if(|desync| desync.values_at.unwrap_or(desync.by) == last);
        } else if ended_otherwise.is_some() || (self.is_debugged && now.frames < self.frames.end) {
            self.desync.take_if(|desync| desync.by == last);
        }
        self.differences.extend(self.desync.as_ref().map(Desync::to_string));
        self.is_fixed = if self.is_debugged {
            self.leave_exit_unjudged(take, &now);
            false
        } else {
            self.judge_exit(take, &now, recorded.is_some(), ended_otherwise)
        };

        let has_all_stats = self.frames.start == Frame(0)
            && ended_otherwise.is_none()
            && !self.has_new_values
            && recorded.is_some_and(|it| it.unchecked_from.is_none());
        let stats = recorded.filter(|_| has_all_stats && self.aspects.contains(&Aspect::State));
        let stats = stats
            .map(|it| Difference::between(&it.statistics, &now.statistics))
            .unwrap_or_default();
        self.differences.extend(stats.iter().map(|it| format!("the statistic {it}")));

        if self.has_new_values {
            let text =
                "the game reports values that the take lacks; `retake verify --update` adds them";
            self.notes.push(text.into());
        }
        if !checked && self.differences.is_empty() {
            self.notes
                .push("this replay is unchecked: the take has no check to compare it with".into());
        }
        let is_all = |count| self.differences.len() == count;
        let finding = match &self.desync {
            _ if self.lenient || (self.is_debugged && is_all(0)) => None,
            _ if self.is_fixed => Some(Finding::Fixed),
            Some(desync) if is_all(1) => {
                Some(Finding::Desync { desync, has_state: self.has_state })
            }
            None if self.failure.is_some() && stats.is_empty() => Some(Finding::Failure),
            _ => (!is_all(0)).then_some(Finding::Other),
        };
        let is_same_build = identity::change(&take.header().game, &self.game).is_none();
        self.next_step = finding.map(|it| next_step::after(it, take, &self.aspects, is_same_build));
        (self.ending, self.last_words, self.checked) = (now, last_words, checked);
    }

    /// Compares how the two runs ended, and says whether a failure in the take has been fixed.
    fn judge_exit(
        &mut self,
        take: &TakeFile,
        now: &Ending,
        is_at_takes_end: bool,
        ended_otherwise: Option<Exit>,
    ) -> bool {
        let last = Frame(now.frames.0.saturating_sub(1));
        let what = format!("the game {} at frame {last}", now.exit);
        let death = ended_otherwise.filter(|_| !now.exit.is_failure());
        let was_killed =
            matches!(death, Some(Exit::Signal(it)) if SIGNALS_FROM_OUTSIDE.contains(&it));
        // A game that has gone another way may only have missed its bug.
        let fixed = death.filter(|_| !was_killed && self.desync.is_none());
        let unlike = if now.frames < self.frames.end && now.exit != Exit::Stopped {
            Some(format!("desync: {what}, but the take has {} frames", take.frames()))
        } else if let Some(death) = fixed {
            Some(format!("fixed: the game gets through frame {last}, where it {death} in the take"))
        } else {
            ended_otherwise.map(|exit| format!("desync: {what}, but it {exit} in the take"))
        };
        let failed = now.exit.is_failure() && now.frames <= self.frames.end;
        let likewise = if is_at_takes_end { ", as it did when it was recorded" } else { "" };
        let failure = failed.then(|| unlike.clone().unwrap_or(format!("{what}{likewise}")));
        if let Some(death) = death.filter(|&death| was_killed || self.excuses(death)) {
            let hope = if fixed.is_some() { ", so if that was a bug, it is fixed" } else { "" };
            self.notes.push(format!(
                "the take ends at frame {last}, where the game {death}; the replay did not{hope}"
            ));
        } else if self.aspects.contains(&Aspect::Exit) {
            self.outlived = death.and(unlike.clone());
            self.differences.extend(unlike);
            self.failure = failure;
        } else {
            self.notes.extend(failure.or(unlike));
        }
        fixed.is_some()
    }

    /// A debugger has the game's exit, and gives its own.
    fn leave_exit_unjudged(&mut self, take: &TakeFile, now: &Ending) {
        let last = now.frames.0.saturating_sub(1);
        let death = take.ending().map(|it| it.exit).filter(|exit| exit.is_failure());
        if now.frames < self.frames.end || now.exit != Exit::Stopped {
            let text =
                format!("the game ended in the debugger at frame {last} of {}", take.frames());
            self.failure = Some(text);
        } else if let Some(death) = death.filter(|_| now.frames == take.frames()) {
            self.notes.push(format!(
                "the take ends at frame {last}, where the game {death}; under a debugger, Retake \
                 cannot tell whether it still does"
            ));
        }
    }

    /// Adds what may be to blame, if the replay differs.
    pub(super) fn blame(&mut self, likely_causes: &[Name]) {
        if !self.is_faithful() {
            self.notes.extend(likely_causes.iter().map(Name::to_string));
        }
    }

    /// Whether a death that the replay did not repeat is no difference. With an error code ends a
    /// game that has lost its display, but also one with a bug since mended.
    fn excuses(&self, death: Exit) -> bool {
        self.is_for_output && !matches!(death, Exit::Signal(_))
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

    /// What the user can do about a replay that differs or fails.
    pub fn next_step(&self) -> Option<&str> {
        self.next_step.as_deref()
    }

    /// Tells the user, and gives the answer.
    pub fn report(&self) -> Outcome {
        let outcome = self.report_findings();
        self.next_step.iter().for_each(note);
        outcome
    }

    /// The same with no next step, for a game that cannot have changed since the take.
    pub fn report_findings(&self) -> Outcome {
        let faults = self.faults();
        self.notes().iter().chain(&faults).for_each(note);
        if faults.is_empty() { Outcome::Done } else { Outcome::Negative }
    }
}
