//! What is refused, before anything renders.

use super::{command, write_still};
use crate::video::{KEYS, with_take};

#[test]
fn every_bad_row_is_reported_with_its_line_and_no_game_runs() {
    let scratch = with_take(KEYS, "");
    write_still(&scratch, "a.png", (2, 2), [0; 4]);
    scratch.write("cut.png", &scratch.read("a.png")[..40]);
    let long_text = format!("a.png,,,,,,{}", "a".repeat(501));
    let faults = [
        ("b.take", "cannot open b.take"),
        ("keys.txt", "keys.txt"),
        ("cut.png", "cannot read cut.png"),
        (",1", "there is no source"),
        ("a.take,16", "from 16 is past the end of a.take, which has 16 frames"),
        ("a.take,,1:05", "to 1:05 is past the end"),
        ("a.take,10,,1s", "a length of 1s is past the end"),
        ("a.take,bos", "nor a marker of a.take"),
        ("a.take,5,5", "from must come before to"),
        ("a.take,,5,1s", "to and length both"),
        ("a.png,,,2", "column length: \"2\" is not a time with its unit"),
        ("a.png,,,2:00:00", "the limit of an hour"),
        ("a.png,1", "a still has no from"),
        ("a.take,,,,0", "column speed"),
        ("a.take,,,,,1s", "the fade is longer than the shot"),
        ("a.take,,,,,,One, two", "column focus"),
        ("a.take,,,,,,,,touch x", "no game is called \"touch x\""),
        (&long_text, "the limit of 500 characters"),
    ];
    let rows = faults.map(|(row, _)| row).join("\n");
    let rows = format!("{rows}\na.take,,,,,0.2s\na.take,,,,,0.1s");
    let run = scratch.sh(&command(&scratch, &rows, "-- touch x")).exits(2);
    let words = faults.iter().map(|(_, words)| *words).zip(2..);
    let expected = Vec::from_iter(words.chain([("the shot before lasts only 0.067s", 21)]));
    assert_eq!(run.stderr.lines().count(), expected.len(), "{}", run.stderr);
    for (said, (words, line)) in run.stderr.lines().zip(expected) {
        assert!(
            said.contains(&format!("shots.csv, line {line}")) && said.contains(words),
            "{said}"
        );
    }
    assert!(run.stdout.is_empty() && !scratch.path("x").exists());
}

#[test]
fn a_list_or_an_option_that_cannot_work_is_refused() {
    let scratch = with_take(KEYS, "");
    let many = "a.take\n".repeat(501);
    for (rows, options, words) in [
        ("", "-- touch x", "shots.csv has no shots"),
        (&many, "-- touch x", "over the limit of 500 shots"),
        ("a.take", "", "line 2: a take needs its game"),
        ("a.take", "--game a", "give a name and a command"),
        ("a.take", "--game a=b --game A=c", "the name \"A\" twice"),
        ("a.take", "--font keys.txt -- touch x", "not a TrueType or OpenType font"),
        ("a.take", "--music no.ogg -- touch x", "no.ogg"),
        ("a.take", "--jobs 2 -- gdb --args touch x", "leave out --jobs"),
        ("a.take", "--stems s -- touch x", "use `retake render`"),
    ] {
        scratch.sh(&command(&scratch, rows, options)).exits(2).says(words);
    }
    write_still(&scratch, "a.png", (2, 2), [0; 4]);
    scratch.sh("mv a.png a.gif; printf 'source\na.gif' >shots.csv").ok();
    scratch.sh("retake edit shots.csv -o a.gif").exits(2).says("a.gif is also an input");
    assert!(!scratch.path("x").exists());
}
