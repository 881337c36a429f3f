//! Each language's helper, in its own engine. All the example games are the same game.

use super::{PYGAME, info, scripted, with_examples};
use crate::support::Scratch;

#[track_caller]
fn assert_reports(scratch: &Scratch, game: &str) {
    scratch.write("heavy.csv", "Gravity,1");
    let rec =
        format!("rec -o a.take --display 160x120 --script keys.txt --tweaks heavy.csv -- {game}");
    let rec = scratch.sh(&rec).ok();
    assert!(
        !rec.stderr.contains("left out") && !rec.stderr.contains("SCRIPT ERROR"),
        "{}",
        rec.stderr
    );
    // It rises by 4, 3, 2 and 1.
    assert_eq!(info(scratch, "a.take")["stats"]["highest"].as_f64(), Some(10.0));
    assert!(
        matches!(&scripted(scratch, "marker")[..], [it] if it.starts_with('2') && it.ends_with(" jump"))
    );

    scratch.write("light.csv", "gravity,0.5");
    let replay = scratch.sh(&format!("play a.take --verify --tweaks light.csv -- {game}")).ok();
    replay.says("desync at frame 2").says("`highest` was recorded as 10 and is now 22.5");
}

#[test]
fn python() {
    let scratch = with_examples();
    assert_reports(&scratch, PYGAME);
    let alone = "import retake; retake.marker('a'); print(retake.tweak('gravity', 0.5))";
    assert_eq!(
        scratch.sh(&format!("cd pygame; /usr/bin/python3 -c \"{alone}\"")).ok().text(),
        "0.5\n"
    );
}

#[test]
fn lua() {
    let scratch = with_examples();
    assert_reports(&scratch, "love love");

    scratch.write(
        "love/main.lua",
        r#"local retake = require("retake")
        local name, rain = retake.tweak("the \"name\"", ""), retake.tweak("rain", true)
        retake.statistic("name", name) retake.statistic("rain", rain)
        function love.update() print(name, rain) love.event.quit() end"#,
    );
    scratch.write(
        "keys.txt",
        r#"0 tweak "the \"name\"" "a,\\\né"
        0 tweak rain false
        9 end"#,
    );
    scratch.sh("rec -o a.take --script keys.txt -- love love").ok();
    assert_eq!(
        info(&scratch, "a.take")["stats"],
        serde_json::json!({"name": "a,\\\né", "rain": false})
    );
    let alone = scratch.sh("SDL_VIDEODRIVER=offscreen ALSOFT_DRIVERS=null love love");
    assert_eq!(alone.ok().text(), "\ttrue\n");
}

#[test]
fn gdscript_in_godot_3() {
    let scratch = with_examples();
    scratch.sh("sed -i s/retake.gd/retake3.gd/ godot/project.godot").ok();
    assert_reports(&scratch, "godot3 --path godot");
}

#[test]
#[ignore = "Debian 12 lacks Godot 4, so `make test-current` runs this"]
fn gdscript_in_godot_4() {
    assert_reports(&with_examples(), "godot --path godot");
}

#[test]
fn javascript() {
    assert_reports(&with_examples(), "retake web web");
}
