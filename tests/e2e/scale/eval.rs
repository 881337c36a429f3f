//! A table against its rivals, on laps whose every frame is known.

use super::{PROFILE, with_file};
use crate::support::Scratch;
use serde_json::{Value, json};

const LEVELS: [u8; 6] = [100, 90, 80, 70, 60, 50];
const FRAMES_IN_A_PIECE: usize = 60;
/// What pieces cost at 100%. The heavy ones hold 60 frames a second at 70%.
const LIGHT: f64 = 8.0;
const HEAVY: f64 = 30.0;

/// A table for a lap of light and heavy pieces in turn, and another lap at every level.
fn trial(gpu_ms: impl Fn(usize, u8) -> f64) -> Scratch {
    let scratch = with_file("table.csv", "track,piece,percent\na,0,100\na,1,70\na,2,100\na,3,70");
    for level in LEVELS {
        let row = |piece| format!("a,{piece},{level},2,{}\n", gpu_ms(piece, level));
        let rows: String = (0..4).map(|piece| row(piece).repeat(FRAMES_IN_A_PIECE)).collect();
        scratch.write(&format!("lap-{level}.csv"), format!("{PROFILE}\n{rows}"));
    }
    scratch
}

fn square_law(full_ms: [f64; 4]) -> impl Fn(usize, u8) -> f64 {
    move |piece, level| full_ms[piece] * (f64::from(level) / 100.0).powi(2)
}

#[track_caller]
fn evaluate(scratch: &Scratch, options: &str) -> Value {
    scratch.sh(&format!("scale eval table.csv lap-*.csv --json {options}")).ok().json()
}

/// A strategy's missed frames, mean percentage and changes a minute.
#[track_caller]
fn score(results: &Value, name: &str) -> [f64; 3] {
    let mut strategies = results["strategies"].as_array().unwrap().iter();
    let strategy = strategies.find(|strategy| strategy["name"] == name).unwrap();
    ["missed", "mean_percent", "changes_per_minute"].map(|it| strategy[it].as_f64().unwrap())
}

#[test]
fn a_table_wins_where_the_load_comes_as_it_was_baked() {
    let scratch = trial(square_law([LIGHT, HEAVY, LIGHT, HEAVY]));
    let results = evaluate(&scratch, "");
    assert_eq!(score(&results, "table"), [0.0, 85.0, 45.0]);
    assert_eq!(score(&results, "perfect foresight"), [0.0, 85.0, 45.0]);
    assert_eq!(score(&results, "fixed 80%"), [120.0, 80.0, 0.0]);
    assert_eq!(score(&results, "fixed 70%"), [0.0, 70.0, 0.0]);

    // It drops after two late frames at each of two heavy pieces, or that much later.
    let published = "history-weighted, as published";
    assert_eq!(score(&results, published)[0], 4.0);
    assert_eq!(score(&evaluate(&scratch, "--latency 2"), published)[0], 8.0);
    // At best a scaler pays one frame to learn of each.
    let [missed, mean, _] = score(&results, results["better_scaler"].as_str().unwrap());
    assert!(missed == 2.0 && mean >= 84.9, "{results}");
}

#[test]
fn a_table_loses_where_the_load_has_moved() {
    let scratch = trial(square_law([HEAVY, LIGHT, HEAVY, LIGHT]));
    let text = scratch.sh("scale eval table.csv lap-*.csv").ok().text();
    assert!(text.contains("The table misses 120 frames (60.0 times more)"), "{text}");
}

#[test]
fn times_are_those_measured_even_where_no_model_gives_them() {
    let scratch = trial(|piece, level| if (piece, level) == (1, 70) { 20.0 } else { 5.0 });
    let results = evaluate(&scratch, "");
    let missed = ["table", "fixed 70%", "fixed 80%"].map(|name| score(&results, name)[0]);
    assert_eq!(missed, [60.0, 60.0, 0.0]);
    let results = evaluate(&scratch, "--fps 30");
    assert_eq!(score(&results, "table"), [0.0, 85.0, 22.5]);
    assert_eq!(results["budget_ms"], json!(33.3333));
    let track = &results["strategies"][0]["tracks"][0];
    assert_eq!(json!([results["fps"], track["track"], track["scenario"]]), json!(["30", "a", ""]));
}

#[test]
fn what_was_not_measured_is_refused() {
    let scratch = trial(|_, _| 5.0);
    scratch.write("other.csv", format!("{PROFILE}\nb,0,100,2,5"));
    scratch.write("short.csv", format!("{PROFILE}\na,0,70,2,5"));
    for (laps, words) in [
        ("lap-100.csv", "the laps are all at 100%"),
        ("lap-100.csv lap-50.csv", "a has no lap at 70%"),
        ("lap-100.csv short.csv", "a at 70%: no frame was measured in piece 1"),
        ("lap-*.csv other.csv", "the table has no track b"),
    ] {
        scratch.sh(&format!("scale eval table.csv {laps}")).exits(2).says(words);
    }
}

#[test]
fn a_guard_saves_a_table_on_a_slower_machine() {
    let scratch = trial(square_law([LIGHT, HEAVY, LIGHT, HEAVY]));
    scratch.sh("scale bake lap-*.csv -o table.csv").ok();
    let results = evaluate(&scratch, "--guard --latency 2");
    assert_eq!(score(&results, "guarded table"), score(&results, "table"));

    // A heavy piece now takes 18.4 ms at 70%, and the light one before it gives warning.
    let results = evaluate(&scratch, "--guard --latency 2 --slower 25");
    assert_eq!(score(&results, "table")[..2], [120.0, 85.0]);
    let [missed, mean, _] = score(&results, "guarded table");
    assert!(missed == 0.0 && mean > 78.0, "{missed} at {mean}");
}

#[test]
fn laps_in_which_a_lower_level_was_slower_get_a_warning() {
    let scratch = trial(square_law([LIGHT; 4]));
    let lap = scratch.text("lap-90.csv");
    for (frames, warns) in [(4, false), (5, true)] {
        scratch.write("lap-90.csv", lap.replacen(",90,2,", ",90,2,1", frames));
        let run = scratch.sh("scale eval table.csv lap-*.csv --json").ok();
        assert_eq!(run.json()["out_of_order"], frames);
        assert_eq!(run.stderr.contains("2.1% of frames took longer at a lower level"), warns);
        assert_eq!(run.stderr.is_empty(), !warns);
    }
}
