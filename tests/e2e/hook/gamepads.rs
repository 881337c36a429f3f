//! Gamepads, for a game that reads them from Linux and not from SDL.

use super::{logged, record};
use crate::support::{Display, Scratch, wait_until};

const SCRIPT: &str = "fps 50
    0 pad 0 connect
    3 pad 0 press a
    4 pad 0 axis leftx -1
    5 pad 1 connect
    6 pad 1 press dpdown
    7 pad 1 axis righttrigger 1
    8 pad 0 disconnect
    10 end";

#[test]
fn pads_come_move_and_go_in_their_frames_however_the_game_finds_them() {
    let scratch = Scratch::with_game("pad-game");
    for way in ["evdev", "proc", "udev", "thread"] {
        let run = record(&scratch, SCRIPT, &format!("./pad-game {way}")).ok();
        let expected = [
            "0: event0 is Microsoft X-Box 360 pad",
            "3: button 0x130 1",
            "4: axis 0 -32767",
            "5: event1 is Microsoft X-Box 360 pad",
            "6: axis 0x11 1",
            "7: axis 0x5 255",
            "8: gone",
        ];
        assert_eq!(logged(&run.stderr), expected, "{way}");
    }
}

#[test]
fn the_older_joystick_interface_has_them_too() {
    let run = record(&Scratch::with_game("pad-game"), SCRIPT, "./pad-game js").ok();
    let expected = [
        "0: js0 is Microsoft X-Box 360 pad",
        "3: button 0 1",
        "4: axis 0 -32767",
        "5: js1 is Microsoft X-Box 360 pad",
        "6: axis 7 32767",
        "7: axis 5 32767",
        "8: gone",
    ];
    assert_eq!(logged(&run.stderr), expected);
}

#[test]
fn the_players_pad_reaches_the_game_and_its_replay() {
    let scratch = Scratch::with_game("pad-game");
    scratch.sh(r#"make -C "$RETAKE_SOURCE/tests/fixtures" players-pad"#).ok();
    let display = Display::start(&scratch);
    let rec = r#"SDL_DYNAMIC_API="$RETAKE_SOURCE/target/fixtures/players-pad" exec rec -o a.take"#;
    let rec = scratch.spawn(&display.on(&format!("{rec} -- ./pad-game udev")));
    for (action, effect) in [
        ("touch plugged", "event0 is"),
        ("touch pressed", "button 0x131 1"),
        ("rm plugged", "gone"),
    ] {
        scratch.sh(action).ok();
        wait_until(effect, || rec.stderr().contains(effect));
    }
    rec.press_ctrl_c();
    let live = rec.wait().ok();
    let again = scratch.sh("play a.take --verify -- ./pad-game udev").ok();
    assert_eq!(logged(&again.stderr), logged(&live.stderr));
}
