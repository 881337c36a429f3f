//! What a game that has started itself again must be told of the input so far.

use retake_format::{Event, InputState, PadAxis, Window};

/// What lets go of all that is held. The player may do so while the game has no window to hear it.
pub fn releases(held: &InputState) -> impl Iterator<Item = Event> {
    held.events().filter_map(|event| match event {
        Event::PadAxis(axis) => Some(Event::PadAxis(PadAxis { value: 0, ..*axis })),
        _ => event.release(),
    })
}

/// What was held and still is after the new process's first frame, whose events these are.
pub fn still_held(held: &InputState, first: &[Event]) -> Vec<Event> {
    let mut after = held.clone();
    first.iter().for_each(|event| _ = after.apply(event));
    // The window is a new one.
    let lasts = |event: &&Event| !matches!(event, Event::Window(Window::Resize(_)));
    held.events()
        .filter(lasts)
        .filter(|&it| after.events().any(|kept| kept == it))
        .cloned()
        .collect()
}
