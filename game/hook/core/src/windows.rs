//! A game with several windows: which of them is the video, and what presenting the others does.

use crate::{Core, Lock, Target, Vsync};
use retake_events::{Event, HookRules, NamedValue, Size};
use std::cmp::Reverse;
use std::time::Duration;

/// How long a new window counts as the main one, if it is the largest, before its first picture.
const GRACE: Duration = Duration::from_secs(1);

/// What decides whether a window is the main one.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Whether it is not hidden.
    pub is_shown: bool,
    /// Whether the game has presented on it.
    pub has_picture: bool,
    /// How long ago it was made.
    pub age: Duration,
    /// Its size.
    pub size: Size,
}

/// The place of the main window in a list of them, oldest first. It is the largest that shows a
/// picture, and of equal ones the oldest.
pub fn main_window(windows: impl Iterator<Item = Candidate>) -> Option<usize> {
    let rank = |&(index, it): &(usize, Candidate)| {
        (it.is_shown, it.has_picture || it.age < GRACE, it.size.pixels(), Reverse(index))
    };
    windows.enumerate().max_by_key(rank).map(|(index, _)| index)
}

#[derive(Default)]
pub(crate) struct Windows {
    logged_size: Lock<Option<Size>>,
    /// The end of a frame, and the other windows that were presented in it.
    presented: Lock<(Option<Duration>, Vec<usize>)>,
}

impl Core {
    /// Notes the size that the game has given its main window. `play` finds these in the take, so
    /// that a splash does not decide the size of the video.
    pub fn note_window(&self, size: Size) {
        let counts = self.rules.as_seen && size.pixels() > 1;
        if counts && self.windows.logged_size.lock().replace(size) != Some(size) {
            self.outbox.log(Event::Value(NamedValue::new(HookRules::WINDOW, size.to_string())));
        }
    }

    /// Presents a window that is not the main one. The main one sets the pace, so this waits for the
    /// display only if it has already had its turn in this frame.
    pub fn present_aside(&self, window: usize, vsync: Vsync, show: impl FnOnce()) {
        // Skipping knows of one window.
        self.skipping.iter().for_each(|it| it.lock().give_up());
        if self.wants_drawing(Target::Window) {
            self.workers.in_driver(show);
        }
        let has_had_turn = |end| {
            let (frame_end, windows) = &mut *self.windows.presented.lock();
            if std::mem::replace(frame_end, end) != end {
                windows.clear();
            }
            let is_known = windows.contains(&window);
            windows.extend((!is_known).then_some(window));
            is_known
        };
        let end = self.frame_end();
        if has_had_turn(end) && vsync == Vsync::On && end.is_some() {
            self.waiter(None, end).wait(|| false);
            has_had_turn(self.frame_end());
        }
    }
}

#[test]
fn a_window_that_is_hidden_or_empty_gives_way_to_a_smaller_one() {
    let window = |is_shown, has_picture, width| Candidate {
        is_shown,
        has_picture,
        age: GRACE,
        size: Size::new(width, 9),
    };
    let main = |windows: &[Candidate]| main_window(windows.iter().copied());
    assert_eq!(
        main(&[window(true, true, 5), window(true, true, 9), window(true, true, 9)]),
        Some(1)
    );
    assert_eq!(main(&[window(false, true, 9), window(true, true, 5)]), Some(1));
    assert_eq!(main(&[window(true, false, 9), window(true, true, 5)]), Some(1));
}
