//! Input, from a script and live.

use super::{game, log_of, record, with_game};
use crate::hook::{SQUARE, logged, replay};
use crate::support::{Display, Scratch, wait_until};

#[test]
fn keys_text_the_mouse_and_a_pad_reach_the_page() {
    let script = "1 press left_shift\n2 press a\n3 release a\n3 release left_shift\n\
                  4 mouse 5 115\n5 mouse_down\n6 mouse_up\n7 type hi\n8 press backspace\n\
                  9 wheel 1\n10 mouse_down right\n\
                  11 pad 0 axis leftx -0.5\n12 pad 0 press start\n13 pad 0 release start\n\
                  14 press l silent\n15 mouse 0 0 7 0\n16 press escape\n18 end";
    let log = "1: keydown ShiftLeft Shift 16|2: keydown KeyA A 65|3: keyup KeyA A 65|\
               3: keyup ShiftLeft Shift 16|4: move 5 115 5|6: click input 5 115|7: typed h|7: typed hi|\
               8: keydown Backspace Backspace 8|8: typed h|9: wheel -120|10: contextmenu input 5 115|\
               11: pad standard|12: start -0.5|14: keydown KeyL l 76|14: locked true|15: move 5 115 7|\
               16: locked false";
    assert_eq!(log_of(script, "input"), log);
}

#[test]
fn what_the_mouse_is_over_has_its_hover_style() {
    let scratch = with_game();
    record(&scratch, "1 mouse 158 118\n2 mouse 20 20\n3 end", &game("")).ok();
    let film = replay(&scratch, &game(""));
    assert_eq!(
        [0, 1, 2].map(|frame| film.pixel(frame, 151, 111)),
        [[0, 0, 255], [0, 255, 0], [0, 0, 255]]
    );
}

#[test]
fn live_play_replays_with_no_display_and_closing_the_window_ends_it() {
    let (scratch, game) = (with_game(), game("input&buffer"));
    let display = Display::start(&scratch);
    scratch.sh(&display.on("xdotool mousemove 100 100")).ok();
    let rec =
        scratch.spawn(&display.on(&format!("exec rec -o a.take --display 640x480 -- {game}")));
    let picture = "ffmpeg -v error -f x11grab -i $DISPLAY -frames:v 1 -pix_fmt rgb24 -f rawvideo -";
    let shows_square = || scratch.sh(&display.on(picture)).stdout.chunks(3).any(|it| it == SQUARE);
    wait_until("the window shows the game", shows_square);
    let act = |action: &str| display.act(&scratch, "web-game", action);
    for (action, effect) in [
        ("windowfocus --sync $window click 1", "click canvas"),
        ("mousemove --window $window 100 100 click 3", "contextmenu canvas"),
        ("key F12 space", "ended"),
        ("key shift+q click 4", "wheel -120"),
    ] {
        act(action);
        wait_until(effect, || rec.stderr().contains(effect));
    }
    let closer = Scratch::with_game("x11-game");
    closer.sh(&display.on("./x11-game close-another")).ok();
    let live = rec.wait().ok().says("keydown KeyQ Q 81");
    assert!(!live.stderr.contains("F12") && !live.stderr.contains("click canvas 0 0"));
    drop(display);
    let again = scratch.sh(&format!("play a.take --verify -- {game}")).ok();
    assert_eq!(logged(&again.stderr), logged(&live.stderr)[..logged(&again.stderr).len()]);
    again.says("wheel -120");
    assert_eq!(scratch.sh("retake info a.take --json").ok().json()["markers"][0]["name"], "mark1");
}
