//! Recording and watching inside the game.

use crate::boundary::{Text, Versioned, idle, present};
use crate::session::{Handle, on_session, with_game};
use crate::status::{Status, quiet, status};
use crate::takes::TakeHandle;
use retake_sdk::{self as sdk, Frame};

#[repr(C)]
pub struct Playback {
    size: usize,
    position: u64,
    frames: u64,
    speed: f32,
    paused: bool,
    seeking: bool,
    over: bool,
}

/// Watching may stop by itself, so controlling it when it has is no fault.
fn control(joined: Handle<'_>, call: impl FnOnce(&mut sdk::Playback)) {
    on_session(joined, |session| session.playback().map(call));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_start_recording(joined: Handle<'_>, path: Text) -> Status {
    status(|| with_game(joined, |session, game| session.start_recording(game, path.path()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_is_recording(joined: Handle<'_>) -> bool {
    on_session(joined, |session| session.is_recording())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_stop_recording(joined: Handle<'_>) {
    on_session(joined, |session| session.stop_recording());
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_wait_until_saved(joined: Handle<'_>) -> Status {
    status(|| idle(joined)?.session.wait_until_saved())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_watch(joined: Handle<'_>, take: Option<&TakeHandle>) -> Status {
    status(|| {
        with_game(joined, |session, game| session.watch(game, &present(take)?.take).map(drop))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_attract(joined: Handle<'_>, take: Option<&TakeHandle>) -> Status {
    status(|| {
        with_game(joined, |session, game| {
            session.watch(game, &present(take)?.take).map(sdk::Playback::attract)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_stop_watching(joined: Handle<'_>) -> Status {
    status(|| with_game(joined, |session, game| session.stop_watching(game)))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_is_watching(joined: Handle<'_>, out: Versioned<Playback>) -> bool {
    quiet(|| {
        let session = &mut idle(joined)?.session;
        let Some(playback) = session.playback() else { return Ok(false) };
        if !out.is_null() {
            out.write(Playback {
                size: size_of::<Playback>(),
                position: playback.position().0,
                frames: playback.take().frames().0,
                speed: playback.speed(),
                paused: playback.is_paused(),
                seeking: playback.is_seeking(),
                over: playback.is_over(),
            })?;
        }
        Ok(true)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_seek(joined: Handle<'_>, position: u64) {
    control(joined, |playback| playback.seek(Frame(position)));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_set_paused(joined: Handle<'_>, paused: bool) {
    control(joined, |playback| playback.set_paused(paused));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_set_speed(joined: Handle<'_>, speed: f32) {
    control(joined, |playback| playback.set_speed(speed));
}
