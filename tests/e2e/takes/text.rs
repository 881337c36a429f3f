//! `info`, `dump`, `load` and `script`.

use super::{info, input, with_games};
use crate::support::Scratch;
use serde_json::json;
use std::io::Write;

const SCRIPT: &str =
    "1s tap return\n70 mouse 32 20\n80 click left\n90 type hé\n95 marker here\n2s end";

#[test]
fn info_says_what_a_take_holds() {
    let scratch = with_games();
    scratch.write("script", "0 axis move 1\n9 axis move 0\n12 marker here\n30 end");
    scratch.sh("rec -o a.take --script script --fps 29.97 --seed 7 -- ./catch").ok();
    let info = info(&scratch, "a.take");
    let expected = json!({
        "frames": 30, "fps": "30000/1001", "seed": 7, "command": ["./catch"], "inputs": 2,
        "complete": true, "stats": {"score": 0}, "markers": [{"frame": 12, "name": "here"}],
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&info[field], value, "{field}");
    }
    let text = scratch.sh("retake info - < a.take").ok().text();
    assert!(text.contains("30 frames at 30000/1001 fps, 1.00 s"), "{text}");
}

#[test]
fn dump_and_script_each_lead_back_to_the_same_bytes() {
    let scratch = with_games();
    scratch.write("script", SCRIPT);
    let script = "rec -o a.take --script script -- ./sdl-game
        retake dump a.take | retake load -o loaded.take
        retake script a.take | rec -o scripted.take --script - -- ./sdl-game";
    scratch.sh(script).ok();
    assert_eq!(scratch.read("loaded.take"), scratch.read("a.take"));
    assert_eq!(scratch.read("scripted.take"), scratch.read("a.take"));
    assert_eq!(input(&scratch, "a.take")[..2], ["60 press return", "66 release return"]);
}

#[test]
fn a_script_from_notepad_makes_the_same_take() {
    let scratch = with_games();
    scratch.write("clean", SCRIPT);
    let saved = format!("\u{feff}My run\n\n{}\n\n", SCRIPT.replace("tap return", "Tap\tRETURN"));
    let saved = saved.replace('\n', "\r\n");
    scratch.write("saved", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let rec = |name| {
        scratch.sh(&format!("rec -o - --seed 1 --script {name} -- ./sdl-game | retake dump"))
    };
    assert_eq!(rec("saved").ok().text(), rec("clean").ok().text());
}

#[test]
fn a_wrong_line_leaves_the_old_take() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --headless --frames 9 -- ./catch").ok();
    let old = scratch.read("a.take");
    let script = "retake dump a.take | sed '3s/trace/trance/' | retake load -o a.take";
    scratch.sh(script).exits(2).says("line 3");
    assert_eq!(scratch.read("a.take"), old);
}

#[test]
fn a_closed_pipe_ends_a_dump_quietly() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --headless --frames 9000 -- ./catch").ok();
    assert_eq!(scratch.sh("retake dump a.take | head -1").ok().stderr, "");
}

#[test]
fn a_signal_while_a_pipe_is_read_leaves_the_old_file_and_no_draft() {
    let scratch = Scratch::new();
    scratch.sh("mkfifo pipe; echo old >out").ok();
    let load = scratch.spawn("exec retake load -o out <pipe");
    let mut pipe = std::fs::File::create(scratch.path("pipe")).unwrap();
    // It is reading, once more than a pipe holds has been written.
    pipe.write_all(&vec![b'\n'; 1 << 17]).unwrap();
    load.signal("TERM");
    load.wait().exits(130);
    assert_eq!(scratch.list(""), ["out", "pipe"]);
    assert_eq!(scratch.text("out"), "old\n");
}
