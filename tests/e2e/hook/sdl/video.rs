//! The video is what the player saw.

use super::{Live, film, record, scratch_for};
use crate::support::Scratch;
use crate::video::media::Decoded;

const GREY: [u8; 3] = [0x40; 3];
const RED: [u8; 3] = [255, 0, 0];

#[test]
fn the_video_is_of_the_main_window_and_not_of_a_splash_or_a_tool() {
    let (scratch, game) = scratch_for("desktop-trial windows");
    record(&scratch, "15 end", &game).ok();
    // What the tool window shows is no part of the check.
    let film = super::replay(&scratch, &format!("{game} 1"));
    assert_eq!(film.header.size.to_string(), "64x48");
    assert_eq!([9, 11, 14].map(|frame| film.pixel(frame, 20, 24)), [RED, [1, 0, 255], [4, 0, 255]]);
}

#[test]
fn a_click_goes_to_the_window_that_it_was_in() {
    let live = Live::start("", "", "desktop-trial windows");
    live.wait_for("ready");
    live.act("mousemove 210 10 click 1", "click in the tool");
    live.act("mousemove 10 10 click 1", "click in the game");
    live.stop();
}

#[test]
fn the_cursor_shows_while_the_game_has_one_and_the_mouse_is_in_use() {
    let (scratch, game) = scratch_for("desktop-trial cursor");
    record(&scratch, "2 mouse 20 20\n130 end", &game).ok();
    let play = |option| {
        Decoded::stream(&scratch.sh(&format!("play a.take {option} -- {game}")).ok().stdout)
    };
    let at_mouse =
        |film: &Decoded| [1, 2, 10, 12, 14, 121, 122].map(|frame| film.pixel(frame, 20, 20));
    let (film, [black, white]) = (play(""), [[0; 3], [255; 3]]);
    assert_eq!(at_mouse(&film), [GREY, RED, black, white, GREY, white, GREY]);
    assert_eq!([15, 16, 23, 24].map(|x| film.pixel(2, x, 16)), [GREY, RED, RED, GREY]);
    assert_eq!([21, 22].map(|x| film.pixel(10, x, 20)), [white, GREY]);
    assert_eq!(at_mouse(&play("--cursor on"))[6], white);
    assert_eq!(at_mouse(&play("--cursor off")), [GREY; 7]);
}

#[test]
fn a_game_on_the_private_server_has_its_cursor_too() {
    let (_, film) = film("2 mouse 20 20\n4 end", "xlib-trial cursor");
    assert_eq!([18, 19, 20, 21].map(|x| film.pixel(3, x, 20)), [GREY, RED, RED, GREY]);
    assert_eq!(film.pixel(1, 20, 20), GREY);
}

#[test]
fn a_released_take_has_no_cursor_unless_it_is_asked_for() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "1 mouse 100 30\n3 end", "./sdl-game").ok();
    scratch.sh(r#"retake dump a.take | sed 's/"behaviour":2/"behaviour":1/' | retake load -o old.take"#).ok();
    let tip = |option| {
        let run = scratch.sh(&format!("play old.take --checks exit {option} -- ./sdl-game")).ok();
        Decoded::stream(&run.stdout).pixel(2, 100, 30)
    };
    assert_eq!([tip(""), tip("--cursor auto")], [crate::hook::SQUARE, [0; 3]]);
}

#[test]
fn gamma_and_opacity_are_in_the_video() {
    let (_, film) = film("7 end", "desktop-trial gamma");
    let pixels = [1, 2, 4, 6].map(|frame| film.pixel(frame, 0, 0));
    assert_eq!(pixels, [GREY, [0x80; 3], [0xbf, 0x80, 0x80], [0x20; 3]]);
}

#[test]
fn only_the_updated_part_of_a_surface_shows_or_is_checked() {
    let (scratch, game) = scratch_for("desktop-trial corner");
    record(&scratch, "5 end", &game).ok();
    let film = super::replay(&scratch, &format!("{game} 1"));
    assert_eq!([film.pixel(4, 9, 9), film.pixel(4, 10, 9)], [RED, [0, 0, 255]]);
}

#[test]
fn a_surface_scrolls_down_and_up_when_it_is_drawn_on_itself() {
    assert_eq!(film("1 end", "desktop-trial scroll").0, ["ready", "1 1 2 3", "2 3 4 4"]);
}

#[test]
fn a_texture_that_cannot_be_made_keeps_sdls_own_reason() {
    let (scratch, game) = scratch_for("desktop-trial empty-texture");
    record(&scratch, "1 end", &game).ok().says("Texture dimensions can't be 0");
}

#[test]
fn a_video_that_is_black_or_still_gets_a_warning_even_under_a_moving_cursor() {
    let warning = |trial: &str, tool: &str| {
        let (scratch, game) = scratch_for(trial);
        record(&scratch, "2 mouse 5 5\n4 mouse 9 9\n12 end", &game).ok();
        let said = scratch.sh(&format!("{tool} -- {game}")).ok().stderr;
        Vec::from_iter(
            ["black", "still"].map(|it| said.matches(&format!("{it} throughout")).count()),
        )
    };
    assert_eq!(warning("desktop-trial black", "play a.take -o a.nut"), [1, 0]);
    assert_eq!(warning("desktop-trial", "retake render a.take --jobs 2 -o a.mkv"), [0, 1]);
    assert_eq!(warning("opengl-trial", "play a.take -o a.nut"), [0, 0]);
}
