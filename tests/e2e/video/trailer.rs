//! The recipes of the manual, against a straight render.

use super::media::{Decoded, peak};
use super::{KEYS, stream, with_take};
use crate::support::source;
use std::fs;

#[test]
fn a_changed_sound_makes_the_example_redo_only_mix_and_mux() {
    let scratch = with_take(KEYS, "");
    scratch.sh("mkdir takes sounds; cp a.take takes/a.take; cp a.take takes/b.take").ok();
    let make = || {
        let variables = "SHOTS='a b' GAME=./card PICTURE= b.cut='--from boss'";
        let script = format!("make -f \"$RETAKE_SOURCE/examples/trailer/Makefile\" {variables}");
        let printed = scratch.sh(&script).ok().text();
        let tools =
            printed.lines().filter_map(|line| line.strip_prefix("retake ")?.split(' ').next());
        let tools = tools.collect::<Vec<_>>().join(" ");
        (tools, Decoded::video(&scratch, "trailer.mp4"))
    };
    let (tools, first) = make();
    assert_eq!(tools, "play mix mux play mix mux mux");
    assert_eq!(first.numbers(), Vec::from_iter((0..16).chain(10..16)));
    assert!((peak(&first.sound[4000..7000]) - 0.25).abs() < 0.02);

    scratch.sh("rec -o b.take --script keys.txt -- ./card loud").ok();
    scratch
        .sh("play b.take --extract-sounds sounds -- ./card loud; touch 'sounds/read me: now'")
        .ok();
    let (tools, second) = make();
    assert_eq!(tools, "mix mux mix mux mux");
    assert!(second.pictures == first.pictures);
    assert!((peak(&second.sound[4000..7000]) - 0.5).abs() < 0.02);
    assert_eq!(make().0, "");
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
