//! The recipes of the manual.

use super::media::{Decoded, probe};
use super::{KEYS, stream, with_take};
use crate::support::{Scratch, source};
use std::fs;

#[test]
fn the_example_makes_three_versions_of_one_list() {
    let scratch = Scratch::new();
    let sizes = "WIDE=32x18 TALL=10x18 SMALL=16x9";
    scratch.sh(&format!("cp \"$RETAKE_SOURCE\"/examples/trailer/* .; make {sizes}")).ok();
    let shape = |file| {
        probe(&scratch, file, "-select_streams v -show_entries stream=width,height,nb_frames")
    };
    // Five seconds of shots, less a fade of a quarter.
    assert_eq!(shape("trailer.mp4"), ["32", "18", "285"]);
    assert_eq!(shape("vertical.mp4"), ["10", "18", "285"]);
    assert_eq!(shape("loop.gif"), ["16", "9", "95"]);
}

#[test]
fn the_recipe_for_a_render_farm_loses_no_frame_and_no_sample() {
    let page = fs::read_to_string(source("docs/rendering.md")).unwrap();
    let blocks = page.split("```sh\n").filter_map(|rest| Some(rest.split_once("```")?.0));
    let recipe = blocks.skip(1).find(|block| block.contains("| parallel")).unwrap();

    let scratch = with_take(KEYS, "music");
    let straight = stream(&scratch, "retake render a.take -o - -- ./card music");
    scratch.sh(&format!("cp a.take lap.take; game='./card music' length=6 shot=\n{recipe}")).ok();
    let video = Decoded::video(&scratch, "farm.mov");
    assert_eq!((video.numbers(), video.sound.len()), (straight.numbers(), straight.sound.len()));
    assert!(video.sound.iter().zip(&straight.sound).all(|(a, b)| (a - b).abs() < 1e-6));
}
