//! The game's pictures: which are drawn, how long presenting one takes, and keeping the last.

use crate::Lock;
use crate::backend::Host;
use crate::screen::Look;
use retake_events::{Frame, Layout};
use retake_wire::{Report, Settings, Way};
use std::time::{Duration, Instant};
use std::{io, mem};

/// A sleep that only spares the processor, and sets no pace.
const BREATHER: Duration = Duration::from_millis(1);
/// Live play skips pictures only after so many in a row, with no [`PAUSE`] among them. A game that
/// draws when something changes may not draw again for long.
const STEADY_PICTURES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(100);
const USUAL_REFRESH_RATE: u32 = 60;
/// A window that is no larger is a placeholder, and must not decide the size of the video.
const PLACEHOLDER_PIXELS: usize = 1;

/// What a drawing call draws on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The next picture.
    Window,
    /// Something that may show in any later picture.
    Texture,
}

/// Whether a present waits for the display.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vsync {
    /// It does.
    On,
    /// It does not.
    Off,
    /// The game left it to the driver, and needs it unless it has a limiter of its own.
    Unset,
}

impl From<bool> for Vsync {
    fn from(on: bool) -> Self {
        if on { Self::On } else { Self::Off }
    }
}

/// The policy for pictures, and the last one.
pub struct Pictures {
    sent: bool,
    live: bool,
    frame_length: Duration,
    free_presents: u32,
    pace: Lock<Pace>,
    last: Lock<Last>,
}

#[derive(Default)]
struct Pace {
    /// How many pictures a second the player's display shows, if that is known.
    refresh_rate: Option<u32>,
    /// Until when live play has time to draw in this frame, in which a game may present often.
    time_runs_out: Option<Instant>,
    /// Whether live play has been on time in some frame since the game last began a picture.
    owed: bool,
    /// Pictures since the last [`PAUSE`].
    in_a_row: u32,
    /// Whether the picture that the game has begun is being drawn.
    wanted: Option<bool>,
    /// How long the game has slept since it last presented.
    slept: Duration,
    /// Presents since it last slept for more than a [`BREATHER`], or waited for the display.
    free_presents: u32,
    /// When this picture was begun.
    begun: Duration,
    /// The end of the frame in which this picture was begun.
    refresh: Option<Duration>,
}

#[derive(Default)]
struct Last {
    pixels: Vec<u8>,
    layout: Option<Layout>,
    is_new: bool,
    /// What the screen did to it when it was last sent, and the result.
    look: Look,
    on_screen: Vec<u8>,
    /// How it might have been drawn larger, and what the host has been told of that.
    ways: &'static [Way],
    told: &'static [Way],
}

impl Pictures {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            sent: settings.first_draw.is_some(),
            live: settings.live,
            frame_length: settings.rate.time_of(Frame(1)),
            free_presents: settings.rules.free_presents,
            pace: Lock::new(Pace { owed: true, ..Pace::default() }),
            last: Lock::default(),
        }
    }

    /// Notes that the game's loop waits so long by itself.
    pub fn note_sleep(&self, length: Duration) {
        let mut pace = self.pace.lock();
        pace.slept = pace.slept.saturating_add(length);
    }

    /// Keeps the picture that `fill` writes, until the frame ends. What it leaves alone is as in the
    /// last picture, or black.
    pub fn keep(&self, layout: Layout, fill: impl FnOnce(&mut [u8])) {
        let is_real = layout.size.pixels() > PLACEHOLDER_PIXELS;
        let Some(length) = layout.bytes().filter(|_| is_real) else { return };
        let mut last = self.last.lock();
        if last.layout.replace(layout) != Some(layout) {
            last.pixels.clear();
        }
        last.pixels.resize(length, 0);
        fill(&mut last.pixels);
        last.is_new = true;
    }

    /// Notes the ways in which the game's pictures might be drawn larger.
    pub fn note_ways(&self, ways: &'static [Way]) {
        self.last.lock().ways = ways;
    }

    /// Notes the rate of the player's display.
    pub fn note_refresh_rate(&self, hertz: u32) {
        self.pace.lock().refresh_rate = Some(hertz).filter(|&hertz| hertz > 0);
    }

    pub(crate) fn refresh_rate(&self) -> u32 {
        self.pace.lock().refresh_rate.unwrap_or(USUAL_REFRESH_RATE)
    }

    /// Tells the host of the ways, if they have changed.
    pub(crate) fn tell_ways(&self, host: &mut dyn Host, is_own_pixels: bool) {
        let Last { ways, told, .. } = &mut *self.last.lock();
        let ways = if is_own_pixels { &[] } else { *ways };
        if mem::replace(told, ways) != ways {
            host.report(&Report::Ways(ways.into()));
        }
    }

    /// Whether the host asks for pictures.
    pub(crate) fn are_sent(&self) -> bool {
        self.sent
    }

    pub(crate) fn is_wanted(&self, target: Target) -> bool {
        if self.sent || !self.live {
            return self.sent;
        }
        let Pace { time_runs_out, owed, in_a_row, wanted, .. } = &mut *self.pace.lock();
        let has_time = || mem::take(owed) || time_runs_out.is_some_and(|end| Instant::now() < end);
        *wanted.get_or_insert_with(has_time)
            || *in_a_row < STEADY_PICTURES
            || target == Target::Texture
    }

    pub(crate) fn set_in_time(&self, in_time: bool) {
        let mut pace = self.pace.lock();
        pace.time_runs_out = in_time.then(|| Instant::now() + self.frame_length);
        pace.owed |= in_time;
    }

    /// Notes the time as a picture ends. A game that has let some pass has a limiter, whichever way
    /// it waits.
    pub(crate) fn note_time(&self, now: Duration) {
        let mut pace = self.pace.lock();
        if now.saturating_sub(pace.begun) > BREATHER {
            pace.free_presents = 0;
        }
    }

    /// Notes that a picture is begun now, in the frame that ends at that time.
    pub(crate) fn begin(&self, now: Duration, frame_end: Option<Duration>) {
        let mut pace = self.pace.lock();
        let has_paused = now.saturating_sub(pace.begun) > PAUSE;
        pace.in_a_row = if has_paused { 0 } else { pace.in_a_row.saturating_add(1) };
        (pace.begun, pace.refresh) = (now, frame_end);
    }

    /// Ends a picture, and says whether the game now waits for the frame's end. As with a buffered
    /// display, vsync only holds back a game that is ahead of it.
    pub(crate) fn end(&self, vsync: Vsync, frame_end: Option<Duration>) -> bool {
        let mut pace = self.pace.lock();
        let slept = mem::take(&mut pace.slept) > BREATHER;
        let same_frame = pace.refresh.is_none_or(|refresh| Some(refresh) == frame_end);
        pace.wanted = None;
        pace.free_presents = if slept { 0 } else { pace.free_presents + 1 };
        let synced = vsync == Vsync::On || (vsync == Vsync::Unset && !slept);
        let waits = (synced && same_frame) || pace.free_presents > self.free_presents;
        if waits {
            pace.free_presents = 0;
        }
        waits
    }

    /// Answers one of the host's draws.
    pub(crate) fn send(&self, host: &mut dyn Host, now: Look) -> io::Result<()> {
        let Last { pixels, layout, is_new, look, on_screen, .. } = &mut *self.last.lock();
        let has_changed = mem::take(is_new) | (mem::replace(look, now) != *look);
        match layout.filter(|_| has_changed) {
            Some(layout) if *look == Look::default() => host.send_picture(layout, pixels)?,
            Some(layout) => {
                on_screen.clone_from(pixels);
                look.apply(layout, on_screen);
                host.send_picture(layout, on_screen)?;
            }
            None => host.report(&Report::SamePicture),
        }
        Ok(())
    }
}

#[test]
fn live_play_that_is_behind_skips_only_pictures_that_come_steadily() {
    let skipped = |apart: Duration| {
        let pictures = Pictures {
            sent: false,
            live: true,
            frame_length: BREATHER,
            free_presents: 0,
            pace: Lock::default(),
            last: Lock::default(),
        };
        let is_skipped = |&number: &u32| {
            pictures.end(Vsync::Off, None);
            pictures.begin(apart * number, None);
            !pictures.is_wanted(Target::Window)
        };
        Vec::from_iter((1..=12).filter(is_skipped))
    };
    assert_eq!([skipped(PAUSE / 5), skipped(PAUSE * 2)], [vec![10, 11, 12], vec![]]);
}
