//! Pictures that are larger than the memory that there is.

use super::{KEYS, assert_failed_cleanly, with_take};
use crate::support::Scratch;

#[test]
fn a_size_that_memory_cannot_hold_is_an_error_and_not_an_abort() {
    let sdk = with_take(KEYS, "");
    let hooked = Scratch::with_sdl_game();
    hooked.sh("rec -o a.take --headless --frames 2 -- ./sdl-game").ok();
    // The buffers that fail are the writer's, the blur's and the scaler's.
    for (scratch, game, gigabytes, options) in [
        (&sdk, "card", 3, "-o out/a.nut"),
        (&sdk, "card", 3, "-o out/old.mp4 --blur 2"),
        (&hooked, "sdl-game", 2, "-o out/old.mp4"),
    ] {
        scratch.write("out/old.mp4", "old");
        let render = format!("retake render a.take --size 16384x16384 {options} -- ./{game}");
        let run = scratch.sh(&format!("ulimit -v {gigabytes}000000; {render}"));
        assert_failed_cleanly(scratch, run, 2, "there is no memory for pictures this large");
    }
}
