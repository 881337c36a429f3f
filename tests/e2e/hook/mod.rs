//! Unmodified games, through the hook.

mod alsa;
mod doctor;
mod doom;
mod faults;
mod files;
mod gamepads;
mod home;
mod input;
mod live;
mod opengl;
mod redraw;
mod restarts;
mod sameness;
mod sdl;
mod seek;
mod sound;
mod time;
mod waits;
mod ways_in;
mod world;
mod x11;

use crate::support::{Run, Scratch};
use crate::video::media::Decoded;

pub const BACKGROUND: [u8; 3] = [0x20, 0x30, 0x40];
pub const SQUARE: [u8; 3] = [0xff, 0x80, 0];
pub const WHITE: [u8; 3] = [0xff; 3];
/// At 60 fps and 48 kHz.
pub const SAMPLES_IN_A_FRAME: usize = 800;

/// Records a script's lines as `a.take`.
pub fn record(scratch: &Scratch, script: &str, game: &str) -> Run {
    scratch.write("keys.txt", script);
    scratch.sh(&format!("rec -o a.take --script keys.txt -- {game}"))
}

/// Replays `a.take`, which must pass its checks.
#[track_caller]
pub fn replay(scratch: &Scratch, game: &str) -> Decoded {
    let run = scratch.sh(&format!("play a.take -- {game}")).ok();
    assert!(!run.stderr.contains("unchecked"), "{}", run.stderr);
    Decoded::stream(&run.stdout)
}

/// The replay of a script in `sdl-game` with these arguments.
#[track_caller]
fn film(script: &str, arguments: &str) -> Decoded {
    let (scratch, game) = (Scratch::with_sdl_game(), format!("./sdl-game {arguments}"));
    record(&scratch, script, &game).ok();
    replay(&scratch, &game)
}

/// The step that each picture of `sdl-game` shows.
pub fn steps(film: &Decoded) -> Vec<u32> {
    let bit = |frame, bit: u32| u32::from(film.pixel(frame, bit * 10 + 5, 5)[1] > 128) << bit;
    (0..film.pictures.len()).map(|frame| (0..16).map(|it| bit(frame, it)).sum()).collect()
}

/// The left edge of the square, if it is still at the height where it starts.
pub fn square(film: &Decoded, frame: usize) -> Option<u32> {
    (0..film.header.size.width).find(|&x| film.pixel(frame, x, 60) == SQUARE)
}

/// What `world-game` printed.
fn told(run: &Run) -> Vec<&str> {
    run.stderr.lines().filter_map(|line| line.strip_prefix("game: ")).collect()
}

/// What `sdl-game log` printed.
pub fn logged(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.strip_prefix("step ")).collect()
}
