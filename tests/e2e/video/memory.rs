//! Pictures that are larger than the memory that there is.

use super::assert_failed_cleanly;
use crate::support::Scratch;

#[test]
fn a_size_that_memory_cannot_hold_is_an_error_and_not_an_abort() {
    let scratch = Scratch::with_sdl_game();
    scratch.sh("rec -o a.take --headless --frames 4 -- ./sdl-game").ok();
    scratch.write("out/old.mp4", "old");
    // The buffers that fail are the writer's, the blur's and the scaler's.
    for (gigabytes, options) in
        [(3, "-o out/a.nut"), (3, "-o out/old.mp4 --fps 30 --blur 2"), (2, "-o out/old.mp4")]
    {
        let render = format!("retake render a.take --size 16384x16384 {options} -- ./sdl-game");
        let run = scratch.sh(&format!("ulimit -v {gigabytes}000000; {render}"));
        assert_failed_cleanly(&scratch, run, 2, "there is no memory for pictures this large");
    }
}
