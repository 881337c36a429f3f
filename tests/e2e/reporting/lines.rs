//! What becomes of each line.

use super::{info, scripted, with_lines};
use serde_json::json;

const RECORD: &str = "rec -o a.take --headless --frames 70 -- ./report-game";
const VERIFY: &str = "retake verify a.take -- ./report-game";

#[test]
fn each_line_counts_in_its_frame_however_the_file_is_opened() {
    let scratch = with_lines(
        "0 statistic score 1\n3 marker boss\n3 statistic score 2\n3 statistic name Ada\n9 marker exit",
    );
    for mode in ["a", "w", "again"] {
        scratch.sh(&format!("{RECORD} {mode}")).ok();
        assert_eq!(scripted(&scratch, "marker"), ["3 marker boss", "9 marker exit"], "{mode}");
        assert_eq!(info(&scratch, "a.take")["stats"], json!({"score": 2, "name": "Ada"}), "{mode}");
    }
    let range = scratch.sh("play a.take --from boss --to exit --format rgba -- ./report-game");
    assert_eq!(range.ok().stdout.len(), 6 * 16 * 16 * 4);

    scratch.sh("retake script a.take | rec -o a.take --script - -- ./report-game").ok();
    assert_eq!(scripted(&scratch, "marker"), ["3 marker boss", "9 marker exit"]);
}

#[test]
fn a_desync_names_the_frame_and_the_value_and_a_forged_score_fails() {
    let scratch = with_lines("5 state x 1\n12 state x 2.5\n40 statistic score 7");
    scratch.sh(RECORD).ok();
    let cases = scratch.sh("retake verify --json a.take -- ./report-game").ok().json();
    assert_eq!((&cases[0]["stats"], &cases[0]["checked"]), (&json!({"score": 7}), &json!(true)));

    scratch.write("lines", "5 state x 1\n12 state x 3\n40 statistic score 7");
    let desync =
        "desync at frame 12: the state diverged; at frame 59, `x` was recorded as 2.5 and is now 3";
    scratch.sh("play a.take --verify -- ./report-game").exits(1).says(desync);

    scratch.write("lines", "5 state x 1\n12 state x 2.5\n40 statistic score 6");
    let verdict = scratch.sh(VERIFY).exits(1).text();
    assert!(verdict.contains("the statistic `score` was recorded as 7 and is now 6"), "{verdict}");
}

#[test]
fn a_bad_line_and_a_flood_are_named_with_their_frames_and_the_rest_counts() {
    let scratch = with_lines("2 score 3\n2 statistic lives 3\n4 flood\n5 score 3\n6 marker after");
    let bad = "frame 2: the game's line \"score 3\" is left out: a line starts with state,";
    let flood = "frame 4: the game's lines are left out: they are over the limit of 1 MiB a frame";
    for mode in ["a", "w"] {
        let run = scratch.sh(&format!("{RECORD} {mode}")).ok().says(bad).says(flood);
        assert!(!run.stderr.contains("frame 5"), "{}", run.stderr);
        assert_eq!(info(&scratch, "a.take")["stats"], json!({"lives": 3}));
        assert_eq!(scripted(&scratch, "marker"), ["6 marker after"]);
    }
    let verdict = scratch.sh(VERIFY).ok().text();
    assert!(verdict.contains(bad) && verdict.contains(flood), "{verdict}");
}

#[test]
fn the_lines_of_a_games_last_frame_count_too() {
    for (end, code) in [("crash", 1), ("quit", 0)] {
        let scratch =
            with_lines(&format!("1 state x 1\n4 statistic score 9\n4 marker last\n4 {end}"));
        scratch.sh(RECORD).exits(code);
        assert_eq!(info(&scratch, "a.take")["stats"], json!({"score": 9}));
        assert_eq!(scripted(&scratch, "marker"), ["4 marker last"]);
        let replay = scratch.sh("play a.take --verify -- ./report-game").exits(code);
        assert!(!replay.stderr.contains("desync"), "{}", replay.stderr);
    }
}

#[test]
fn a_take_from_before_the_game_reported_passes_and_update_adds_the_values() {
    let scratch = with_lines("");
    scratch.sh(RECORD).ok();
    scratch.write("lines", "5 state x 1\n6 statistic score 2");
    assert!(scratch.sh(VERIFY).ok().text().contains("`retake verify --update` adds them"));
    scratch.sh("retake verify --update a.take -- ./report-game").ok().says("1 updated");
    scratch.write("lines", "5 state x 2\n6 statistic score 2");
    scratch.sh(VERIFY).exits(1);
}
