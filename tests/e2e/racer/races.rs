//! Races under `rec` and `retake verify`.

use super::{info, marker, record};
use crate::support::Scratch;

#[test]
fn with_nobody_at_the_keys_each_track_is_raced_to_its_end_and_replays() {
    let scratch = Scratch::new();
    for track in ["alpine", "canyon", "harbour"] {
        let game = format!("retake racer --track {track} --laps 2");
        scratch.sh(&format!("rec -o run.take --headless --seed 3 -- {game}")).ok();
        scratch.sh(&format!("retake verify run.take -- {game}")).ok();
        let info = info(&scratch, "run.take");
        assert_eq!(info["stats"]["track"], track);
        assert_eq!(info["stats"]["laps"], 2);
        let [go, lap2, finish] = ["go", "lap2", "finish"].map(|name| marker(&info, name) as f64);
        let seconds = |name: &str| info["stats"][name].as_f64().unwrap();
        assert!((seconds("time") * 60.0 - (finish - go)).abs() < 1.5, "{info}");
        assert!((seconds("best_lap") * 60.0 - (finish - lap2)).abs() < 1.5, "{info}");
    }
}

#[test]
fn a_scene_opens_the_race_unless_it_is_skipped() {
    let scratch = Scratch::new();
    // The scene lasts 3.6 s, and the start lights 1.8 s.
    let go = |script| marker(&record(&scratch, script, ""), "go");
    assert!(go("7s end").abs_diff(324) <= 2);
    assert!(go("10 tap skip\n7s end").abs_diff(118) <= 1);
}

#[test]
fn a_replay_with_other_flags_is_a_desync_that_names_the_value() {
    let scratch = Scratch::new();
    record(&scratch, "2s end", "--track canyon");
    let run = scratch.sh("retake verify run.take -- retake racer 2>&1").exits(1);
    assert!(
        ["track", "canyon", "alpine"].iter().all(|it| run.text().contains(it)),
        "{}",
        run.text()
    );
}

#[test]
fn a_sheet_changes_the_handling_and_the_take_needs_no_sheet() {
    let scratch = Scratch::new();
    let game = "retake racer --ai --laps 1 --rivals 0";
    let lap = |sheet: &str| {
        scratch.write("car.csv", sheet);
        scratch.sh(&format!("rec -o run.take --headless --seed 1 --tweaks car.csv -- {game}")).ok();
        scratch.sh(&format!("rm car.csv; retake verify run.take -- {game}")).ok();
        info(&scratch, "run.take")["stats"]["time"].as_f64().unwrap()
    };
    let stock = lap("name,value\ngrip,34\n");
    assert!(lap("name,value\ntop_speed,80\ngrip,60\n") < stock - 3.0);
    assert!(lap("name,value\ngrip,15\n") > stock + 3.0);
}

#[test]
fn with_no_display_the_racer_says_what_else_it_can_do() {
    Scratch::new().sh("retake racer").exits(2).says("--headless");
}
