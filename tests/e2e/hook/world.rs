//! A game finds the same language, user, machine and memory wherever it runs.

use super::told;
use crate::support::{Display, Scratch};

const REC: &str = "rec -o a.take --headless --seed 1 -- ./world-game";
const PLAY: &str = "play a.take --verify -- ./world-game";

#[test]
fn a_replay_has_the_players_language_and_time_zone() {
    let scratch = Scratch::with_game("world-game");
    let player = "LC_ALL= LC_MESSAGES=fy_NL.ISO-8859-1 LANG=C TZ='<+0545>-5:45'";
    let runs = [
        format!("{player} {REC} locale"),
        format!("LC_ALL=C LANGUAGE=fr TZ=EST5 {PLAY} locale"),
        format!("retake dump a.take | retake load -o b.take; mv b.take a.take; {PLAY} locale"),
    ];
    for command in runs {
        assert_eq!(told(&scratch.sh(&command).ok()), ["fy_NL.UTF-8, fy, 07:31 +0545"], "{command}");
    }
    let run = scratch.sh(&format!("LC_ALL=C TZ=UTC0 {REC} locale")).ok();
    assert_eq!(told(&run), ["en_US.UTF-8, en, 01:46 UTC"]);
}

#[test]
fn a_strangers_take_cannot_name_a_file_as_its_language_or_zone() {
    let scratch = Scratch::with_game("world-game");
    scratch.sh(&format!("LC_ALL=C TZ=UTC0 {REC} locale; retake dump a.take > a.jsonl")).ok();
    for value in ["en_US", "UTC"] {
        let forge = format!(r#"sed 's|"{value}"|"../x"|' a.jsonl | retake load -o a.take"#);
        let run = scratch.sh(&format!("{forge}; {PLAY} locale")).exits(2);
        assert!(told(&run.says("language or time zone is not")).is_empty());
    }
}

#[test]
fn the_user_the_machine_and_the_lesser_clocks_are_pinned() {
    let scratch = Scratch::with_game("world-game");
    let first = scratch.sh(&format!("{REC} machine")).ok();
    let expected = [
        "user player player player 1000",
        "host localhost localhost",
        "processors 2 2 2",
        "program world-game",
        "ran 150 500000 101",
    ];
    assert_eq!(told(&first)[..5], expected);
    let one_processor = "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$')";
    let again = scratch.sh(&format!("USER=other {one_processor} {PLAY} machine")).ok();
    assert_eq!(told(&again), told(&first));
}

/// Records live, and replays drawn and undrawn among more and more variables.
fn assert_is_the_same_in_any_environment(scratch: &Scratch, game: &str) {
    let display = Display::start(scratch);
    let live = scratch.sh(&display.on(&format!("rec -o a.take -- {game}"))).ok();
    assert!(!told(&live).is_empty());
    for (count, way) in [(1, "--verify"), (7, "-o /dev/null"), (300, "--verify")] {
        let more = format!("env $(seq -f 'MORE_%g=sixteen-bytes' {count})");
        let again = scratch.sh(&format!("{more} play a.take {way} -- {game}")).ok();
        assert_eq!(told(&again), told(&live), "{count} more");
    }
}

#[test]
fn addresses_and_a_stack_that_was_never_set_are_the_same_in_any_environment() {
    assert_is_the_same_in_any_environment(&Scratch::with_game("world-game"), "./world-game memory");
}

#[test]
fn so_is_the_order_of_a_set_of_pythons_objects() {
    let scratch = Scratch::new();
    let game = "import os, json, pygame
class Foe:
    def __init__(self, number):
        self.number = number
early = {Foe(number) for number in range(40)}
pygame.init()
pygame.display.set_mode((64, 48))
for _ in range(3):
    foes = early | {Foe(number) for number in range(40)}
    os.write(2, f'game: {[foe.number for foe in foes]}\\n'.encode())
    pygame.display.flip()
    pygame.time.wait(20)";
    scratch.write("game.py", game);
    assert_is_the_same_in_any_environment(&scratch, "/usr/bin/python3 game.py");
}
