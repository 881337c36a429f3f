//! A take's input as a script.

use super::input::PAD_FULL;
use super::names::{self, KEYS, MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS};
use super::words::{quoted, word};
use crate::{Axis, Event, Key, MouseMove, TakeError, TakeReader, Value, Wheel, Window};
use std::io::{Read, Write};

/// Writes the rest of a take's input as a script that gives the same input. An SDK game's
/// markers become comments, since it may make them again.
pub fn print(take: &mut TakeReader<impl Read>, mut out: impl Write) -> Result<(), TakeError> {
    writeln!(out, "fps {}\nseed {}\n", take.header().rate, take.header().seed)?;
    let is_hooked = take.header().hook.is_some();
    let comment = if is_hooked { "" } else { "# " };
    for event in &mut *take {
        let (frame, event) = event?;
        if let Event::Marker(marker) = &event {
            writeln!(out, "{comment}{frame:<6} marker {}", word(&marker.name))?;
        } else if let (Event::Tweak(it), true) = (&event, is_hooked) {
            // Such a game declares its tweaks too late to give a script their types.
            writeln!(out, "{frame:<6} tweak {} {}", word(&it.name), literal(&it.value))?;
        } else if let Some(line) = line(&event) {
            writeln!(out, "{frame:<6} {line}")?;
        }
    }
    Ok(writeln!(out, "{:<6} end", take.frames())?)
}

fn line(event: &Event) -> Option<String> {
    let stroke = |down| if down { "press" } else { "release" };
    Some(match event {
        Event::Key(Key { scancode, down, types, keycode }) => {
            let typing = match (types, *down && names::types(*scancode)) {
                (false, true) => " silent",
                (true, false) => " typing",
                _ => "",
            };
            let layout = if *keycode == 0 { String::new() } else { format!(" keycode {keycode}") };
            format!("{} {}{typing}{layout}", stroke(*down), word(&KEYS.name(*scancode)))
        }
        Event::Text(typed) => format!("type {}", word(&typed.text)),
        Event::MouseMove(MouseMove { x, y, dx, dy }) => format!("mouse {x} {y} {dx} {dy}"),
        Event::MouseButton(it) => {
            format!(
                "mouse_{} {}",
                if it.down { "down" } else { "up" },
                MOUSE_BUTTONS.name(it.button)
            )
        }
        Event::Wheel(Wheel { dx: 0, dy }) => format!("wheel {dy}"),
        Event::Wheel(Wheel { dx, dy }) => format!("wheel {dx} {dy}"),
        Event::Pad(it) => {
            format!("pad {} {}connect", it.pad, if it.connected { "" } else { "dis" })
        }
        Event::PadButton(it) => {
            format!("pad {} {} {}", it.pad, stroke(it.down), PAD_BUTTONS.name(it.button))
        }
        Event::PadAxis(it) => {
            let position = f64::from(it.value) / PAD_FULL;
            format!("pad {} axis {} {position:.5}", it.pad, PAD_AXES.name(it.axis))
        }
        Event::Window(Window::Focus(true)) => "window focus".into(),
        Event::Window(Window::Focus(false)) => "window blur".into(),
        Event::Window(Window::Hover(true)) => "window enter".into(),
        Event::Window(Window::Hover(false)) => "window leave".into(),
        Event::Window(Window::Resize(size)) => format!("window resize {size}"),
        Event::Window(Window::Close) => "window close".into(),
        Event::Button(it) => format!("{} {}", stroke(it.down), word(&it.name)),
        Event::Axis(it) => format!("axis {} {}", word(&it.name), Axis::position(it.value)),
        Event::Tweak(it) => format!("tweak {} {}", word(&it.name), word(&it.value.to_string())),
        Event::Action(action) => {
            let arguments = action.arguments.iter();
            let arguments =
                arguments.map(|it| format!(" {} {}", word(&it.name), literal(&it.value)));
            format!("action {}{}", word(&action.verb), String::from_iter(arguments))
        }
        Event::Start(state) => {
            format!("start{}", String::from_iter(state.bytes.iter().map(|byte| format!(" {byte}"))))
        }
        _ => return None,
    })
}

fn literal(value: &Value) -> String {
    match value {
        Value::F32(number) => format!("{number:?}f32"),
        Value::F64(number) => format!("{number:?}"),
        Value::Text(text) => quoted(text),
        plain => plain.to_string(),
    }
}
