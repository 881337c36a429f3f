//! Keeping live play to real time by skipping draws, never steps.

use retake_events::{Frame, Rate};
use std::time::Duration;

/// The longest that the player goes without a picture. A game that is still behind by then gives
/// up the time that it owes.
const LONGEST_BLIND: Duration = Duration::from_millis(500);

/// Decides when each frame of live play runs, and whether it is drawn.
#[derive(Debug)]
pub struct Pacer {
    rate: Rate,
    frame: Frame,
    /// When frame 0 would have started, had no time been given up since.
    origin: Option<Duration>,
    blind_since: Option<Duration>,
    /// How many pictures a second are worth drawing, if that is fewer than the steps.
    refresh: Option<Rate>,
}

/// What to do about the next frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pace {
    /// How long to sleep first.
    pub wait: Duration,
    /// Whether there is time to draw it for the player.
    pub draw: bool,
    /// Time that was given up, for [`Report::Slipped`](crate::Report::Slipped).
    pub slipped: Duration,
}

impl Pacer {
    /// A pacer whose first frame runs at once.
    pub fn new(rate: Rate) -> Self {
        Self { rate, frame: Frame(0), origin: None, blind_since: None, refresh: None }
    }

    /// Draws no more pictures than a display of so many hertz shows. One that is nearly as fast as
    /// the game gets them all, since leaving out a few would show as a stutter.
    pub fn show_at(&mut self, hertz: u32) {
        self.refresh =
            Rate::new(hertz.into(), 1).filter(|refresh| 1.5 * refresh.fps() <= self.rate.fps());
    }

    /// Paces the next frame. `now` is a reading of any real, monotonic clock.
    pub fn pace(&mut self, now: Duration) -> Pace {
        let origin = self.origin.get_or_insert(now);
        let due = *origin + self.rate.time_of(self.frame);
        let refreshes = |refresh: Rate| {
            let count = |frame: Frame| (frame.0 as f64 * refresh.fps() / self.rate.fps()).ceil();
            count(self.frame) < count(self.frame.next())
        };
        let is_shown = self.refresh.is_none_or(refreshes);
        self.frame = self.frame.next();
        let late = now.saturating_sub(due);

        let mut slipped = Duration::ZERO;
        if late > self.rate.time_of(Frame(1)) {
            if now - *self.blind_since.get_or_insert(now) < LONGEST_BLIND
                && late < LONGEST_BLIND * 2
            {
                return Pace::default();
            }
            slipped = late;
            *origin += late;
        }
        let draw = is_shown | self.blind_since.take().is_some();
        Pace { wait: due.saturating_sub(now), draw, slipped }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays ten seconds at 50 steps a second. Gives the real milliseconds, the frames that were
    /// drawn and the milliseconds given up.
    fn play(step_ms: u64, draw_ms: u64) -> (u128, u32, u128) {
        let mut pacer = Pacer::new(Rate::new(50, 1).unwrap());
        let (mut now, mut drawn, mut slipped) = (Duration::ZERO, 0, Duration::ZERO);
        for _ in 0..500 {
            let pace = pacer.pace(now);
            now += pace.wait + Duration::from_millis(step_ms + u64::from(pace.draw) * draw_ms);
            drawn += u32::from(pace.draw);
            slipped += pace.slipped;
        }
        (now.as_millis(), drawn, slipped.as_millis())
    }

    #[test]
    fn a_fast_game_waits_and_draws_everything() {
        assert_eq!(play(1, 4), (9985, 500, 0));
    }

    #[test]
    fn a_game_that_steps_faster_than_the_display_draws_at_the_displays_rate() {
        for (steps, hertz, drawn) in [(240, 60, 60), (240, 144, 144), (75, 60, 75), (240, 0, 240)] {
            let mut pacer = Pacer::new(Rate::new(steps, 1).unwrap());
            pacer.show_at(hertz);
            assert_eq!((0..steps).filter(|_| pacer.pace(Duration::ZERO).draw).count(), drawn);
        }
    }

    #[test]
    fn slow_drawing_costs_pictures_but_no_time() {
        let (real, drawn, slipped) = play(1, 125);
        assert!((9980..10_130).contains(&real), "{real}");
        assert!((70..=80).contains(&drawn), "{drawn}");
        assert_eq!(slipped, 0);
    }

    #[test]
    fn slow_steps_give_slow_motion_that_is_still_drawn_and_is_accounted_for() {
        let (real, drawn, slipped) = play(40, 0);
        assert_eq!(real, 20_000);
        assert!(drawn >= 40, "{drawn}");
        assert!((9700..=10_000).contains(&slipped), "{slipped}");
    }
}
