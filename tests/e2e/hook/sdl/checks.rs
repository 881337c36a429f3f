//! The check of SDL's drawing sees what changes the picture, and nothing else.

use super::{record, scratch_for};

/// Those of the variations that make a replay fail.
fn caught<'a>(trial: &str, variations: &[&'a str]) -> Vec<&'a str> {
    let (scratch, game) = scratch_for(trial);
    let is_caught = |name: &&str| {
        record(&scratch, "2 end", &format!("{game} {name} 0")).ok();
        let run = scratch.sh(&format!("play a.take --verify -- {game} {name} 1"));
        let is_caught = run.stderr.contains("the picture diverged");
        run.exits(is_caught.into());
        is_caught
    };
    variations.iter().copied().filter(is_caught).collect()
}

#[test]
fn every_way_to_change_the_picture_is_a_desync() {
    let variations = [
        "palette",
        "key",
        "tint",
        "one-pixel",
        "place",
        "locked-surface",
        "filter",
        "chroma",
        "target",
        "indices",
        "raw-corner",
        "outline",
        "gamma",
    ];
    assert_eq!(caught("drawing-trial", &variations), variations);
}

#[test]
fn what_never_reaches_the_picture_is_none() {
    let variations = [
        "unused-colour",
        "padding",
        "unshown-target",
        "unused-corner",
        "unused-paint",
        "outside",
        "cleared",
    ];
    assert_eq!(caught("drawing-trial", &variations), [""; 0]);
}

#[test]
fn in_sdl3_a_shape_past_the_windows_pixels_counts_if_it_is_scaled_into_them() {
    assert_eq!(caught("desktop3-trial", &["logical", "scale", "outside"]), ["logical", "scale"]);
}
