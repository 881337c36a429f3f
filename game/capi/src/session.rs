//! The game's loop.

use crate::boundary::{Owned, Text, Versioned, duration, idle, reclaim};
use crate::game::{CGame, Setup};
use crate::status::{Status, handle, progress, quiet, status};
use crate::value::Action;
use retake_sdk::{Result, Session};
use std::cell::RefCell;

pub struct Joined {
    pub session: Session,
    pub game: CGame,
}

pub type Handle<'a> = Option<&'a RefCell<Joined>>;

/// Runs a call on the session that cannot fail.
pub fn on_session<T: Default>(joined: Handle<'_>, call: impl FnOnce(&mut Session) -> T) -> T {
    quiet(|| Ok(call(&mut idle(joined)?.session)))
}

pub fn with_game<T>(
    joined: Handle<'_>,
    call: impl FnOnce(&mut Session, &mut CGame) -> Result<T>,
) -> Result<T> {
    let Joined { session, game } = &mut *idle(joined)?;
    call(session, game)
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_join(setup: Versioned<Setup>) -> Option<Box<RefCell<Joined>>> {
    handle(|| {
        let setup = setup.read()?;
        let session = Session::join(setup.read()?)?;
        Ok(RefCell::new(Joined { session, game: CGame::new(setup.callbacks) }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_close(joined: Owned<Joined>) -> Status {
    status(|| {
        let Some(Joined { mut session, .. }) = reclaim(joined)? else { return Ok(()) };
        session.stop_recording();
        session.wait_until_saved()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_seed(joined: Handle<'_>) -> u64 {
    on_session(joined, |session| session.seed())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_is_live(joined: Handle<'_>) -> bool {
    on_session(joined, |session| session.is_live())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_is_hosted(joined: Handle<'_>) -> bool {
    on_session(joined, |session| session.is_hosted())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_set_button(joined: Handle<'_>, name: Text, down: bool) {
    on_session(joined, |session| session.set_button(&name.read(), down));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_set_axis(joined: Handle<'_>, name: Text, position: f32) {
    on_session(joined, |session| session.set_axis(&name.read(), position));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_send(joined: Handle<'_>, action: Versioned<Action>) {
    quiet(|| action.read()?.read().map(|action| on_session(joined, |it| it.send(action))));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_frame(joined: Handle<'_>, elapsed: f64) -> Status {
    progress(|| with_game(joined, |session, game| session.frame(game, duration(elapsed))))
}
