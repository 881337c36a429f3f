//! Where a game's music is in its file. A sound event can only start a file somewhere and play it
//! to its end, so each jump is a new start.

use std::ops::Range;
use std::time::Duration;

/// Music that is playing.
#[derive(Clone, Debug)]
pub struct Track {
    /// Where in the file it is.
    pub position: Duration,
    /// How many times it has yet to reach its end or that of its loop, or 0 for ever.
    plays: u32,
    length: Option<Duration>,
    looped: Option<Range<Duration>>,
    /// Where it is about to jump from, and to.
    jump: Option<(Duration, Duration)>,
}

impl Track {
    /// Music that goes back from the end of `looped` to its start, for all plays but the last.
    /// Events come only once in a `frame`.
    pub fn new(
        position: Duration,
        plays: u32,
        length: Option<Duration>,
        looped: Option<Range<Duration>>,
        frame: Duration,
    ) -> Self {
        let is_whole = |it: &Range<_>| it.start == Duration::ZERO && Some(it.end) >= length;
        // A jump that came late could find the file at its end, and leave a gap.
        let early = |Range { start, end }: Range<Duration>| {
            start - start.min(frame)..end - start.min(frame)
        };
        let looped = looped.filter(|it| !it.is_empty() && !is_whole(it)).map(early);
        Self { position, plays, length: length.filter(|it| !it.is_zero()), looped, jump: None }
    }

    /// Whether it will jump by itself.
    pub fn has_loop(&self) -> bool {
        self.looped.is_some() && self.plays != 1
    }

    /// How many times an event that starts it now plays the file.
    pub fn plays(&self) -> u32 {
        if self.has_loop() { 1 } else { self.plays }
    }

    /// Moves it, and says whether that is heard at once. What has been `decoded` is played first.
    pub fn seek(&mut self, to: Duration, decoded: Option<Duration>) -> bool {
        /// More than any decoder holds.
        const FARTHEST_AHEAD: Duration = Duration::from_millis(400);
        let is_ahead = |&it: &Duration| it > self.position && it < self.position + FARTHEST_AHEAD;
        let from = self.jump.map(|(from, _)| from).or(decoded.filter(is_ahead));
        self.jump = from.zip(Some(to));
        self.position = from.map_or(to, |_| self.position);
        from.is_none()
    }

    /// Plays on, and says whether it has jumped in a way that needs an event.
    pub fn advance(&mut self, by: Duration) -> bool {
        self.position += by;
        if let Some((from, to)) = self.jump.take_if(|jump| jump.0 <= self.position + by / 2) {
            self.position = (to + self.position).saturating_sub(from);
            return true;
        }
        let whole = self.length.map(|length| Duration::ZERO..length);
        let Some(Range { start, end }) = self.looped.clone().or(whole) else { return false };
        let mut has_jumped = false;
        while self.plays != 1 && self.position >= end {
            self.position -= end - start;
            self.plays = self.plays.saturating_sub(1);
            has_jumped = true;
        }
        has_jumped && self.looped.is_some()
    }
}

#[test]
fn a_loop_is_taken_until_the_last_play() {
    let ms = Duration::from_millis;
    let mut track = Track::new(ms(0), 3, Some(ms(100)), Some(ms(30)..ms(55)), ms(10));
    let steps = [(); 11].map(|()| (track.advance(ms(10)), track.position.as_millis()));
    let jumps = Vec::from_iter(steps.iter().filter(|step| step.0).map(|step| step.1));
    assert_eq!((jumps, steps[10].1), (vec![25, 20], 60));

    let mut plain = Track::new(ms(0), 3, Some(ms(100)), None, ms(10));
    assert!(!plain.advance(ms(150)) && plain.plays() == 2);
}

#[test]
fn a_seek_is_heard_after_what_has_been_decoded() {
    let ms = Duration::from_millis;
    let mut track = Track::new(ms(0), 1, None, None, ms(10));
    assert!(!track.seek(ms(500), Some(ms(16))));
    assert_eq!([(); 2].map(|()| track.advance(ms(10))), [false, true]);
    assert_eq!(track.position, ms(504));
    assert!(track.seek(ms(70), None) && track.position == ms(70));
}
