//! Nothing overwrites a take by accident.

use super::{info, with_games};
use crate::support::{Scratch, wait_until};

const REC: &str = "rec --headless --frames 5";

fn with_a_take() -> (Scratch, Vec<u8>) {
    let scratch = with_games();
    scratch.sh(&format!("{REC} -o a.take -- ./sdl-game")).ok();
    let take = scratch.read("a.take");
    (scratch, take)
}

#[test]
fn a_take_has_one_writer_from_before_its_first_frame() {
    let (scratch, _) = with_a_take();
    let first = scratch.spawn(&format!(
        "mkfifo go; ln -s b.take link
        exec {REC} --seed 1 -o b.take -- sh -c ': > started; cat go; exec ./catch'"
    ));
    wait_until("the first game has started", || scratch.path("started").exists());
    for second in [
        &format!("{REC} -o b.take -- ./catch"),
        &format!("{REC} -o link -- ./catch"),
        "retake dump a.take | retake load -o ./b.take",
    ] {
        scratch.sh(second).exits(2).says("another tool is writing a take there");
    }
    scratch.sh(": > go").ok();
    first.wait().ok();
    assert_eq!(info(&scratch, "b.take")["seed"], 1);
    scratch.sh(&format!("{REC} -o b.take -- ./catch")).ok();
}

#[test]
fn only_a_take_replaces_a_take() {
    let (scratch, take) = with_a_take();
    scratch.sh("cp a.take b.take").ok();
    for (script, cause) in [
        ("play - -o a.take -- ./sdl-game < a.take", "a.take is also an input"),
        ("retake shrink - -o a.take -- ./sdl-game < a.take", "a.take is also an input"),
        ("cat a.take | play - -o a.take -- ./sdl-game", "it is a take"),
        ("mix b.take -o a.take", "it is a take"),
        ("retake dump b.take -o a.take", "it is a take"),
        (&format!("{REC} -o c.take --capture a.take -- ./catch"), "it is a take"),
    ] {
        scratch.sh(script).exits(2).says(cause);
        assert_eq!(scratch.read("a.take"), take, "{script}");
    }
}

#[test]
fn a_read_only_file_stays() {
    let (scratch, take) = with_a_take();
    scratch.sh("echo old > out; chmod a-w a.take out").ok();
    scratch.sh(&format!("{REC} -o a.take -- ./catch")).exits(2).says("a.take: it is read-only");
    scratch.sh("retake dump a.take -o out").exits(2).says("out: it is read-only");
    let update = "retake verify a.take --update -- ./sdl-game size=99x99 >&2";
    scratch.sh(update).exits(1).says("it is read-only");
    assert_eq!((scratch.read("a.take"), scratch.text("out")), (take, "old\n".into()));
}

#[test]
fn update_keeps_a_hooked_take_of_another_game() {
    let (scratch, take) = with_a_take();
    scratch.sh("cp -L sdl-game renamed; cp renamed other; echo >> other").ok();
    let update =
        |game| scratch.sh(&format!("retake verify a.take --update -- {game} size=99x99 >&2"));
    update("./other").exits(1).says(r#"of another game: "sdl-game", not "other""#);
    assert_eq!(scratch.read("a.take"), take);
    update("./renamed").ok().says("1 updated");
}

#[test]
fn a_link_is_written_through_even_if_it_leads_nowhere_yet() {
    let scratch = with_games();
    let script = format!(
        "mkdir real; for name in a.take a.txt frames; do ln -s real/$name $name; done
        for twice in 1 2; do
            {REC} -o a.take -- ./catch
            retake script a.take -o a.txt
            play a.take --size 4x4 -o frames/ -- ./catch
        done
        test -L a.take -a -L a.txt -a -L frames"
    );
    scratch.sh(&script).ok();
    assert_eq!(scratch.list("real"), ["a.take", "a.txt", "frames"]);
    assert_eq!(scratch.list("real/frames").len(), 5);
}

#[test]
fn what_a_killed_tool_leaves_is_cleared_by_the_next() {
    let (scratch, _) = with_a_take();
    let stuck = "-- sh -c ': > started; exec sleep 1000' < a.take";
    for tool in ["rec --headless -o b.take", "play - -o frames/", "retake render - -j 2 -o b.mp4"] {
        let killed = scratch.spawn(&format!("exec {tool} {stuck}"));
        wait_until("the game has started", || scratch.path("started").exists());
        killed.signal("KILL");
        killed.wait().exits(137);
        assert!(scratch.list("")[0].starts_with(".retake-") && !scratch.list("../tmp").is_empty());

        scratch.sh(&format!("{REC} -o a.take -- ./sdl-game; rm started")).ok();
        assert_eq!(scratch.list(""), ["a.take", "catch", "sdl-game"], "{tool}");
        assert_eq!(scratch.list("../tmp"), [""; 0], "{tool}");
    }
}
