//! What a step reads and reports.

use crate::boundary::{Array, Strings, Text, present};
use crate::status::quiet;
use crate::value::{Action, NamedValue, Value};
use retake_sdk::{self as sdk, Step};

pub struct StepHandle<'a, 'b> {
    pub step: &'a mut Step<'b>,
    strings: &'a Strings,
    /// The action that C was last given, and its arguments.
    action: Option<Action>,
    arguments: Vec<NamedValue>,
}

pub type Handle<'h, 'a, 'b> = Option<&'h mut StepHandle<'a, 'b>>;

impl<'a, 'b> StepHandle<'a, 'b> {
    pub fn new(step: &'a mut Step<'b>, strings: &'a Strings) -> Self {
        Self { step, strings, action: None, arguments: Vec::new() }
    }
}

pub fn on_step<T: Default>(handle: Handle, call: impl FnOnce(&mut Step<'_>) -> T) -> T {
    quiet(|| Ok(call(present(handle)?.step)))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_dt(step: Handle) -> f32 {
    on_step(step, |step| step.dt())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_button(step: Handle, name: Text) -> bool {
    on_step(step, |step| step.button(&name.read()))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_pressed(step: Handle, name: Text) -> bool {
    on_step(step, |step| step.pressed(&name.read()))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_axis(step: Handle, name: Text) -> f32 {
    on_step(step, |step| step.axis(&name.read()))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_tweak(step: Handle, name: Text) -> Value {
    quiet(|| {
        let StepHandle { step, strings, .. } = present(step)?;
        Ok(Value::of(step.tweak::<Option<sdk::Value>>(&name.read()).as_ref(), strings))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_action_at<'h>(
    step: Handle<'h, '_, '_>,
    index: usize,
) -> Option<&'h Action> {
    quiet(|| {
        let StepHandle { step, strings, action, arguments } = present(step)?;
        *action = step.actions().get(index).map(|found| {
            *arguments = found.arguments.iter().map(|it| NamedValue::of(it, strings)).collect();
            Action {
                size: size_of::<Action>(),
                verb: strings.get(&*found.verb),
                arguments: Array::of(arguments),
                argument_count: arguments.len(),
            }
        });
        Ok(action.as_ref())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_random(step: Handle) -> u32 {
    on_step(step, |step| step.random().bits())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_cosmetic(step: Handle) -> u32 {
    on_step(step, |step| step.cosmetic().bits())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_state(step: Handle, name: Text, value: Value) {
    quiet(|| value.typed().map(|value| on_step(step, |step| step.state(&name.read(), value))));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_state_bytes(step: Handle, name: Text, bytes: Array<u8>, count: usize) {
    quiet(|| bytes.read(count).map(|it| on_step(step, |step| step.state_bytes(&name.read(), it))));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_log(step: Handle, name: Text, value: Value) {
    quiet(|| value.typed().map(|value| on_step(step, |step| step.log(&name.read(), value))));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_statistic(step: Handle, name: Text, value: Value) {
    quiet(|| value.typed().map(|value| on_step(step, |step| step.statistic(&name.read(), value))));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_marker(step: Handle, name: Text) {
    on_step(step, |step| step.marker(&name.read()));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_quit(step: Handle) {
    on_step(step, |step| step.quit());
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_stop_recording_here(step: Handle) {
    on_step(step, |step| step.stop_recording_here());
}
