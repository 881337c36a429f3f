//! Every kind of input reaches the game in its frame.

use super::{BACKGROUND, film, logged, record, replay, square, steps};
use crate::support::Scratch;

#[test]
fn keys_text_the_mouse_pads_and_focus_arrive_in_their_frames() {
    let scratch = Scratch::with_sdl_game();
    let script = "2 press left_shift\n3 press a\n4 release a\n5 type héllo\n6 mouse 30 40\n\
                  7 click right\n8 wheel -2\n9 pad 0 connect\n10 pad 0 press start\n\
                  11 pad 0 axis lefty -1\n12 pad 0 disconnect\n13 pad 0 connect\n\
                  14 window blur\n15 window focus\n16 window close\n60 end";
    let run = record(&scratch, script, "./sdl-game log").ok().says("has 17 frames");
    let expected = [
        "0: focus",
        "2: press Left Shift",
        "3: press A",
        "3: text A",
        "4: release A",
        "5: text héllo",
        "6: mouse 30 40",
        "7: click 3 at 30 40",
        "8: wheel -2",
        "9: pad added",
        "10: pad button start",
        "11: pad axis 1 -32767",
        "12: pad removed",
        "13: pad added",
        "14: blur",
        "15: focus",
    ];
    assert_eq!(logged(&run.stderr), expected);
    assert_eq!(logged(&scratch.sh("play a.take --verify -- ./sdl-game log").ok().stderr), expected);
}

#[test]
fn a_captured_mouse_moves_without_going_anywhere() {
    let scratch = Scratch::with_sdl_game();
    let run = record(&scratch, "1 mouse 0 0 -500 7\n3 end", "./sdl-game log relative").ok();
    assert_eq!(logged(&run.stderr), ["0: focus", "1: motion -500 7"]);
}

#[test]
fn input_is_in_the_picture_of_its_own_frame() {
    let film = film("3 press right\n5 release right\n7 end", "");
    let places: Vec<_> = (0..7).filter_map(|frame| square(&film, frame)).collect();
    assert_eq!(places, [72, 72, 72, 73, 74, 74, 74]);
}

#[test]
fn after_a_resize_the_picture_is_fitted_into_the_first_size() {
    let scratch = Scratch::with_sdl_game();
    for game in ["./sdl-game", "./sdl-game surface hz=60", "./sdl-game gl"] {
        record(&scratch, "3 window resize 320x240\n6 end", game).ok();
        let film = replay(&scratch, game);
        assert_eq!(steps(&film)[..3], [0, 1, 2], "{game}");
        assert_eq!(film.header.size.to_string(), "160x120");
        // The square is now half as large, and the far corner is drawn too.
        assert_eq!(film.pixel(5, 40, 30), super::SQUARE, "{game}");
        assert_eq!(film.pixel(5, 150, 100), BACKGROUND, "{game}");
    }
}

#[test]
fn full_screen_is_the_display_that_the_take_has() {
    let scratch = Scratch::with_sdl_game();
    for (asked, given) in [("0x0", "320x240"), ("320x180", "320x240"), ("160x120", "160x120")] {
        let game = format!("./sdl-game fullscreen size={asked}");
        scratch
            .sh(&format!("rec -o a.take --headless --frames 1 --display 320x240 -- {game}"))
            .ok();
        assert_eq!(replay(&scratch, &game).header.size.to_string(), given);
    }
}

#[test]
fn the_mouse_is_in_the_renderers_logical_pixels() {
    let scratch = Scratch::with_sdl_game();
    let script = "1 mouse 59 59\n2 click left\n3 window resize 320x120\n4 mouse 139 59\n5 end";
    let run = record(&scratch, script, "./sdl-game log logical=30x30").ok();
    let expected =
        ["0: focus", "1: mouse 9 14", "2: click 1 at 9 14", "3: size 320x120", "4: mouse 9 14"];
    assert_eq!(logged(&run.stderr), expected);
}
