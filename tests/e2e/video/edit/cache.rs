//! Which games run, and when.

use super::{command, edit};
use crate::support::Scratch;
use crate::video::media::{Decoded, peak};
use crate::video::{KEYS, with_take};

/// How many pictures each run of the game drew.
#[track_caller]
fn draws(scratch: &Scratch, rows: &str, options: &str) -> Vec<u32> {
    let run = scratch.sh(&command(scratch, rows, &format!("{options} -- ./game"))).ok();
    let count = |line: &str| line.strip_suffix(" draws")?.rsplit(' ').next()?.parse().ok();
    run.stderr.lines().filter_map(count).collect()
}

#[test]
fn the_game_runs_only_for_new_shots_or_after_a_change_to_a_file_that_it_read() {
    let scratch = with_take(KEYS, "");
    scratch.write("game", "#!/bin/sh\nread -r mode <mode.txt\nexec ./card count $mode\n");
    scratch.sh("chmod +x game; echo >mode.txt").ok();
    let rows = "a.take,4,6\na.take,12,15";
    assert_eq!(draws(&scratch, rows, ""), [5]);
    let reordered = "a.take,12,15,,,,Hello,\"0,0\"\na.take,4,6,,,10ms";
    assert_eq!(draws(&scratch, reordered, "--lufs -20 --timeout 50s"), [0; 0]);
    assert_eq!(draws(&scratch, "a.take,4,6\na.take,12,16", ""), [4]);
    assert_eq!(draws(&scratch, rows, "--size 8x8"), [5]);
    assert_eq!(draws(&scratch, rows, "--option view=flash"), [5]);

    scratch.write("mode.txt", "loud\n");
    assert_eq!(peak(&edit(&scratch, rows, "--checks state -- ./game").sound), 0.5);
    scratch.write("mode.txt", "quiet\n");
    assert_eq!(peak(&edit(&scratch, rows, "--checks state -- ./game").sound), 0.25);
}

#[test]
fn a_row_picks_a_game_by_name() {
    let scratch = with_take(KEYS, "");
    scratch.sh("ln -s card 'my card'; rec -o b.take --script keys.txt -- ./card loud").ok();
    let options = r#"--jobs 2 --game 'Loud="./my card" loud' -- ./card"#;
    let sound = edit(&scratch, "a.take,5,6\nb.take,5,6,,,,,,loud", options).sound;
    assert_eq!([sound[0], sound[800]], [0.25, 0.5]);
}

#[test]
fn a_desync_leaves_no_video_and_one_that_is_allowed_is_told_each_time() {
    let scratch = with_take(KEYS, "");
    scratch.write("shots.csv", "source,from\na.take,2\n");
    let run = scratch.sh("retake edit shots.csv -o a.mp4 -- ./card drift=9");
    run.exits(1).says("a.take: desync");
    assert!(!scratch.path("a.mp4").exists());
    for _ in 0..2 {
        let run = scratch.sh("retake edit shots.csv --allow-desync -o - -- ./card drift=9").ok();
        assert_eq!(Decoded::stream(&run.says("a.take: desync").stdout).pictures.len(), 14);
    }
}
