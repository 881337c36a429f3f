//! Games that start themselves again.

use super::{record, replay, told};
use crate::support::{Display, Scratch};

const SCRIPT: &str = "fps 50\n2 press a\n3 pad 0 connect\n20 press b\n30 end";

#[test]
fn the_take_goes_on_in_the_new_process_with_its_clock_and_what_is_held() {
    let scratch = Scratch::with_game("world-game");
    for way in ["exec", "fork", "spawn"] {
        let game = format!("./world-game restart {way}");
        let run = record(&scratch, SCRIPT, &game).ok();
        assert_eq!(told(&run), ["level at 100.2 s, a is down, 1 pad"], "{way}");
        let film = replay(&scratch, &game);
        let blues = Vec::from_iter((0..film.pictures.len()).map(|it| film.pixel(it, 0, 0)[2]));
        assert_eq!(blues, [&[0; 11][..], &[255; 10], &[128; 9]].concat(), "{way}");
    }
}

#[test]
fn a_script_may_run_a_menu_and_then_the_game() {
    let scratch = Scratch::with_game("world-game");
    let game = "sh -c './world-game restart quit; ./world-game restart level'";
    record(&scratch, SCRIPT, game).ok().says("30 frames");
    assert_eq!(replay(&scratch, game).pixel(29, 0, 0), [0, 0, 128]);
}

#[test]
fn a_game_may_leave_its_launcher_before_it_has_a_window() {
    let (scratch, game) = (Scratch::with_game("world-game"), "./world-game restart daemon");
    record(&scratch, SCRIPT, game).ok().says("30 frames");
    assert_eq!(replay(&scratch, game).pixel(29, 0, 0), [0, 0, 128]);
}

#[test]
fn live_play_goes_on_too() {
    let (scratch, game) = (Scratch::with_game("world-game"), "./world-game restart fork");
    let display = Display::start(&scratch);
    let live = scratch.sh(&display.on(&format!("rec -o a.take --frames 30 -- {game}"))).ok();
    assert_eq!(told(&live).len(), 1);
    assert_eq!(replay(&scratch, game).pixel(29, 0, 0), [0, 0, 255]);
}

#[test]
fn a_game_on_x_gets_its_server_and_the_players_window_back() {
    let scratch = Scratch::with_game("pad-game");
    let display = Display::start(&scratch);
    let game = "sh -c './pad-game once; exec ./pad-game udev'";
    let run = scratch.sh(&display.on(&format!("rec -o a.take --frames 60 -- {game}")));
    run.ok().says("60 frames");
    assert_eq!(replay(&scratch, game).pictures.len(), 60);
}
