//! Sheets on disk.

use super::*;

const WORKBOOKS: &str = r#"cp "$RETAKE_SOURCE"/game/host/src/tweaks/tests/handling.* ."#;

/// Replaces a file at one stroke, as spreadsheets do.
fn save(scratch: &Scratch, name: &str, contents: &str) {
    std::fs::rename(scratch.write("unsaved", contents), scratch.path(name)).unwrap();
}

#[test]
fn each_format_and_layout_reaches_the_game_before_its_first_frame() {
    let scratch = with_dial();
    scratch.sh(WORKBOOKS).ok();
    let saved =
        "\u{feff}Rally\r\n\r\nName;Value\r\nTop Speed;80,25\r\n;\r\nRain;YES\r\nDriver;Zoë\r\n";
    scratch
        .write("-a b:%d.csv", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch.write("grid.csv", "car,speed\ncoupe,70\nvan,3");
    scratch.write("map.csv", "B3,grip,rivals\nA3,driver");
    scratch.write("tabs.csv", "B1,rivals\n'Rally cars'!C6,top_speed");
    for (options, values) in [
        ("--tweaks='-a b:%d.csv'", "80.25 1 5 1 Zoë"),
        ("--tweaks <(echo grip,2)", "60 2 5 0 Ada"),
        ("--tweaks handling.xlsx", "80.25 1.25 5 1 Zoë"),
        ("--tweaks handling.ods", "80.25 1.25 5 1 Zoë"),
        ("--tweaks grid.csv --tweak-map map.csv", "60 3 3 0 van"),
        ("--tweaks handling.ods --tweak-map tabs.csv", "1.25 1 3 0 Ada"),
    ] {
        scratch.sh(&format!("rec -o a.take --headless --frames 3 {options} -- ./dial")).ok();
        assert_eq!(scratch.text("felt.txt"), format!("0: {values}\n"), "{options}");
    }
}

#[test]
fn a_saved_change_is_logged_at_its_frame_and_a_fault_keeps_the_last_good_value() {
    let scratch = with_dial();
    scratch.write("a.csv", "grip,2\nrivals,7");
    let rec = record_live(&scratch, "--tweaks a.csv", "60 2 7 0 Ada");

    save(&scratch, "a.csv", "grip,3\nrivals,7");
    wait_to_feel(&scratch, "60 3 7 0 Ada");
    save(&scratch, "a.csv", "grip,wet\nrivlas,7\nrain,yes");
    wait_to_feel(&scratch, "60 3 7 1 Ada");
    std::fs::remove_file(scratch.path("a.csv")).unwrap();
    wait_to_hear(&rec, "cannot open a.csv");
    save(&scratch, "a.csv", "grip,4");
    wait_to_feel(&scratch, "60 4 5 0 Ada");

    let said = stop_and_replay(&scratch, rec);
    for words in [
        "grip = 3\n",
        "a.csv, cell B1, for grip: \"wet\" is not a number",
        "a.csv, cell A2: the game has no tweak \"rivlas\"; the nearest is \"rivals\"",
        "a.csv has no faults now",
    ] {
        assert_eq!(said.matches(words).count(), 1, "{words} in {said}");
    }
    let dump = scratch.sh("retake dump a.take").ok().text();
    let events = dump.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    let mut logged: Vec<_> = events
        .filter(|event| event["tweak"].is_object())
        .map(|event| event["frame"].as_u64().unwrap())
        .collect();
    logged.dedup();
    assert_eq!((logged.len(), logged), (4, felt(&scratch).0));
}

#[test]
fn a_saved_map_is_reloaded_too() {
    let scratch = with_dial();
    scratch.write("grid.csv", "70,45");
    scratch.write("map.csv", "A1,top_speed");
    let rec = record_live(&scratch, "--tweaks grid.csv --tweak-map map.csv", "70 1 5 0 Ada");
    save(&scratch, "map.csv", "B1,top_speed");
    wait_to_feel(&scratch, "45 1 5 0 Ada");
    stop_and_replay(&scratch, rec);
}

#[test]
fn play_overrules_the_tweaks_that_its_sheet_has_and_keeps_the_others() {
    let scratch = with_dial();
    scratch.write("script", "0 tweak grip 2\n4 tweak grip 3\n6 tweak rivals 9\n9 end");
    scratch.sh("rec -o a.take --script script -- ./dial").ok();
    scratch.write("b.csv", "grip,8\nrivals,some");
    let play = scratch.sh("play a.take --verify --tweaks b.csv -- ./dial").ok();
    play.says("b.csv, cell B2, for rivals").says("grip");
    assert_eq!(scratch.text("felt.txt"), "0: 60 8 5 0 Ada\n6: 60 8 9 0 Ada\n");
}

#[test]
fn a_sheet_that_cannot_be_used_is_refused_and_the_old_take_stays() {
    let scratch = with_dial();
    scratch.write("a.csv", "Just a title");
    scratch.sh("truncate -s 17M big.csv; rec -o a.take --headless --frames 1 -- ./dial").ok();
    let take = scratch.read("a.take");
    for (command, message) in [
        ("rec -o a.take --frames 1 --tweaks gone.csv", "cannot open gone.csv"),
        ("rec -o a.csv --frames 1 --tweaks a.csv", "is also an input"),
        ("rec -o a.take --frames 1 --tweak-map a.csv", "--tweaks"),
        ("play a.take --verify --tweaks a.csv", "a.csv sets none of the game's tweaks (driver, "),
        ("play a.take --verify --tweaks a.csv --tweak-map a.csv", "a.csv maps no cell"),
        ("play a.take --verify --tweaks big.csv", "big.csv is over the limit of 16 MiB"),
    ] {
        scratch.sh(&format!("{command} -- ./dial")).exits(2).says(message);
    }
    scratch.write("stage.xml", "<stage/>");
    let no_tweaks = "rec -o a.take --frames 1 --tweaks a.csv -- cutscene stage stage.xml";
    scratch.sh(no_tweaks).exits(2).says("this game declares no tweaks");
    assert_eq!(scratch.read("a.take"), take);
}

#[test]
fn the_racer_laps_slower_with_a_lower_top_speed() {
    let scratch = Scratch::new();
    scratch.write("slow.csv", "top_speed,40");
    let racer = "retake racer --ai --laps 1 --rivals 0";
    let [stock, slow] = ["", "--tweaks slow.csv"].map(|options| {
        let rec = format!("rec -o a.take --headless --seed 1 {options} -- {racer}");
        let info = scratch.sh(&format!("{rec}; retake info --json a.take")).ok().json();
        info["frames"].as_u64().unwrap()
    });
    assert!(slow > stock + 120, "{slow} frames, against {stock}");
    scratch.sh(&format!("rm slow.csv; play a.take --verify -- {racer}")).ok();
}
