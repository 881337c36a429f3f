//! An event queue in place of SDL2's. That of sdl2-compat turns each event into SDL3's and back,
//! which loses text, pads and times, and rounds the mouse in another way.

use super::viewport;
use crate::os::Opaque;
use crate::sdl::{Event, EventFilter, EventPointer, Flag};
use retake_hook_core::{Lock, thread};
use std::collections::VecDeque;
use std::ffi::c_int;
use std::ops::RangeInclusive;

/// As in SDL.
const MAX_EVENTS: usize = 65_535;

static QUEUE: Lock<VecDeque<Event>> = Lock::new(VecDeque::new());
static WATCHERS: Lock<Vec<(EventFilter, Opaque)>> = Lock::new(Vec::new());

pub fn forget() {
    QUEUE.lock().clear();
    WATCHERS.lock().clear();
}

/// Shows an event to the game's watchers, and queues it if there is room.
pub fn push(pointer: EventPointer) -> bool {
    let mut event = pointer.read();
    viewport::place_mouse(&mut event);
    pointer.write(&event);
    let watchers = WATCHERS.lock().clone();
    for (watcher, data) in watchers {
        thread::call_back(|| watcher(data, pointer));
    }
    add(pointer.read())
}

fn add(event: Event) -> bool {
    let mut queue = QUEUE.lock();
    (queue.len() < MAX_EVENTS).then(|| queue.push_back(event)).is_some()
}

/// Moves the next event to `place`, or if that is null only says whether there is one.
pub fn take(place: EventPointer) -> bool {
    let mut queue = QUEUE.lock();
    if place.is_null() {
        return !queue.is_empty();
    }
    queue.pop_front().inspect(|event| place.write(event)).is_some()
}

pub fn flush(kinds: RangeInclusive<u32>) {
    QUEUE.lock().retain(|event| !kinds.contains(&event.kind()));
}

fn count_of(kinds: RangeInclusive<u32>) -> usize {
    QUEUE.lock().iter().filter(|event| kinds.contains(&event.kind())).count()
}

patches! {
    real;

    fn SDL_PeepEvents(
        events: EventPointer, count: c_int, action: c_int, first: u32, last: u32
    ) -> c_int {
        const ADD: c_int = 0;
        const GET: c_int = 2;
        if events.is_null() {
            return count_of(first..=last) as c_int;
        }
        // SAFETY: the caller has that many events, or room for them.
        let mut places = (0..count.max(0) as usize).map(|index| unsafe { events.add(index) });
        if action == ADD {
            return places.filter(|place| add(place.read())).count() as c_int;
        }
        let mut found = 0;
        QUEUE.lock().retain(|event| {
            let place = (first..=last).contains(&event.kind()).then(|| places.next()).flatten();
            place.inspect(|place| place.write(event));
            found += c_int::from(place.is_some());
            place.is_none() || action != GET
        });
        found
    }

    fn SDL_HasEvent(kind: u32) -> Flag {
        (count_of(kind..=kind) > 0).into()
    }

    fn SDL_HasEvents(first: u32, last: u32) -> Flag {
        (count_of(first..=last) > 0).into()
    }

    fn SDL_FlushEvent(kind: u32) {
        flush(kind..=kind);
    }

    fn SDL_FlushEvents(first: u32, last: u32) {
        flush(first..=last);
    }

    fn SDL_EventState(kind: u32, state: c_int) -> u8 {
        const DISABLE: c_int = 0;
        if state == DISABLE {
            flush(kind..=kind);
        }
        real()
    }

    fn SDL_FilterEvents(filter: EventFilter, data: Opaque) {
        let mut events = std::mem::take(&mut *QUEUE.lock());
        events.retain_mut(|event| filter(data, event.into()).is_set());
        let mut queue = QUEUE.lock();
        events.append(&mut queue);
        *queue = events;
    }

    fn SDL_AddEventWatch(watcher: EventFilter, data: Opaque) {
        WATCHERS.lock().push((watcher, data));
    }

    fn SDL_DelEventWatch(watcher: EventFilter, data: Opaque) {
        let mut watchers = WATCHERS.lock();
        let is_it = |it: &(EventFilter, _)| std::ptr::fn_addr_eq(it.0, watcher) && it.1 == data;
        watchers.iter().position(is_it).map(|index| watchers.remove(index));
    }
}
