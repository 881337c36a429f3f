//! Leaving out the drawing that no wanted picture needs, as before a range or between the frames of
//! a low rate. Whether a picture is needed is a guess, since the game may show it for longer than
//! usual or build on it later. So all that a gap leaves wrong is followed, and if any of it would
//! reach the host, that is told from which frame to run the game again with everything drawn.

use retake_events::Frame;
use retake_wire::Settings;
use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::time::Duration;

/// By how many pictures the life of the next one is guessed.
const PICTURES_REMEMBERED: usize = 16;
/// What a game's limiter may vary by, unseen in those.
const JITTER: Duration = Duration::from_millis(1);
/// The life of a picture until so many have been seen.
const FIRST_GUESS: Duration = Duration::from_secs(1);
/// How many frames are drawn at the end of a long gap, for effects that use the pictures before.
const LEAD_IN: u64 = 2;
const LONG_GAP: u64 = 30;
/// Images may take turns, and the others will have gone wrong up to so many frames before.
const LONGEST_TURN: u64 = 8;

/// Something that is drawn on, by numbers that its back end chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Canvas {
    /// A window or a texture.
    pub image: u64,
    /// A level, a layer or an area of it. To use the image is to use all of them.
    pub part: u32,
}

impl Canvas {
    /// That which is presented.
    pub const WINDOW: Self = Self::whole(0);

    /// An image that has no parts.
    pub const fn whole(image: u64) -> Self {
        Self { image, part: 0 }
    }

    fn all_parts(self) -> RangeInclusive<Self> {
        Self { part: 0, ..self }..=Self { part: u32::MAX, ..self }
    }
}

/// What has been left out.
pub struct Skipping {
    /// From this frame on everything is drawn.
    until: Frame,
    frame_length: Duration,
    frame: Frame,
    /// The host wants no picture between these two.
    gap: [Frame; 2],
    /// Whether the picture that the game has begun is needed, and when it was begun.
    picture: Option<(bool, Duration)>,
    /// When the picture that is on the screen was begun.
    shown_begun: Option<Duration>,
    /// How long it was from the start of each of the last pictures until it left the screen.
    lives: VecDeque<Duration>,
    /// What is wrong, each with the frame from which drawing would have made it right.
    stale: BTreeMap<Canvas, Frame>,
    /// The same for the picture on the screen.
    shown: Option<Frame>,
    /// And for what the game has used in some other way.
    used: Option<Frame>,
}

impl Skipping {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self::until(settings.draws_from(), settings.rate.time_of(Frame(1)))
    }

    fn until(until: Frame, frame_length: Duration) -> Self {
        Self {
            until,
            frame_length,
            frame: Frame(0),
            gap: [Frame(0); 2],
            picture: None,
            shown_begun: None,
            lives: [FIRST_GUESS].into(),
            stale: BTreeMap::new(),
            shown: None,
            used: None,
        }
    }

    /// Whether anything is ever left out in this run, as it starts.
    pub(crate) fn is_on(&self) -> bool {
        self.until > Frame(0)
    }

    /// Notes the first frame, from this one on, whose picture the host may want.
    pub(crate) fn begin_frame(&mut self, frame: Frame, next_draw: Frame) {
        if self.gap[1] < frame {
            self.gap[0] = self.gap[1];
        }
        (self.frame, self.gap[1]) = (frame, next_draw);
    }

    /// Whether the picture that the game is drawing is needed. `frame_end` is on the clock of `now`.
    pub(crate) fn needs_picture(&mut self, now: Duration, frame_end: Option<Duration>) -> bool {
        if let Some((is_needed, _)) = self.picture {
            return is_needed;
        }
        let [last, next] = self.gap.map(|frame| frame.0);
        let lead_in = if next.saturating_sub(last) >= LONG_GAP { LEAD_IN } else { 0 };
        let frames = next.saturating_sub(lead_in).saturating_sub(self.frame.0);
        let is_gone_by_then = |end: Duration| {
            let wait = self.frame_length.saturating_mul(frames.try_into().unwrap_or(u32::MAX));
            self.lives.iter().all(|&life| now + life + JITTER < end.saturating_add(wait))
        };
        let is_needed =
            self.frame >= self.until || frames == 0 || !frame_end.is_some_and(is_gone_by_then);
        self.picture = Some((is_needed, now));
        is_needed
    }

    /// Notes that the game has presented its picture, and whether that was kept.
    pub(crate) fn end_picture(&mut self, now: Duration, is_kept: bool) {
        let begun = self.picture.take().map_or(now, |(_, begun)| begun);
        self.lives.extend(self.shown_begun.replace(begun).map(|before| now - before.min(now)));
        self.lives.drain(..self.lives.len().saturating_sub(PICTURES_REMEMBERED));
        self.shown = self.stale_since(Canvas::WINDOW).or((!is_kept).then_some(self.frame));
    }

    /// From which frame everything must be drawn, if this one has gone wrong for want of that.
    pub(crate) fn miss(&self, is_drawn: bool) -> Option<Frame> {
        let since = self.used.or(self.shown.filter(|_| is_drawn))?;
        Some(Frame(since.0.saturating_sub(LONGEST_TURN)))
    }

    /// Notes that drawing on a canvas is left out. It `wipes` if it would have replaced all of it.
    pub fn skip(&mut self, canvas: Canvas, wipes: bool) {
        if wipes {
            self.wipe(canvas);
        }
        self.stale.entry(canvas).or_insert(self.frame);
    }

    /// Notes that all of a canvas is replaced.
    pub fn wipe(&mut self, canvas: Canvas) {
        self.stale.remove(&canvas);
    }

    /// Notes that a canvas's image is gone.
    pub fn forget(&mut self, canvas: Canvas) {
        self.stale.extract_if(canvas.all_parts(), |_, _| true).for_each(drop);
    }

    /// Notes that one canvas's image is drawn on another canvas.
    pub fn copy(&mut self, from: Canvas, to: Canvas) {
        if let Some(since) = self.stale_since(from) {
            self.stale.entry(to).and_modify(|it| *it = since.min(*it)).or_insert(since);
        }
    }

    /// Whether a canvas's image is not as it would be had everything been drawn.
    pub fn is_stale(&self, canvas: Canvas) -> bool {
        self.stale_since(canvas).is_some()
    }

    /// All that are.
    pub fn stale(&self) -> impl Iterator<Item = Canvas> {
        self.stale.keys().copied()
    }

    /// Whether any is.
    pub fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    fn stale_since(&self, canvas: Canvas) -> Option<Frame> {
        self.stale.range(canvas.all_parts()).map(|(_, &since)| since).min()
    }

    /// Notes that the game has made all of this picture by itself, so that it is kept in any case.
    pub fn need_picture(&mut self, now: Duration) {
        self.wipe(Canvas::WINDOW);
        self.picture = Some((true, now));
    }

    /// Notes that the game uses what it has drawn in a way that cannot be followed.
    pub fn give_up(&mut self) {
        self.used = self.used.or(self.stale.values().min().copied());
        self.until = Frame(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXTURE: Canvas = Canvas::whole(7);

    /// Runs a game that presents in each frame, for a host that wants frame 100. Gives the frames
    /// that were drawn, and the miss.
    fn seek(draw: impl Fn(&mut Skipping, bool)) -> (Vec<u64>, Option<Frame>) {
        let length = Duration::from_millis(16);
        let mut skipping = Skipping::until(Frame(u64::MAX), length);
        let is_drawn = |&frame: &u64| {
            let now = length * frame as u32;
            skipping.begin_frame(Frame(frame), Frame(100));
            let is_needed = skipping.needs_picture(now, Some(now + length));
            draw(&mut skipping, is_needed);
            skipping.end_picture(now, is_needed);
            is_needed
        };
        ((0..=100).filter(is_drawn).collect(), skipping.miss(true))
    }

    fn paint(skipping: &mut Skipping, is_needed: bool, canvas: Canvas, wipes: bool) {
        match (is_needed, wipes) {
            (false, _) => skipping.skip(canvas, wipes),
            (true, true) => skipping.wipe(canvas),
            (true, false) => {}
        }
    }

    #[test]
    fn a_game_that_clears_draws_only_a_few_pictures_before_the_wanted_one() {
        let (drawn, miss) = seek(|it, is_needed| paint(it, is_needed, Canvas::WINDOW, true));
        assert_eq!((drawn, miss), (Vec::from_iter(98..=100), None));
    }

    #[test]
    fn what_builds_up_on_the_window_or_on_a_texture_is_missed_from_the_first_skip() {
        let on_the_window = seek(|it, is_needed| paint(it, is_needed, Canvas::WINDOW, false));
        let on_a_texture = seek(|it, is_needed| {
            paint(it, is_needed, Canvas { part: 3, ..TEXTURE }, false);
            paint(it, is_needed, Canvas::WINDOW, true);
            it.copy(TEXTURE, Canvas::WINDOW);
        });
        assert_eq!([on_the_window.1, on_a_texture.1], [Some(Frame(0)); 2]);
    }
}
