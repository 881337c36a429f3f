//! What gets into the game's event queue. A filter keeps real events out of it: only the take's input
//! and the game's own events get in. The queue is SDL's, or else [our own](super::own_queue).

use super::{events2, events3, own_queue, player, windows};
use crate::os::{Opaque, core};
use crate::sdl::{EventFilter, EventPointer, Flag, Window, api, api3, is_sdl3, kind};
use crate::window::route::{Route, route};
use retake_events::Window as Change;
use retake_hook_core::input::Message;
use retake_hook_core::{Lock, thread};
use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

const PEEK: c_int = 1;
const GET: c_int = 2;

pub static GAME_FILTER: Lock<(Option<EventFilter>, Opaque)> = Lock::new((None, Opaque::NULL));

thread_local! {
    /// Whether the event that is on its way to the filter is one to let in.
    static ADMITTING: Cell<bool> = const { Cell::new(false) };
}

/// Whether SDL's own devices are the player's. With its window on the private server, or with none,
/// they are not.
pub fn has_player() -> bool {
    core().settings.live && route() == Route::Sdl
}

fn is_our_own() -> bool {
    !is_sdl3() && core().rules.one_sdl2
}

extern "C" fn filter(_: Opaque, event: EventPointer) -> Flag {
    if ADMITTING.replace(false) {
        return (is_our_own() || passes_game_filter(event)).into();
    }
    if has_player() {
        note_window(event);
        player::note(event);
    }
    false.into()
}

/// For a game with several windows, notes which one a real event is for.
fn note_window(event: EventPointer) {
    let event = event.read();
    let number = || windows::number_of(event.0[if is_sdl3() { 4 } else { 2 }]);
    let is_close = if is_sdl3() { events3::is_close } else { events2::is_close };
    if matches!(event.kind(), kind::KEY_DOWN | kind::TEXT | kind::MOTION..=kind::WHEEL) {
        number().map(Message::Aim).into_iter().for_each(player::note_message);
    } else if is_close(&event) && windows::shown() > 1 && number() == Some(0) {
        // SDL itself would quit only with the last.
        player::note_message(Message::Window(Change::Close));
    }
}

/// Gives an event its time, and asks the game whether it wants it.
fn passes_game_filter(pointer: EventPointer) -> bool {
    let mut event = pointer.read();
    event.set_time(core().clock.now());
    pointer.write(&event);
    let (filter, data) = *GAME_FILTER.lock();
    filter.is_none_or(|filter| thread::call_back(|| filter(data, pointer)).is_set())
}

/// SDL drops its filter whenever it stops its events, and empties the queue on getting one.
pub fn install_filter() {
    player::install_filter(filter);
}

fn admit<T>(push: impl FnOnce() -> T) -> T {
    ADMITTING.set(true);
    let result = push();
    ADMITTING.set(false);
    result
}

/// Puts an event in the game's queue now, and says whether its filter let it in.
pub fn push(event: EventPointer) -> Flag {
    if !is_our_own() {
        return admit(|| api::SDL_PushEvent(event));
    }
    (passes_game_filter(event) && own_queue::push(event)).into()
}

/// Puts a message in the game's queue now.
pub fn post(message: &Message) {
    match *message {
        Message::Aim(number) => windows::aim(number),
        Message::Window(Change::Resize(_) | Change::Close) => post_to(windows::main(), message),
        _ => post_to(windows::current(), message),
    }
}

/// The same, for one of the game's windows.
pub fn post_to(window: Window, message: &Message) {
    if is_sdl3() && matches!(message, Message::Text(_)) && !api3::SDL_TextInputActive(window) {
        return;
    }
    let encode = if is_sdl3() { events3::encode } else { events2::encode };
    let id = if window.is_null() { 0 } else { api::SDL_GetWindowID(window) };
    for mut event in encode(message, id) {
        // The original SDL2's renderer learns of a new size from SDL's own queue.
        if is_our_own() && matches!(message, Message::Sized(_)) && !crate::sdl::is_compat() {
            admit(|| api::SDL_PushEvent((&mut event.clone()).into()));
            api::SDL_FlushEvents(0, kind::LAST);
        }
        if player::is_enabled(event.kind()) {
            push((&mut event).into());
        }
    }
}

/// Tells the game of all input that has arrived.
pub fn pump() {
    let messages = core().input.lock().pump(core().clock.now());
    messages.iter().for_each(post);
}

/// Moves the next event to `event`, or if that is null only says whether there is one.
pub fn take(event: EventPointer) -> bool {
    if is_our_own() {
        return own_queue::take(event);
    }
    let action = if event.is_null() { PEEK } else { GET };
    // SAFETY: there is room for one event.
    unsafe { api::SDL_PeepEvents(event, 1, action, 0, kind::LAST) > 0 }
}

pub fn flush(kind: u32) {
    own_queue::flush(kind..=kind);
    api::SDL_FlushEvent(kind);
}

pub fn wait(event: EventPointer, limit: Option<Duration>) -> bool {
    let core = core();
    let deadline = limit.map(|limit| core.clock.after(limit));
    core.pictures.note_sleep(limit.unwrap_or(Duration::MAX));
    loop {
        pump();
        if take(event) {
            return true;
        }
        if deadline.is_some_and(|deadline| deadline <= core.clock.now()) {
            core.idle();
            return false;
        }
        // Input comes between frames; a timer or a thread may push an event sooner.
        let next = [deadline, core.frame_end()].into_iter().flatten().min();
        core.waiter(None, next).wait(|| take(EventPointer::NULL));
    }
}

/// What the player has done since the last frame.
pub fn poll_player() -> Vec<retake_events::Event> {
    /// What seldom changes is looked at only so often, once there is a window.
    const POLLS_APART: u32 = 30;
    static POLLS: AtomicU32 = AtomicU32::new(0);
    if !has_player() {
        return Vec::new();
    }
    let window = windows::main();
    let is_thorough =
        POLLS.fetch_add((!window.is_null()).into(), Relaxed).is_multiple_of(POLLS_APART);
    if is_thorough && !window.is_null() {
        core().pictures.note_refresh_rate(player::refresh_rate(window));
    }
    let at = core().input.lock().mouse.at;
    let mut events = player::poll_desktop(filter, at, is_thorough);
    let resize = windows::resized_by_player().map(Change::Resize);
    events.extend(resize.map(retake_events::Event::Window));
    player::poll_pads(&mut events);
    events
}
