//! SDL3's own main loop, which would read the devices and the clock without going through its table.

use super::queue;
use crate::os::{Opaque, Out, core};
use crate::sdl::clock::millis;
use crate::sdl::{Event, EventPointer};
use std::ffi::c_int;

/// `SDL_AppResult`.
type Verdict = c_int;
const CONTINUE: Verdict = 0;
const SUCCESS: Verdict = 1;

patches! {
    real;

    fn SDL_EnterAppMainCallbacks(
        count: c_int,
        arguments: Opaque,
        start: extern "C" fn(Out<Opaque>, c_int, Opaque) -> Verdict,
        iterate: extern "C" fn(Opaque) -> Verdict,
        handle: extern "C" fn(Opaque, EventPointer) -> Verdict,
        quit: extern "C" fn(Opaque, Verdict),
    ) -> c_int {
        let (core, mut state, mut event) = (core(), Opaque::NULL, Event::default());
        let mut verdict = start((&mut state).into(), count, arguments);
        while verdict == CONTINUE {
            let frame_end = core.frame_end();
            queue::pump();
            while verdict == CONTINUE && queue::take((&mut event).into()) {
                verdict = handle(state, (&mut event).into());
            }
            if verdict == CONTINUE {
                verdict = iterate(state);
                core.sleep(frame_end.map_or(millis(1), |end| end.saturating_sub(core.clock.now())));
            }
        }
        quit(state, verdict);
        (verdict != SUCCESS).into()
    }
}
