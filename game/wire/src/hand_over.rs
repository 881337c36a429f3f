//! Handing a game over from an old take to whoever plays on, for `rec --continue`.
//!
//! Up to the hand-over the host orders the old take's input, and the player's only counts for what
//! is held at that moment. Live play hurries, unseen and unheard, until the countdown.

use crate::{Pace, Settings};
use retake_events::{Axis, Event, Frame, InputState, NamedValue, PadAxis, Rate, Window};
use std::mem;
use std::time::Duration;

/// How much of the old take the player sees, at real speed.
const COUNTDOWN: Duration = Duration::from_secs(3);
/// A window that is never drawn would count as hung, and could not be closed.
const GLIMPSES_APART: Duration = Duration::from_millis(500);

/// When the player takes over, and what both they and the old take hold until then.
#[derive(Debug)]
pub struct HandOver {
    /// The first frame that is the player's.
    pub at: Frame,
    /// The first frame that is seen and heard, at real speed.
    pub countdown_from: Frame,
    take: InputState,
    player: InputState,
    /// The player's keyboard layout and the like: the last action of each verb.
    actions: Vec<Event>,
    next_glimpse: Duration,
}

impl HandOver {
    /// The name of the one of [`Settings::options`] that has the frame.
    pub const OPTION: &str = "--continue";

    /// One at a frame.
    pub fn new(at: Frame, rate: Rate) -> Self {
        Self {
            at,
            countdown_from: Frame(at.0.saturating_sub(rate.frame_at(COUNTDOWN).0)),
            take: InputState::default(),
            player: InputState::default(),
            actions: Vec::new(),
            next_glimpse: Duration::ZERO,
        }
    }

    /// The one that the host has asked for. With none, the game is the player's from frame 0.
    pub fn of(settings: &Settings) -> Self {
        let at = settings.option(Self::OPTION).and_then(|frame| frame.as_f64());
        Self::new(Frame(at.unwrap_or_default() as u64), settings.rate)
    }

    /// What tells a game of it.
    pub fn option(&self) -> NamedValue {
        NamedValue::new(Self::OPTION, self.at.0 as i64)
    }

    /// Whether the host must hear at once that a frame has begun, so that its countdown is on time.
    pub fn is_counted(&self, frame: Frame) -> bool {
        (self.countdown_from..=self.at).contains(&frame)
    }

    /// The pace of a frame that comes before the countdown. `now` is a reading of a real clock.
    pub fn hurry(&mut self, frame: Frame, now: Duration) -> Option<Pace> {
        let draw = now >= self.next_glimpse;
        if draw {
            self.next_glimpse = now + GLIMPSES_APART;
        }
        (frame < self.countdown_from).then_some(Pace { draw, ..Pace::default() })
    }

    /// What the game gets of the player's input in a frame, besides what is `ordered`.
    pub fn admit(&mut self, frame: Frame, ordered: &[Event], mut played: Vec<Event>) -> Vec<Event> {
        if frame > self.at || self.at == Frame(0) {
            return played;
        }
        for event in ordered {
            self.take.apply(event);
            // The player's window follows the take's.
            if matches!(event, Event::Window(Window::Resize(_))) {
                self.player.apply(event);
            }
        }
        if frame == self.at {
            return self.take_over(played);
        }
        for event in &played {
            self.player.apply(event);
            if let Event::Action(new) = event {
                self.actions
                    .retain(|old| !matches!(old, Event::Action(old) if old.verb == new.verb));
                self.actions.push(event.clone());
            }
        }
        played.retain(|event| *event == Event::Window(Window::Close));
        played
    }

    /// What brings the game from the old take's input to the player's.
    fn take_over(&mut self, played: Vec<Event>) -> Vec<Event> {
        let (take, before) = (mem::take(&mut self.take), mem::take(&mut self.player));
        let mut after = before.clone();
        played.iter().for_each(|event| _ = after.apply(event));

        let is_let_go = |rest: &Event| match rest {
            Event::Window(_) => !after.events().filter_map(at_rest).any(|it| it == *rest),
            _ => !holds(&after, rest),
        };
        let releases = Vec::from_iter(take.events().filter_map(at_rest).filter(is_let_go));
        let mut events = mem::take(&mut self.actions);
        let mut game = take.clone();
        for event in releases.into_iter().chain(before.events().cloned()).chain(played) {
            let is_held = event.release().is_some_and(|release| holds(&game, &release));
            if !is_held && game.apply(&event) {
                events.push(event);
            }
        }
        events
    }
}

/// What undoes an event that lasts. Pads stay plugged in, since a game may pause when one goes.
fn at_rest(event: &Event) -> Option<Event> {
    match event {
        Event::PadAxis(axis) => Some(Event::PadAxis(PadAxis { value: 0, ..*axis })),
        Event::Axis(axis) => Some(Event::Axis(Axis { name: axis.name.clone(), value: 0 })),
        Event::Window(Window::Focus(false)) => Some(Event::Window(Window::Focus(true))),
        Event::Window(Window::Hover(false)) => Some(Event::Window(Window::Hover(true))),
        _ => event.release(),
    }
}

/// Whether there is something for a release to let go of.
fn holds(state: &InputState, release: &Event) -> bool {
    state.clone().apply(release)
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_events::Key;

    fn key(scancode: u16, down: bool) -> Event {
        Event::Key(Key { scancode, down, types: false, keycode: 0 })
    }

    /// What the game gets at the hand-over, after the take and the player have each done something.
    fn handed_over(take: &[Event], before: &[Event], then: &[Event]) -> Vec<Event> {
        let mut hand_over = HandOver::new(Frame(1), Rate::default());
        assert_eq!(hand_over.admit(Frame(0), take, before.into()), []);
        let events = hand_over.admit(Frame(1), &[], then.into());
        assert_eq!(hand_over.admit(Frame(2), &[], vec![key(9, false)]), [key(9, false)]);
        events
    }

    #[test]
    fn the_takes_keys_are_released_unless_the_player_holds_them() {
        let typed = Event::Key(Key { scancode: 2, down: true, types: true, keycode: 0 });
        let take = [key(1, true), typed, key(3, true)];
        let player = [key(2, true), key(4, true), key(5, true), key(5, false)];
        assert_eq!(handed_over(&take, &player, &[key(3, true)]), [key(1, false), key(4, true)]);
    }

    #[test]
    fn sticks_come_to_rest_and_the_window_has_the_players_focus() {
        let stick = |axis, value| Event::PadAxis(PadAxis { pad: 0, axis, value });
        let focus = |has| Event::Window(Window::Focus(has));
        assert_eq!(
            handed_over(&[focus(false), stick(0, 9), stick(1, 9)], &[stick(1, 5)], &[]),
            [focus(true), stick(0, 0), stick(1, 5)]
        );
        assert_eq!(handed_over(&[focus(false)], &[focus(false)], &[]), []);
    }

    #[test]
    fn live_play_hurries_until_the_last_three_seconds() {
        let mut hand_over = HandOver::new(Frame(200), Rate::default());
        let mut pace = |frame, millis| hand_over.hurry(Frame(frame), Duration::from_millis(millis));
        let drawn = [(0, 0), (1, 499), (19, 500), (20, 501)].map(|it| Some(pace(it.0, it.1)?.draw));
        assert_eq!(drawn, [Some(true), Some(false), Some(true), None]);
    }
}
