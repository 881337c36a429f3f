//! A sheet's values, on their way into a hooked game.

use super::{PYGAME, edit, scripted, with_examples, with_lines};
use crate::hook::logged;
use crate::support::{Display, wait_until};

const DECLARED: &str = "0 tweak top_speed 9.5\n0 tweak lives 3\n0 tweak name Ada\n";

#[test]
fn a_game_starts_with_the_sheets_values_and_so_does_its_replay() {
    let scratch = with_lines(&format!("{DECLARED}100 tweak rain false\n100 tweaks"));
    scratch.write("a.csv", "Top Speed;12\nname;007\nrain;yes\n");
    let values = r#"{"top_speed":12.0,"name":"007","rain":true}"#;
    let felt = [format!("-1 {values}"), format!("100 {values}")];
    let rec = scratch.sh("echo 2s end | rec -o a.take --script - --tweaks a.csv -- ./report-game");
    assert_eq!(logged(&rec.ok().stderr), felt);
    for again in [
        "play a.take --verify",
        "retake script a.take | rec -o b.take --script -",
        "retake shrink a.take -o c.take --test '! retake script $1 | grep -c tweak | grep 3' -- ./report-game
         play c.take --verify",
    ] {
        let run = scratch.sh(&format!("{again} -- ./report-game")).ok();
        assert_eq!(logged(&run.stderr)[0], felt[0], "{again}");
    }

    scratch.write("b.csv", "lives,5\nname,Bo\ngrip,2");
    let play = scratch.sh("play a.take --verify --tweaks b.csv -- ./report-game").ok();
    let play = play.says("cell A3: the game has no tweak \"grip\"");
    assert_eq!(
        logged(&play.stderr)[0],
        r#"-1 {"top_speed":12.0,"rain":true,"lives":5,"name":"Bo"}"#
    );
}

#[test]
fn the_file_changes_in_the_frame_that_the_take_says() {
    let scratch = with_lines(&format!("{DECLARED}4 tweaks\n5 tweaks"));
    scratch.write("keys.txt", "5 tweak lives 1\n9 end");
    for command in ["rec -o a.take --script keys.txt", "play a.take --verify"] {
        let run = scratch.sh(&format!("{command} -- ./report-game")).ok();
        assert_eq!(logged(&run.stderr), ["-1 {}", "4 {}", r#"5 {"lives":1}"#]);
    }
}

#[test]
fn a_sheet_for_a_game_that_declares_nothing_is_trouble_and_loses_no_take() {
    let scratch = with_lines("");
    scratch.write("a.csv", "lives,5");
    for command in ["rec -o a.take --headless --frames 3", "play a.take --verify"] {
        let run = scratch.sh(&format!("{command} --tweaks a.csv -- ./report-game"));
        run.exits(2).says("declares no tweaks");
    }
}

#[test]
fn a_saved_sheet_is_felt_in_live_play_and_the_take_has_the_change() {
    let scratch = with_examples();
    // In one write, or the note of the change may land in the middle of a line.
    let felt = "    print('gravity %s\\n' % retake.tweak('gravity', 0.5), end='', flush=True)\n    distance +=";
    edit(&scratch, "    distance +=", felt);
    scratch.write("a.csv", "gravity,1");
    let display = Display::start(&scratch);
    let rec = scratch.spawn(&display.on(&format!("exec rec -o a.take --tweaks a.csv -- {PYGAME}")));
    wait_until("the game plays", || rec.stderr().contains("gravity 1.0"));
    scratch.write("a.csv", "gravity,2");
    wait_until("it has the new value", || rec.stderr().contains("gravity 2.0"));
    rec.signal("INT");
    let live = rec.wait().ok();

    assert!(
        matches!(&scripted(&scratch, "tweak")[..], [first, _] if first == "0 tweak gravity 1.0")
    );
    let replay = scratch.sh(&format!("rm a.csv; play a.take --verify -- {PYGAME}")).ok();
    let count = |said: &str| ["gravity 1.0", "gravity 2.0"].map(|it| said.matches(it).count());
    assert_eq!(count(&replay.stderr), count(&live.stderr));
}

#[test]
fn one_command_reads_its_sheet_once_and_looks_for_the_games_tweaks_once() {
    let scratch = with_lines(DECLARED);
    scratch.sh("rec -o a.take --headless --frames 3 -- ./report-game").ok();
    let game = "sh -c 'exec ./report-game >>starts'";
    let play = format!("play a.take --profile a.csv --repeat 3 --tweaks - -- {game}");
    let run = scratch.sh(&format!("printf 'lives,5\\ngrip,2' | {play}")).ok();
    assert_eq!(run.stderr.matches("has no tweak \"grip\"").count(), 1, "{}", run.stderr);
    let tweaked = r#"-1 {"lives":5}"#;
    assert_eq!(logged(&scratch.text("starts")), ["-1 {}", tweaked, tweaked, tweaked]);
}
