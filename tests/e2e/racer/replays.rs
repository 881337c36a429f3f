//! The races that the racer saves and exports by itself, with no window.

use super::{durations, info, record};
use crate::support::Scratch;

#[test]
fn each_race_is_saved_as_a_take_that_the_tools_accept_and_that_names_nobody() {
    let scratch = Scratch::new();
    let race = "retake racer --ai --laps 1 --headless --replays 'my races'";
    assert_eq!(scratch.sh(race).ok().text(), "my races/0001-alpine.take\n");
    scratch.sh(&format!("{race} --track harbour --rivals 2")).ok().says("Harbour Lights");
    assert_eq!(scratch.list("my races"), ["0001-alpine.take", "0002-harbour.take"]);

    // The take has the track and the rivals, so the racer needs no flags.
    scratch.sh("retake verify 'my races' -- retake racer").ok();
    scratch.sh("mix 'my races/0002-harbour.take' --to 1s -o start.wav").ok();
    let info = info(&scratch, "'my races/0002-harbour.take'");
    assert_eq!((&info["complete"], &info["stats"]["laps"]), (&true.into(), &1.into()));
    assert_eq!(info["command"], serde_json::json!([]));
    let dump = scratch.sh("retake dump 'my races/0002-harbour.take'").ok().text();
    assert!(!dump.contains("\"/") && !dump.contains("my races"));
}

#[test]
fn races_go_to_the_data_folder_by_default() {
    let scratch = Scratch::new();
    scratch.sh("retake racer --ai --laps 1 --headless").ok();
    assert_eq!(scratch.list("../home/.local/share/retake/replays"), ["0001-alpine.take"]);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let scratch = Scratch::new();
    scratch.write("notes", "a file");
    scratch.sh("retake racer --headless --replays notes").exits(2).says("in the folder notes");
}

#[test]
fn a_take_from_rec_is_exported_with_its_sound() {
    let scratch = Scratch::new();
    record(&scratch, "0 tap skip\n1s end", "--track canyon");
    scratch.sh("retake racer --export run.take -o race.mp4 --size 96x54").ok();
    let [picture, sound] = durations(&scratch, "race.mp4");
    assert!((picture - 1.0).abs() < 0.001 && (sound - 1.0).abs() < 0.03, "{picture} {sound}");
}

#[test]
fn a_race_has_the_seed_and_its_video_the_ffmpeg_options_that_are_given() {
    let scratch = Scratch::new();
    scratch.sh("retake racer --ai --laps 1 --seed 1 --headless --replays .").ok();
    let under_rec = record(&scratch, "50s end", "--ai --laps 1");
    assert_eq!(info(&scratch, "0001-alpine.take")["stats"], under_rec["stats"]);

    record(&scratch, "2 end", "");
    let export = "retake racer --export run.take -o race.mp4 --size 96x54";
    scratch.sh(&format!("{export} --ffmpeg-arg=-metadata --ffmpeg-arg=title=Lap")).ok();
    let title = "ffprobe -v error -show_entries format_tags=title -of csv=p=0 race.mp4";
    assert_eq!(scratch.sh(title).ok().text(), "Lap\n");
}

#[test]
fn an_export_that_cannot_be_made_says_why_and_leaves_the_old_video() {
    let scratch = Scratch::new();
    record(&scratch, "1s end", "");
    scratch.write("race.mp4", "old");
    scratch.write("junk.take", "not a take at all");
    scratch
        .sh("retake dump run.take | sed '1s/Retake Racer/Golf/' | retake load -o golf.take")
        .ok();
    let export = |take| format!("retake racer -o race.mp4 --export {take}");
    scratch.sh(&export("junk.take")).exits(2).says("cannot export junk.take");
    scratch.sh(&export("golf.take")).exits(2).says("another game, \"Golf\"");
    let only_ours = "PATH=$(dirname \"$(command -v retake)\")";
    scratch.sh(&format!("{only_ours} {}", export("run.take"))).exits(2).says("ffmpeg");
    assert_eq!(scratch.text("race.mp4"), "old");
    assert_eq!(scratch.list(""), ["golf.take", "junk.take", "race.mp4", "run.take", "script.txt"]);
}
