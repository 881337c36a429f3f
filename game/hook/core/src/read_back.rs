//! Games that read back what they drew. Drawing that nobody will see is left out, but the first
//! read comes with no warning. So a take notes whether there was one, and its replays draw
//! everything.
//!
//! A recording cannot know whether a read will come. If the game has code to read, live play draws
//! everything. A headless recording draws everything only at first, and the host starts it again if
//! a read comes later.

use crate::{Core, Lock};
use retake_events::{Event, HookRules, NamedValue};
use retake_wire::{NoticeKind, Settings};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A read may be of the picture that is being drawn, or of the one before it.
const PICTURES_IN_REACH: usize = 2;
/// How much real time is spent on drawing to avoid starting again. Most reads come early.
const WORTH_A_TRY: Duration = Duration::from_secs(2);

/// A game that is recorded for slow motion could not be played if it drew every step.
const MOST_PICTURES_IN_PLAY: f64 = 90.0;

pub(crate) struct ReadBack {
    is_announced: bool,
    is_live: bool,
    /// Live play that hurries through an old take knows from that whether a read will come.
    pub(crate) is_hurried: AtomicBool,
    /// Since when the game has been known to have code to read.
    is_possible: OnceLock<Instant>,
    /// After how many drawn frames something was last left out for good.
    last_loss: Lock<Option<usize>>,
}

impl ReadBack {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            is_announced: settings.option(HookRules::READS_BACK).is_some(),
            is_live: settings.live,
            is_hurried: AtomicBool::new(false),
            is_possible: OnceLock::new(),
            last_loss: Lock::default(),
        }
    }

    /// Whether to draw everything, in case of a read.
    pub(crate) fn is_expected(&self) -> bool {
        let is_worth_it = |since: &Instant| {
            self.is_live || self.last_loss.lock().is_none() && since.elapsed() < WORTH_A_TRY
        };
        self.is_announced
            || !self.is_hurried.load(Relaxed) && self.is_possible.get().is_some_and(is_worth_it)
    }
}

impl Core {
    /// Notes that the game has code to read pixels back.
    pub fn expect_read_back(&self) {
        let Settings { live, recording, rate, .. } = self.settings;
        let is_too_dear = live && rate.fps() > MOST_PICTURES_IN_PLAY || self.skipping.is_some();
        if self.rules.draws_for_reads && recording && !is_too_dear {
            self.read_back.is_possible.get_or_init(Instant::now);
        }
    }

    /// Notes that a drawing call is left out, and cannot be made up for.
    pub fn note_undrawn(&self) {
        *self.read_back.last_loss.lock() = Some(self.drawn.frames());
    }

    /// Notes that the game is about to read pixels back. From now on everything is drawn.
    pub fn note_read_back(&self) {
        let is_first = self.rules.draws_for_reads && !self.drawn.has_read_back();
        self.drawn.note_read_back();
        self.skipping.iter().for_each(|it| it.lock().give_up());
        if !is_first {
            return;
        }
        self.outbox.log(Event::Value(NamedValue::new(HookRules::READS_BACK, true)));
        // Live play draws every texture, and so can lack only the latest pictures.
        let is_in_reach =
            |loss| !self.settings.live || self.drawn.frames() < loss + PICTURES_IN_REACH;
        if self.settings.recording && self.read_back.last_loss.lock().is_some_and(is_in_reach) {
            self.outbox.notice(NoticeKind::Undrawn, "undrawn");
        }
    }
}
