//! A step that has started, as an action of a take.
//!
//! The verb is the step's type. An action carries its exact times, so a replay needs no scene, and
//! can draw the cast between two frames.

use crate::ease::{Curve, Ease};
use crate::step::{COORDINATES, Kind, SceneStep, from_millis, to_millis};
use crate::tween::Interval;
use crate::xml::look_up;
use crate::{ActiveStep, Element, Role};
use retake_format::{Action, NamedValue, Value};
use std::time::Duration;

pub fn encode(started: &ActiveStep) -> Action {
    let step = started.step();
    let mut arguments = Vec::new();
    let mut add = |name: &str, value: Value| arguments.push(NamedValue::new(name, value));
    add("start_ms", to_millis(started.start()).into());
    if let Some(end) = started.end().filter(|&end| end > started.start()) {
        add("end_ms", to_millis(end).into());
    }
    if let Some(target) = &step.target {
        add(target.role().name(), target.id().into());
    }
    let Curve { ease, rounds, swings } = step.curve;
    if ease != Ease::Linear {
        add("ease", ease.name().into());
    }
    if rounds > 0 {
        add(if swings { "swing" } else { "repeat" }, rounds.into());
    }
    if let Some(from) = step.from {
        add("from", from.into());
    }
    match step.kind {
        Kind::Move | Kind::MoveTo | Kind::ActivateAt => {
            add("x", step.point[0].into());
            add("y", step.point[1].into());
        }
        Kind::Fade | Kind::Zoom | Kind::Turn => add("to", step.to.into()),
        Kind::Text => add("text", step.text.clone().into()),
        Kind::Marker => add("name", step.text.clone().into()),
        Kind::Own => step.attributes.iter().for_each(|(name, text)| add(name, text.clone().into())),
        Kind::Wait | Kind::Activate | Kind::Deactivate => {}
    }
    Action { verb: step.kind_name.clone(), arguments }
}

/// The step that an action stands for, unless it is for another game. What is missing or makes no
/// sense takes its default.
pub fn decode(action: &Action, now: Duration) -> Option<(SceneStep, Interval)> {
    let kind = look_up(&Kind::NAMES, &action.verb)?;
    let value =
        |name: &str| action.arguments.iter().find(|it| *it.name == *name).map(|it| &it.value);
    let text = |name| value(name).map(Value::to_string);
    let number = |name| value(name)?.as_f64().filter(|number| COORDINATES.contains(number));
    let target =
        kind.roles().iter().find_map(|&role: &Role| Some(Element::new(role, &text(role.name())?)));
    let step = SceneStep {
        kind,
        target,
        curve: Curve {
            ease: text("ease").and_then(|ease| look_up(&Ease::NAMES, &ease)).unwrap_or_default(),
            rounds: number("swing").or(number("repeat")).unwrap_or_default() as u32,
            swings: number("swing").is_some(),
        },
        point: ["x", "y"].map(|axis| number(axis).unwrap_or_default()),
        from: number("from"),
        to: number("to").unwrap_or_default(),
        text: text("text").or_else(|| text("name")).unwrap_or_default().into(),
        ..SceneStep::default()
    };
    let start = number("start_ms").map_or(now, from_millis).min(now);
    Some((step, Interval { start, end: number("end_ms").map_or(start, from_millis).max(start) }))
}
