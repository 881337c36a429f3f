//! What needs a display is the same with one and without.

use super::{Live, film, logged, play_live, record, scratch_for};
use crate::support::wait_until;
use crate::video::media::{BLUE, assert_near, peak};

#[test]
fn cursors_the_clipboard_and_the_desktops_answers() {
    assert_eq!(play_live(20, "desktop-trial cursor").0, ["ready"]);
    let (said, _) = play_live(3, "desktop-trial queries");
    assert_eq!(said[1], "mine, opacity 0.5, border 0, flags 624, power 2");
}

#[test]
fn the_same_in_sdl3() {
    let (said, _) = play_live(3, "desktop3-trial");
    assert_eq!(said, ["mine as c/d", "1 display, opacity 0.5", "cancelled", "ready"]);
    let (_, film) = film("1 click\n3 end", "desktop3-trial");
    assert_eq!([film.pixel(2, 21, 31), film.pixel(2, 22, 31)], [[255, 0, 0], [0x20; 3]]);
    assert_eq!(peak(&film.sound), 0.25);
}

#[test]
fn the_players_answer_to_a_message_box_is_in_the_take() {
    let live = Live::start("", "--frames 10", "desktop-trial dialog");
    live.act(
        "windowfocus $(xwininfo -name question | awk '/Window id/ {print $4}') key Escape",
        "answer",
    );
    assert_eq!(live.finish().0, ["ready", "answer 7"]);
}

#[test]
fn a_script_answers_a_message_box_or_gets_its_default() {
    let (scratch, game) = scratch_for("desktop-trial dialog");
    record(&scratch, "9 end", &game).ok().says("answer 8").says("N is 7 for No, 8 for Yes");
    record(&scratch, "0 action answer button 7\n9 end", &game).ok().says("answer 7");
    let again = format!("retake script a.take | rec -o b.take --script - -- {game}");
    scratch.sh(&again).ok().says("answer 7");
    record(&scratch, "1 end", "./desktop-trial alert").ok().says("Oh: No data");
}

#[test]
fn glew_finds_glx() {
    let (_, film) = play_live(5, "glew-trial");
    assert_eq!(film.levels(BLUE), [0, 1, 2, 3, 4]);
}

#[test]
fn multisampling_is_the_nearest_that_there_is() {
    let (said, film) = play_live(2, "opengl-trial samples 16");
    assert_eq!(said, ["16 samples, depth 24"]);
    assert_eq!([film.pixel(1, 0, 0), film.pixel(1, 60, 20)], [[51, 51, 1], [255; 3]]);
}

#[test]
fn an_srgb_window_is_as_bright_as_on_a_display() {
    let (_, film) = film("2 end", "opengl-trial srgb");
    assert_near(film.pixel(0, 0, 0), [124, 124, 0], 1, "0.2 in sRGB");
}

#[test]
fn a_game_that_calls_x_itself_finds_one_display() {
    let (said, film) = play_live(3, "opengl-trial x");
    let display = "display 1280 wide";
    assert_eq!(said, [display, "0 samples, depth 24", display, "GLX 1", "window 64x48"]);
    assert_eq!(film.levels(BLUE), [0, 1, 2]);
}

#[test]
fn a_game_may_draw_on_sdls_window_by_itself() {
    assert_eq!(play_live(4, "xlib-trial").1.levels(BLUE), [0, 1, 2, 3]);
}

#[test]
fn a_plain_game_needs_no_xvfb_and_one_with_glew_names_it() {
    let without = |game| {
        format!("PATH=$(dirname $(command -v rec)) rec -o a.take --headless --frames 3 -- {game}")
    };
    for trial in ["desktop-trial cursor", "opengl-trial samples 8"] {
        let (scratch, game) = scratch_for(trial);
        scratch.sh(&without(game)).ok();
    }
    let (scratch, game) = scratch_for("glew-trial");
    scratch.sh(&without(game)).exits(2).says("xvfb");
}

#[test]
fn the_first_read_back_sees_what_was_drawn() {
    for (trial, read) in
        [("desktop-trial read 9", "read 400009"), ("opengl-trial read 9", "read 51 9")]
    {
        let (scratch, game) = scratch_for(trial);
        let recorded = record(&scratch, "12 end", &game).ok();
        let verified = scratch.sh(&format!("play a.take --verify -- {game}")).ok();
        assert_eq!([logged(&recorded.stderr)[1], logged(&verified.stderr)[1]], [read; 2]);
        assert_eq!(play_live(12, trial).0[1], read);
    }
}

#[test]
fn a_recording_starts_again_if_it_has_left_out_what_the_game_reads() {
    let (scratch, game) = scratch_for("glew-trial read 9");
    let recorded = record(&scratch, "12 end", &game).ok().says("starts again");
    assert_eq!(logged(&recorded.stderr).last(), Some(&"read 51 9"));
    let piped = format!("rec -o - --script keys.txt -- {game} > b.take");
    scratch.sh(&piped).ok().says("record with --capture");
    scratch.sh(&format!("play a.take --verify -- {game}")).ok().says("read 51 9");
}

#[test]
fn vulkan_and_the_gpu_api_have_their_pictures() {
    for trial in ["vulkan-trial", "gpu-trial"] {
        let (_, film) = film("3 press space\n60 end", trial);
        let pixels = [0, 1, 2, 3, 4].map(|frame| film.pixel(frame, 63, 47));
        assert_eq!(pixels, [[0, 0, 0], [0, 0, 1], [0, 0, 2], [255, 0, 3], [255, 0, 4]], "{trial}");

        let live = Live::start("", "", trial);
        live.act("search --name '^game$' windowfocus keydown space", "space at");
        // Its first check comes after a second.
        wait_until("that has passed", || live.rec.stderr().matches("space at").count() > 60);
        let (said, film) = live.stop();
        let step = said[1].strip_prefix("space at ").unwrap().parse().unwrap();
        assert_eq!(film.pixel(step, 0, 0), [255, 0, step as u8], "{trial}");
    }
}

#[test]
fn a_held_key_is_found_on_a_french_keyboard() {
    let live = Live::start("setxkbmap fr", "", "desktop-trial keys");
    live.wait_for("ready");
    live.act("search --name '^game$' windowfocus keydown 25", "z is held");
    assert_eq!(live.stop().0[1], "z is held, and a is at Q");
}
