//! The game's pictures: which are drawn, how long presenting one takes, and keeping the last.

use crate::{Shared, session, time, trace, world};
use retake_events::Frame;
use retake_wire::{Layout, Link, Report};
use std::io;
use std::time::{Duration, Instant};

/// A sleep that only spares the processor, and sets no pace.
const BREATHER: Duration = Duration::from_millis(1);
/// A window that is no larger is a placeholder, and must not decide the size of the video.
const PLACEHOLDER_PIXELS: usize = 1;

static STATE: Shared<State> = Shared::new(State {
    time_runs_out: None,
    owed: true,
    wanted: None,
    slept: Duration::ZERO,
    free_presents: 0,
    refresh: None,
});
static LAST: Shared<Last> = Shared::new(Last { pixels: Vec::new(), unsent: None });

struct State {
    /// Until when live play has time to draw in this frame, in which a game may present often.
    time_runs_out: Option<Instant>,
    /// Whether it has had time since the game last began a picture.
    owed: bool,
    /// Whether the picture that the game has begun is being drawn.
    wanted: Option<bool>,
    /// How long the game has slept since it last presented.
    slept: Duration,
    /// Presents since it last slept for more than a [`BREATHER`], or waited for the display.
    free_presents: u32,
    /// The first frame boundary after the last present.
    refresh: Option<Duration>,
}

struct Last {
    pixels: Vec<u8>,
    unsent: Option<Layout>,
}

/// What a drawing call draws on.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// The next picture.
    Window,
    /// Something that may show in any later picture.
    Texture,
}

/// Whether a present waits for the display.
#[derive(Clone, Copy, PartialEq)]
pub enum Vsync {
    On,
    Off,
    /// The game left it to the driver, and needs it unless it has a limiter of its own.
    Unset,
}

fn host_wants_pictures() -> bool {
    world::settings().first_draw.is_some()
}

/// Whether a drawing call is to be carried out. A picture is drawn whole or not at all.
pub fn is_wanted(target: Target) -> bool {
    if host_wants_pictures() || trace::has_read_back() {
        return true;
    }
    let state = &mut *STATE.lock();
    let in_time = || state.time_runs_out.is_some_and(|end| Instant::now() < end);
    let has_time = || std::mem::take(&mut state.owed) || in_time();
    world::is_live() && (*state.wanted.get_or_insert_with(has_time) || target == Target::Texture)
}

pub fn set_in_time(in_time: bool) {
    let mut state = STATE.lock();
    state.time_runs_out =
        in_time.then(|| Instant::now() + world::settings().rate.time_of(Frame(1)));
    state.owed |= in_time;
}

pub fn note_sleep(length: Duration) {
    let mut state = STATE.lock();
    state.slept = state.slept.saturating_add(length);
}

/// Ends the game's picture. If it was drawn, `read` may [`keep`] it and `show` shows it.
pub fn present(vsync: Vsync, read: impl FnOnce(), show: impl FnOnce()) {
    if is_wanted(Target::Window) {
        world::as_system(|| {
            if host_wants_pictures() {
                read();
            }
            show();
        });
    }
    if let Some(refresh) = wait_after_present(vsync) {
        time::pass_until(refresh);
    }
    STATE.lock().refresh = session::next_boundary();
}

/// As with a buffered display, vsync only holds back a game that is ahead of it.
fn wait_after_present(vsync: Vsync) -> Option<Duration> {
    let (mut state, boundary) = (STATE.lock(), session::next_boundary());
    let slept = std::mem::take(&mut state.slept) > BREATHER;
    let same_frame = state.refresh.is_none_or(|refresh| Some(refresh) == boundary);
    state.wanted = None;
    state.free_presents = if slept { 0 } else { state.free_presents + 1 };
    let synced = vsync == Vsync::On || (vsync == Vsync::Unset && !slept);
    let waits =
        (synced && same_frame) || state.free_presents > world::settings().rules.free_presents;
    if waits {
        state.free_presents = 0;
    }
    boundary.filter(|_| waits)
}

/// Keeps the picture that `fill` writes, until the frame ends.
pub fn keep(layout: Layout, fill: impl FnOnce(&mut [u8])) {
    let is_real = layout.size.pixels() > PLACEHOLDER_PIXELS;
    let Some(length) = layout.bytes().filter(|_| is_real) else { return };
    let mut last = LAST.lock();
    last.pixels.resize(length, 0);
    fill(&mut last.pixels);
    last.unsent = Some(layout);
}

/// Answers one of the host's draws.
pub fn send(link: &mut Link) -> io::Result<()> {
    let mut last = LAST.lock();
    match last.unsent.take() {
        Some(layout) => link.send_picture(layout, |slot| slot.copy_from_slice(&last.pixels))?,
        None => link.report(&Report::SamePicture),
    }
    Ok(())
}
