//! Saved state.

use crate::support::Scratch;

#[test]
fn saved_state_travels_in_the_take_and_the_players_own_is_left_alone() {
    let scratch = Scratch::with_sdl_game();
    scratch.write("../home/runs", "100\n");
    scratch.write("my saves/runs", "41\n");
    let rec = "rec --headless --frames 5";
    scratch.sh(&format!("{rec} -o fresh.take -- ./sdl-game save")).ok().says("run 1\n");
    scratch
        .sh(&format!("{rec} -o a.take --home 'my saves' -- ./sdl-game save"))
        .ok()
        .says("run 42\n");
    assert_eq!(scratch.text("my saves/runs"), "41\n");

    scratch.sh("rm -r 'my saves'").ok();
    for _ in 0..2 {
        scratch.sh("play a.take --verify -- ./sdl-game save").ok().says("run 42\n");
    }
    assert_eq!(scratch.text("../home/runs"), "100\n");
}

#[test]
fn the_systems_shared_scores_cannot_be_written() {
    let scratch = Scratch::with_sdl_game();
    let game = "sh -c 'echo 1 > /var/games/no-such-folder/scores; exec ./sdl-game'";
    let run = scratch.sh(&format!("LC_ALL=C rec -o a.take --headless --frames 1 -- {game}"));
    run.ok().says("Permission denied");
}

#[test]
fn a_games_temporary_files_go_with_it() {
    let scratch = Scratch::with_sdl_game();
    scratch.sh("rec -o a.take --headless --frames 1 -- sh -c 'mktemp && exec ./sdl-game'").ok();
    assert_eq!(scratch.list("../tmp"), [""; 0]);
}
