//! Games that draw larger than they were recorded.

use super::{BACKGROUND, SQUARE, logged, record};
use crate::support::{Run, Scratch};
use crate::video::media::Decoded;

const LARGE: &str = "--from 20 --to 21 --size 480x360";

fn play(scratch: &Scratch, options: &str, game: &str) -> (Decoded, Run) {
    let run = scratch.sh(&format!("play a.take {options} -- {game}")).ok();
    (Decoded::stream(&run.stdout), run)
}

/// How many pixels of the first pictures differ.
fn differences(one: &Decoded, other: &Decoded) -> usize {
    let size = one.header.size;
    assert_eq!(size, other.header.size);
    let differs = |&(x, y): &(u32, u32)| {
        one.pixel(0, x, y).into_iter().zip(other.pixel(0, x, y)).any(|(a, b)| a.abs_diff(b) > 2)
    };
    (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y))).filter(differs).count()
}

#[test]
fn opengl_draws_what_the_game_itself_would_in_a_larger_window() {
    let scratch = Scratch::with_game("scene-trial");
    for way in ["plain", "samples", "shader", "blit", "copy", "read"] {
        let [small, large] = [1, 3].map(|scale| format!("./scene-trial {way} {scale}"));
        record(&scratch, "21 end", &large).ok();
        let expected = play(&scratch, "--from 20", &large).0;
        record(&scratch, "21 end", &small).ok();
        let (redrawn, run) = play(&scratch, LARGE, &small);
        // Mesa's windows claim samples, but have hard edges.
        let (count, edges) =
            (differences(&redrawn, &expected), if way == "samples" { 800 } else { 0 });
        assert!(count <= edges, "{way}: {count}");
        assert!(!run.stderr.contains("enlarg"), "{way}: {}", run.stderr);
        assert_eq!(logged(&run.stderr).contains(&"read 255"), way == "read");
    }
}

#[test]
fn a_picture_that_comes_out_otherwise_is_enlarged_and_so_is_any_with_fit_pixels() {
    let (scratch, game) = (Scratch::with_game("scene-trial"), "./scene-trial knowing 1");
    record(&scratch, "21 end", game).ok();
    let (smooth, run) = play(&scratch, LARGE, game);
    run.says("the picture is enlarged: drawn at that size, frame 20 did not match the take");
    let (pixels, run) = play(&scratch, &format!("{LARGE} --fit pixels"), game);
    assert!(!run.stderr.contains("enlarg"), "{}", run.stderr);
    assert_eq!([smooth.pixel(0, 470, 350), pixels.pixel(0, 470, 350)], [[102, 51, 0]; 2]);
}

#[test]
fn the_renderer_samples_a_sprite_from_all_of_its_pixels() {
    let scratch = Scratch::with_game("sprites-trial");
    for way in ["plain", "target"] {
        let game = format!("./sprites-trial {way} 1");
        record(&scratch, "21 end", &game).ok();
        let (film, run) = play(&scratch, LARGE, &game);
        let stripes = [36, 37, 38, 39].map(|y| film.pixel(0, 380, y)[0]);
        assert_eq!(stripes, [0, 255, 0, 255], "{way}: {}", run.stderr);
        let line = [299, 300, 302, 303].map(|y| film.pixel(0, 360, y)[0]);
        assert_eq!(line, [0, 255, 255, 0], "{way}");
    }
    let averaged =
        play(&scratch, "--from 20 --size 160x120 --supersample 6", "./sprites-trial target 1").0;
    assert!((100..240).contains(&averaged.pixel(0, 130, 20)[0]));
}

#[test]
fn an_engine_that_stretches_gets_a_larger_window_and_the_mouse_keeps_its_place() {
    let scratch = Scratch::new();
    let game = "godot3 --video-driver GLES2 --path stretched-game";
    scratch.sh(r#"cp -r "$RETAKE_SOURCE/tests/fixtures/stretched-game" ."#).ok();
    record(&scratch, "10 mouse 100 60\n21 end", game).ok();
    let (film, run) = play(&scratch, &format!("{LARGE} --cursor off"), game);
    assert!(logged(&run.stderr).contains(&"window 480"), "{}", run.stderr);
    assert!(!run.stderr.contains("enlarg"), "{}", run.stderr);
    assert_eq!(
        [268, 271, 329, 332].map(|x| film.pixel(0, x, 180)[0] > 200),
        [false, true, true, false]
    );
}

#[test]
fn a_game_on_x_that_does_not_stretch_gets_a_higher_dpi_or_else_larger_buffers() {
    let scratch = Scratch::with_game("x11-game");
    for (way, mouse) in
        [("dpi sleep", "mouse 300 180"), ("glx", "mouse 100 60"), ("egl", "mouse 100 60")]
    {
        let game = format!("./x11-game log {way}");
        record(&scratch, "10 mouse 100 60\n21 end", &game).ok();
        let (film, run) = play(&scratch, LARGE, &game);
        assert_eq!([215, 216].map(|x| film.pixel(0, x, 160)), [BACKGROUND, SQUARE], "{way}");
        run.says(mouse).says("draws at that size, but only by enlarging its own pixels");
    }
}

#[test]
fn a_game_that_would_see_the_size_still_has_its_pictures_checked() {
    let scratch = Scratch::with_game("x11-game");
    record(&scratch, "21 end", "./x11-game dpi sleep").ok();
    let run = scratch.sh(&format!("play a.take {LARGE} -- ./x11-game dpi sleep bullet"));
    run.exits(1).says("desync");
}
