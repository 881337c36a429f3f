//! Bad input and bad luck: a clear message, the old output, and nothing left behind.

use super::*;
use crate::support::wait_until;

#[test]
fn a_bad_sheet_is_refused_with_its_line() {
    let scratch = with_sounds();
    scratch.write("text.wav", "no sound");
    scratch.write("out.wav", "old");
    for (sheet, message) in [
        ("", "cues.csv has no header row with the columns frame (or time) and file"),
        (
            "frame,file\n0,low.wav\n25,gone.wav",
            "line 3: frame 25: the sound \"gone.wav\" is missing",
        ),
        ("frame,file\n0,text.wav", "\"text.wav\": it is not WAV, Ogg Vorbis, FLAC or MP3"),
        ("frame,file\n2.5,low.wav", "line 2, column frame: \"2.5\" is not a frame"),
        ("frame,file\n,low.wav", "line 2: there is no frame or time"),
        ("frame,file\n#REF!,low.wav", "line 2, column frame: \"#REF!\" is not a frame"),
        ("time,file\n#N/A,low.wav", "line 2, column time: \"#N/A\" is not a number"),
        ("frame,file\n1,", "line 2: there is no file"),
        ("time,file\n-1,low.wav", "line 2: -1 is not a time of 0 seconds or more"),
        ("time,file\n1e15,low.wav", "line 2: this is over the limit of a year"),
        ("frame,file,gain\n0,low.wav,-6", "column gain: -6 is not a linear gain"),
        ("frame,file,gain\n0,low.wav,0,5", "line 2: \"5\" lies beyond the last column"),
        ("frame,file,pan\n0,low.wav,50", "column pan: 50 is not a pan from -1 to 1"),
        ("frame,file,pitch\n0,low.wav,0", "column pitch: 0 is not a ratio"),
        ("frame,file,loop\n0,low.wav,often", "line 2: loop is \"often\""),
    ] {
        scratch.write("cues.csv", sheet);
        scratch.sh("mix cues.csv -o out.wav").exits(2).says(message);
    }
    assert_eq!(scratch.text("out.wav"), "old");
}

#[test]
fn what_is_ignored_or_cut_short_gets_a_note() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file,volume\n0,cut.wav,1");
    let run = scratch.sh("head -c 3000 high.wav >cut.wav; mix cues.csv").ok();
    run.says("the column \"volume\" is ignored").says("\"cut.wav\" is cut short");
}

#[test]
fn a_sound_past_the_limits_is_refused_at_once() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file\n0,big.wav");
    let mut wav = scratch.read("low.wav");
    for size in [4..8, 40..44] {
        wav[size.clone()].copy_from_slice(&((1u32 << 30) - size.start as u32).to_le_bytes());
    }
    scratch.write("big.wav", wav);
    let mix = "ulimit -v 900000; mix cues.csv";
    scratch.sh(mix).exits(2).says("over the limit of 93 minutes");
    scratch.sh(&format!("truncate -s 2G big.wav; {mix}")).exits(2).says("over the limit of 1 GiB");
}

#[test]
fn an_endless_pipe_that_is_no_sheet_is_refused_at_once_and_not_copied_to_disk() {
    let mix = "ulimit -f 1000; mix - -o out.wav < /dev/zero";
    Scratch::new().sh(mix).exits(2).says("stdin is not UTF-8 text");
}

#[test]
fn an_output_never_replaces_an_input() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file,bus\n0,low.wav,fx\n0,high.wav,high");
    for options in ["-o cues.csv", "-o ./low.wav", "--mute fx -o low.wav", "--stems . -o out.wav"] {
        scratch.sh(&format!("mix cues.csv {options}")).exits(2).says("is also an input");
    }
    scratch
        .sh("mix cues.csv --stems new -o new/fx.wav")
        .exits(2)
        .says("new/fx.wav would be two outputs");
    assert_eq!(scratch.list(""), ["cues.csv", "high.wav", "low.wav"]);
}

#[test]
fn a_full_disk_a_closed_pipe_and_ctrl_c_leave_the_old_output() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file,pitch,loop\n0,low.wav,50,yes");
    scratch.write("out.wav", "old");
    let before = scratch.list("");
    let mix = "mix cues.csv --frames 1:00:00 --stems stems";

    scratch.sh(&format!("{mix} -o /dev/full")).exits(2).says("No space left");
    scratch.sh(&format!("ulimit -f 9; {mix} -o out.wav")).exits(2).says("cannot write");
    assert_eq!(scratch.sh(&format!("{mix} | head -c 4")).ok().stderr, "");
    let mixing = scratch.spawn(&format!("exec {mix} -o out.wav"));
    wait_until("mix writes", || scratch.list("").len() == before.len() + 2);
    mixing.press_ctrl_c();
    mixing.wait().exits(130).says("interrupted");
    assert_eq!((scratch.list(""), scratch.text("out.wav")), (before, "old".into()));
}
