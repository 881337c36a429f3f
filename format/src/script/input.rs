//! What a line gives a game.

use super::Controls;
use super::names::{self, KEYS, MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS};
use super::words::{Word, Words};
use crate::{
    Action, Axis, Button, Event, Key, Marker, MouseButton, MouseMove, Name, NamedValue, Pad,
    PadAxis, PadButton, Snapshot, Text, Value, Wheel, Window,
};

/// A pad's axis, pushed all the way.
pub const PAD_FULL: f64 = 32767.0;

pub enum Input {
    Once(Event),
    /// A press that lets go by itself.
    Tap(Event),
    /// A move of the mouse, by as much as it takes.
    MouseTo {
        x: i32,
        y: i32,
    },
    End,
}

pub fn parse(verb: &str, rest: &str, controls: Controls) -> Result<Input, String> {
    let mut words = Words(rest);
    let input = match (verb, controls) {
        ("end", _) => Input::End,
        ("marker", _) => {
            Input::Once(Event::Marker(Marker { name: words.phrase("a name")?.into() }))
        }
        ("action", _) => Input::Once(action(&mut words, controls)?),
        (_, Controls::Devices) => device(verb, &mut words)?,
        (_, Controls::Named { buttons, axes, tweaks }) => {
            named(verb, &mut words, buttons, axes, tweaks)?
        }
    };
    words.end().map(|()| input)
}

fn action(words: &mut Words, controls: Controls) -> Result<Event, String> {
    let verb: Name = words.required("a verb")?.text.into();
    if matches!(controls, Controls::Devices) && !["answer", "layout", "window"].contains(&&*verb) {
        return Err(format!("`action {verb}` is for an SDK game, and this one is hooked"));
    }
    let mut arguments = Vec::new();
    while let Some(name) = words.optional()? {
        arguments.push(NamedValue::new(&*name.text, literal(&words.required("a value")?)));
    }
    Ok(Event::Action(Action { verb, arguments }))
}

/// What a verb does with a key or button.
fn stroke(verb: &str, press: Event) -> Input {
    match (verb, press.release()) {
        ("release" | "mouse_up", Some(release)) => Input::Once(release),
        ("tap" | "click", _) => Input::Tap(press),
        _ => Input::Once(press),
    }
}

fn device(verb: &str, words: &mut Words) -> Result<Input, String> {
    const WHOLE: &str = "a whole number";
    Ok(Input::Once(match verb {
        "press" | "release" | "tap" => return Ok(stroke(verb, key(words)?)),
        "click" | "mouse_down" | "mouse_up" => {
            let button = words.optional()?.map_or(Ok(1), |word| MOUSE_BUTTONS.number(&word))?;
            return Ok(stroke(verb, Event::MouseButton(MouseButton { button, down: true })));
        }
        "type" => Event::Text(Text { text: words.phrase("the text")?.into() }),
        "mouse" => {
            let (x, y) = (words.parsed(WHOLE)?, words.parsed(WHOLE)?);
            let Some(dx) = words.optional()? else { return Ok(Input::MouseTo { x, y }) };
            Event::MouseMove(MouseMove { x, y, dx: dx.parsed(WHOLE)?, dy: words.parsed(WHOLE)? })
        }
        "wheel" => Event::Wheel(match (words.parsed(WHOLE)?, words.optional()?) {
            (dy, None) => Wheel { dx: 0, dy },
            (dx, Some(dy)) => Wheel { dx, dy: dy.parsed(WHOLE)? },
        }),
        "pad" => return pad(words),
        "window" => Event::Window(window(words)?),
        "tweak" => {
            let name = words.required("the tweak's name")?.text;
            Event::Tweak(NamedValue::new(&*name, literal(&words.required("a value")?)))
        }
        _ => {
            return Err(format!(
                "`{verb}` is for a game that uses the SDK, and this one is hooked"
            ));
        }
    }))
}

fn key(words: &mut Words) -> Result<Event, String> {
    let scancode = KEYS.number(&words.required("a key")?)?;
    let mut key = Key { scancode, down: true, types: names::types(scancode), keycode: 0 };
    while let Some(word) = words.optional()? {
        match word.text.to_lowercase().as_str() {
            "silent" => key.types = false,
            "typing" => key.types = true,
            "keycode" => key.keycode = words.parsed("a keycode")?,
            _ => return Err(format!("{word} is one word too many; write `_` for a space")),
        }
    }
    Ok(Event::Key(key))
}

fn pad(words: &mut Words) -> Result<Input, String> {
    const WHAT: &str = "connect, disconnect, press, release, tap or axis";
    let pad = words.parsed("a pad's number, from 0")?;
    let word = words.required(WHAT)?;
    Ok(Input::Once(match word.text.to_lowercase().as_str() {
        "connect" => Event::Pad(Pad { pad, connected: true }),
        "disconnect" => Event::Pad(Pad { pad, connected: false }),
        verb @ ("press" | "release" | "tap") => {
            let button = PAD_BUTTONS.number(&words.required("a button")?)?;
            return Ok(stroke(verb, Event::PadButton(PadButton { pad, button, down: true })));
        }
        "axis" => {
            let axis = PAD_AXES.number(&words.required("an axis")?)?;
            let value = (position(words)? * PAD_FULL).round() as i16;
            Event::PadAxis(PadAxis { pad, axis, value })
        }
        _ => return Err(format!("{word} is not {WHAT}")),
    }))
}

fn window(words: &mut Words) -> Result<Window, String> {
    const WHAT: &str = "focus, blur, enter, leave, resize or close";
    let word = words.required(WHAT)?;
    Ok(match word.text.to_lowercase().as_str() {
        "focus" => Window::Focus(true),
        "blur" => Window::Focus(false),
        "enter" => Window::Hover(true),
        "leave" => Window::Hover(false),
        "resize" => Window::Resize(words.parsed("a size such as 800x600")?),
        "close" => Window::Close,
        _ => return Err(format!("{word} is not {WHAT}")),
    })
}

fn position(words: &mut Words) -> Result<f64, String> {
    const WHAT: &str = "a number from -1 to 1";
    let word = words.required(WHAT)?;
    // A pad's axis reaches one step further down than up.
    let within = |position: &f64| (-1.0001..=1.0).contains(position);
    word.parsed(WHAT).ok().filter(within).ok_or_else(|| format!("{word} is not {WHAT}"))
}

fn named(
    verb: &str,
    words: &mut Words,
    buttons: &[Name],
    axes: &[Name],
    tweaks: &[NamedValue],
) -> Result<Input, String> {
    Ok(Input::Once(match verb {
        "press" | "release" | "tap" => {
            let name = declared(words, "button", buttons, |name| name)?.clone();
            return Ok(stroke(verb, Event::Button(Button { name, down: true })));
        }
        "axis" => Event::Axis(Axis {
            name: declared(words, "axis", axes, |name| name)?.clone(),
            value: Axis::quantise(position(words)? as f32),
        }),
        "tweak" => {
            let NamedValue { name, value } = declared(words, "tweak", tweaks, |it| &it.name)?;
            Event::Tweak(NamedValue::new(name.clone(), like(value, &words.required("a value")?)?))
        }
        "start" => {
            let bytes = std::iter::from_fn(|| words.optional().transpose());
            let bytes = bytes.map(|word| word?.parsed("a byte")).collect::<Result<_, _>>()?;
            Event::Start(Snapshot { bytes })
        }
        _ => return Err(format!("`{verb}` is for a hooked game, and this one uses the SDK")),
    }))
}

/// The thing that the next word names. An exact spelling wins.
fn declared<'a, T>(
    words: &mut Words,
    what: &str,
    things: &'a [T],
    name: impl Fn(&T) -> &Name,
) -> Result<&'a T, String> {
    let word = words.required(&format!("the {what}'s name"))?;
    let exact = things.iter().find(|thing| **name(thing) == *word.text);
    exact.or_else(|| things.iter().find(|thing| word.is(name(thing)))).ok_or_else(|| {
        let names: Vec<&str> = things.iter().map(|thing| &**name(thing)).collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        format!("the game has no {what} called {word}; it has {names}")
    })
}

/// A value of the same type as a default.
fn like(default: &Value, word: &Word) -> Result<Value, String> {
    Ok(match default {
        Value::Bool(_) if word.is("true") || word.is("false") => Value::Bool(word.is("true")),
        Value::Bool(_) => return Err(format!("{word} is not true or false")),
        Value::Int(_) => Value::Int(word.parsed("a whole number")?),
        Value::F32(_) => Value::F32(word.parsed("a number")?),
        Value::F64(_) => Value::F64(word.parsed("a number")?),
        _ => Value::from(&*word.text),
    })
}

/// A value whose spelling tells its type: `true`, `3`, `3.0`, `3.0f32` or `"3"`.
fn literal(word: &Word) -> Value {
    let text = &*word.text;
    let single = || text.strip_suffix("f32")?.parse().ok().map(Value::F32);
    let typed = (text.parse().ok().map(Value::Bool))
        .or_else(|| text.parse().ok().map(Value::Int))
        .or_else(|| text.parse().ok().map(Value::F64))
        .or_else(single);
    typed.filter(|_| !word.quoted).unwrap_or_else(|| text.into())
}
