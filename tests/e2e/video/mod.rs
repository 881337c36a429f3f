//! From a take to a video: `play`, `mux` and `retake render`.

mod capture;
mod edit;
mod faults;
mod h264;
mod hooked;
pub mod media;
mod memory;
mod mux;
mod mux_faults;
mod mux_joins;
mod play;
mod render;
mod reshoot;
mod stills;
mod trailer;

use crate::support::{Background, Run, Scratch, wait_until};
use media::Decoded;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

/// Sixteen frames. The game moves in five of them, and beeps in one.
pub const KEYS: &str = "2 press go\n7 release go\n4 press beep\n5 release beep\n16 end\n";

/// A folder with the game of `tests/fixtures/video` as `./card`, and a script as `keys.txt`.
fn with_card(script: &str) -> Scratch {
    let card = Path::new(env!("CARGO_BIN_EXE_retake")).with_file_name("examples/card");
    assert!(card.exists(), "{} is missing: run `make test`", card.display());
    let scratch = Scratch::new();
    symlink(card, scratch.path("card")).unwrap();
    scratch.write("keys.txt", script);
    scratch
}

/// The same, and `a.take` of the game with these arguments.
#[track_caller]
pub fn with_take(script: &str, arguments: &str) -> Scratch {
    let scratch = with_card(script);
    scratch.sh(&format!("rec -o a.take --script keys.txt -- ./card {arguments}")).ok();
    scratch
}

/// The frame stream that a command prints.
#[track_caller]
fn stream(scratch: &Scratch, script: &str) -> Decoded {
    Decoded::stream(&scratch.sh(script).ok().stdout)
}

/// Requires a message, `out/old.mp4` as it was, and no other new file.
#[track_caller]
fn assert_failed_cleanly(scratch: &Scratch, run: Run, code: i32, words: &str) {
    run.exits(code).says(words);
    assert_eq!(scratch.list("out"), ["old.mp4"]);
    assert_eq!(scratch.text("out/old.mp4"), "old");
    assert_eq!(scratch.list("../tmp"), [""; 0]);
}

/// The process id of a tool's ffmpeg, once it has one.
fn ffmpeg_of(tool: &Background) -> String {
    let is_ffmpeg =
        |id: &&str| fs::read_to_string(format!("/proc/{id}/comm")).is_ok_and(|it| it == "ffmpeg\n");
    let mut ffmpeg = None;
    wait_until("ffmpeg runs", || {
        let threads = fs::read_dir(format!("/proc/{}/task", tool.id())).unwrap().flatten();
        let children: String =
            threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
        ffmpeg = children.split_whitespace().find(is_ffmpeg).map(str::to_owned);
        ffmpeg.is_some()
    });
    ffmpeg.unwrap()
}

fn is_running(process_id: &str) -> bool {
    Path::new("/proc").join(process_id).exists()
}
