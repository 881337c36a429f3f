//! What `rec` says when the take is written.

use retake_format::{Exit, Rate};
use retake_host::Recorded;
use retake_shell::{Outcome, is_standard_stream, note};
use std::path::Path;

/// Below this share of real speed, a player notices.
const FULL_SPEED: f64 = 0.97;
/// How long a game may take to open its window, in its own time.
const SLOWEST_START_SECONDS: f64 = 5.0;

pub fn report(path: &Path, rate: Rate, recorded: &Recorded) -> Outcome {
    let ending = &recorded.ending;
    let name = if is_standard_stream(path) { "the take".into() } else { path.to_string_lossy() };
    let seconds = rate.time_of(ending.frames).as_secs_f64();
    note(format_args!("{name} has {} frames, {seconds:.1} s", ending.frames));

    let speed = ending.speed(rate);
    if speed < FULL_SPEED {
        note(format_args!(
            "the game ran in slow motion, at {speed:.2} times real speed; a video will still be at full speed"
        ));
    }
    if !recorded.checked && ending.frames.0 > 0 {
        note(
            "the take has no usable check, so its replays will be unchecked: a desync would go unnoticed",
        );
    }
    if ending.exit.is_failure() {
        note(format_args!(
            "the game {} at frame {}",
            ending.exit,
            ending.frames.0.saturating_sub(1)
        ));
        return Outcome::Negative;
    }
    // A take that was stopped at once may only have been too short.
    let had_its_chance = ending.exit != Exit::Stopped || seconds >= SLOWEST_START_SECONDS;
    if recorded.is_hooked && recorded.way_in.is_none() && had_its_chance {
        note(
            "the take has no picture: the game opened no window that Retake can see; try `retake doctor`",
        );
        return Outcome::Negative;
    }
    Outcome::Done
}
