//! A C game records, lists and watches takes by itself.

use super::{Linking, built, compile, with_a_take, with_counter};
use crate::support::{Scratch, wait_until};

#[test]
fn it_records_lists_and_watches_under_any_path() {
    let scratch = with_counter();
    let path = "-my 100% replays: 'é' 日本/a.take";
    scratch.sh(&format!(r#"./counter record "{path}""#)).ok();
    assert_eq!(
        scratch.sh(&format!(r#"./counter list "$(dirname -- "{path}")""#)).ok().text(),
        format!("{path} counter 1 frames=50 fps=50 complete=1 x=20 beeps=1 driver=0Zoë fair=1\n")
    );
    assert_eq!(scratch.sh(&format!(r#"./counter watch "{path}""#)).ok().text(), "x=1048 beeps=1\n");
}

#[test]
fn its_take_names_no_command_user_or_absolute_path() {
    let scratch = with_a_take();
    let dump = scratch.sh("retake dump a.take").ok().text();
    assert!(dump.contains(r#""command":[]"#) && dump.contains(r#""click.wav""#), "{dump}");
    assert!(!dump.contains(r#""/"#) && !dump.contains("a.take"), "{dump}");
}

#[test]
fn wrong_takes_and_wrong_calls_are_errors() {
    with_a_take().sh("./counter refuse a.take").ok();
}

#[test]
fn a_strangers_take_ends_with_a_reason_or_plays_and_never_harms_the_game() {
    let scratch = with_a_take();
    let (whole, dump) = (scratch.read("a.take"), scratch.sh("retake dump a.take").ok().text());
    let forgeries = [
        (r#""counter""#, r#""chess\u0000""#, "-5 the replay is of another game"),
        (r#""version":"1""#, r#""version":"2""#, "-6 the replay is of another version"),
        (r#""warp""#, r#""\u0000""#, "-8 the replay went out of step"),
        (r#""move""#, r#""fly""#, "-8 the replay went out of step"),
    ];
    for (number, (real, forged, _)) in forgeries.iter().enumerate() {
        assert!(dump.contains(real), "{dump}");
        scratch.write("forged", dump.replace(real, forged));
        scratch.sh(&format!("mkdir -p takes; retake load -o takes/{number} < forged")).ok();
    }
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 1;
        scratch.write(&format!("takes/{}", forgeries.len() + place * 2), flipped);
        scratch.write(&format!("takes/{}", forgeries.len() + place * 2 + 1), &whole[..place]);
    }
    let said = scratch.sh("./counter try takes").ok().text();
    let said: Vec<_> = said.lines().collect();
    assert_eq!(said.len(), forgeries.len() + whole.len() * 2);
    let (forged, damaged) = said.split_at(forgeries.len());
    for (line, (.., reason)) in forged.iter().zip(forgeries) {
        assert!(line.starts_with(reason), "{line}");
    }
    for [flipped, cut] in damaged.as_chunks().0 {
        assert!(flipped.starts_with("-4 the replay cannot be read: "), "{flipped}");
        assert!(cut.starts_with("-4 ") || *cut == "1 ", "{cut}");
    }
}

#[test]
fn recording_neither_allocates_nor_waits_for_a_stalled_disk() {
    let scratch = Scratch::new();
    compile(&scratch, "$RETAKE_SOURCE/tests/fixtures/sdk/thrift.c", Linking::Shared, "");
    assert_eq!(scratch.sh("./thrift").ok().text(), "1 0 0\n");
    assert_eq!(scratch.sh("retake info --json a.take").json()["frames"], 1300);
}

#[test]
fn a_game_that_is_killed_keeps_all_but_the_last_frame_of_its_take() {
    let scratch = with_counter();
    let game = scratch.spawn("exec ./counter record-and-hang a.take");
    wait_until("the take has caught up", || scratch.sh("./counter list .").text().contains("=99 "));
    game.signal("KILL");
    game.wait().exits(137);
    assert_eq!(scratch.sh("./counter watch a.take").ok().text(), "x=0 beeps=0\n");
    assert_eq!(scratch.sh("retake info --json a.take").json()["complete"], false);
}

#[test]
fn a_full_disk_ends_the_take_with_a_reason_and_the_game_plays_on() {
    let scratch = with_counter();
    let limited = "trap '' XFSZ; ulimit -f 8; ./counter record-until-it-fails a.take";
    scratch.sh(limited).ok().says("a.take: File too large");
    assert_eq!(scratch.list(""), ["a.take", "counter"]);
}

#[test]
fn the_header_declares_just_what_the_library_exports_and_suits_cpp() {
    let script = format!(
        r#"header=$RETAKE_SOURCE/game/capi/include/retake.h
        g++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c++ "$header"
        grep -v '^static' "$header" | grep -oE '\bretake_[a-z_]+\(' | tr -d '(' | sort > declared
        nm -D --defined-only -j '{}' | sort | diff - declared >&2"#,
        built("deps/libretake_c.so").display()
    );
    Scratch::new().sh(&script).ok();
}
