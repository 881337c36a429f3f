//! Dialogs that stop the game until the player has dealt with them. The answer is input: it goes
//! into the take with the next frame, and the game gets it from there.

use crate::{Core, Lock, thread};
use retake_events::{Action, Event, NamedValue};
use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

const ANSWER: &str = "answer";

#[derive(Default)]
pub(crate) struct Dialogs {
    /// Locked while a dialog is open, so that no frame begins even if that is on a worker.
    since_last_frame: Lock<(Vec<Event>, Duration)>,
    /// From the take. A script may give one early.
    answers: Lock<VecDeque<i32>>,
}

impl Dialogs {
    /// The player's answers since the last frame, and the real time that they took.
    pub(crate) fn take(&self) -> (Vec<Event>, Duration) {
        mem::take(&mut self.since_last_frame.lock())
    }

    pub(crate) fn note(&self, event: &Event) {
        if let Event::Action(Action { verb, arguments }) = event
            && &**verb == ANSWER
        {
            let button = arguments.first().and_then(|button| button.value.as_f64());
            self.answers.lock().extend(button.map(|button| button as i32));
        }
    }
}

impl Core {
    /// In live play, shows a dialog. `show` gives the answer, if there was a choice.
    pub fn show_dialog(&self, show: impl FnOnce() -> Option<i32>) {
        if !self.is_players_turn() {
            return;
        }
        let (answers, length) = &mut *self.dialogs.since_last_frame.lock();
        let start = Instant::now();
        answers.extend(thread::as_system(show).map(|button| {
            let arguments = vec![NamedValue::new("button", button)];
            Event::Action(Action { verb: ANSWER.into(), arguments })
        }));
        if self.frame_end().is_some() {
            *length += start.elapsed();
        }
    }

    /// The same for a dialog with a choice, which lasts until the next frame. It gives the take's
    /// answer, if that has one.
    pub fn ask(&self, show: impl FnOnce() -> Option<i32>) -> Option<i32> {
        self.join();
        let waiter = self.waiter(None, Some(self.frame_end()?));
        self.show_dialog(show);
        waiter.wait(|| false);
        self.dialogs.answers.lock().pop_front()
    }
}
