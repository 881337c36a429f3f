//! `rec --continue`.

use crate::hook::{logged, record};
use crate::support::{Display, Scratch, wait_until};
use crate::video::with_take;

/// The lines of a take's script, without its header.
fn script_of(scratch: &Scratch, take: &str) -> Vec<String> {
    let script = scratch.sh(&format!("retake script {take}")).ok().text();
    let lines = script.lines().filter(|line| line.starts_with(|it: char| it.is_ascii_digit()));
    lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

fn markers_of(scratch: &Scratch, take: &str) -> String {
    let info = scratch.sh(&format!("retake info {take} --json")).ok().json();
    let markers = info["markers"].as_array().unwrap().iter();
    Vec::from_iter(markers.map(|it| format!("{} {}", it["frame"], it["name"].as_str().unwrap())))
        .join(", ")
}

#[test]
fn a_script_goes_on_in_the_takes_own_time_with_its_seed_home_and_markers() {
    let (scratch, game) = (Scratch::with_sdl_game(), "./sdl-game log save random callback");
    scratch.write("saved/settings", "x");
    let old = "5 press right\n6 press down\n7 mouse 30 40\n8 marker early\n70 marker here\n75 press left\n90 end";
    scratch.write("old.txt", old);
    scratch.sh(&format!("rec -o a.take --fps 50 --home saved --script old.txt -- {game}")).ok();
    let before = scratch.read("a.take");
    scratch.write(
        "new.txt",
        "1 tap up\n2 marker lost\n3 press down\n1.5s release down\n76 mouse 31 40\n100 end",
    );
    let rec = format!("rec -o b.take --continue a.take --at here --script new.txt -- {game}");
    let run = scratch.sh(&rec).ok();
    let log = "0: focus|5: press Right|6: press Down|7: mouse 30 40|70: release Right|75: release Down|76: mouse 31 40";
    let is_input =
        |line: &&str| ["focus", "press", "release", "mouse"].iter().any(|it| line.contains(it));
    assert_eq!(Vec::from_iter(logged(&run.stderr).into_iter().filter(is_input)).join("|"), log);
    assert_eq!(markers_of(&scratch, "b.take"), "8 early");
    assert!(
        scratch.sh("retake dump b.take").ok().text().contains(r#""x":31,"y":40,"dx":1,"dy":0"#)
    );
    assert_eq!(scratch.read("a.take"), before);

    // Up to the hand-over it is the old take: header, home, input and checks.
    let start =
        |take| scratch.sh(&format!("retake dump {take} | sed '/\"frame\":70,/,$d'")).ok().text();
    assert!(start("a.take").contains("settings") && start("a.take").contains("check"));
    assert_eq!(start("a.take"), start("b.take"));
    scratch.sh(&format!("play b.take --verify -- {game}")).ok().says("replays as it was");
}

#[test]
fn with_no_moment_it_goes_on_from_the_end() {
    let scratch = with_take("2 press go\n4 tweak pace 3\n16 end", "");
    scratch
        .sh("echo '20 tap beep' | rec -o b.take --continue a.take --script - --frames 30 -- ./card")
        .ok();
    let script = [
        "2 press go",
        "4 tweak pace 3",
        "16 release go",
        "20 press beep",
        "26 release beep",
        "30 end",
    ];
    assert_eq!(script_of(&scratch, "b.take"), script);
    assert_eq!(markers_of(&scratch, "b.take"), "10 boss");
    scratch.sh("play b.take --verify -- ./card").ok().says("replays as it was");

    // Its last input would end the game again.
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "9 press escape\n20 end", "./sdl-game").ok();
    let run = scratch.sh("rec -o b.take --continue a.take --headless --frames 12 -- ./sdl-game");
    run.ok().says("goes on from frame 9").says("has 12 frames");
}

#[test]
fn nothing_is_written_unless_the_hand_over_is_reached() {
    let scratch = with_take("2 press go\n200 end", "");
    scratch.write("b.take", "old");
    scratch.write("seed.txt", "seed 12345678901\n300 end");
    let before = scratch.list("");
    for (arguments, code, words) in [
        ("--frames 300 -- ./card drift=150", 1, "desync at frame 150"),
        ("--frames 300 -- ./card crash=150", 1, "before a.take hands over at frame 200"),
        ("--at 201 -- ./card", 2, "has only 200"),
        ("--at chest -- ./card", 2, "boss"),
        ("--frames 199 -- ./card", 2, "before the hand-over"),
        ("--script seed.txt -- ./card", 2, "seed 12345678901"),
        ("--seed 1 -- ./card", 2, "--seed"),
    ] {
        scratch
            .sh(&format!("rec -o b.take --continue a.take --headless {arguments}"))
            .exits(code)
            .says(words);
        assert_eq!((scratch.text("b.take"), scratch.list("")), ("old".into(), before.clone()));
    }
    scratch.sh("rec -o a.take --continue a.take --headless -- ./card").exits(2);
    scratch.sh("rec -o c.take --at 5 --headless --frames 9 -- ./card").exits(2).says("--continue");

    let rec = scratch.spawn("exec rec -o b.take --continue a.take --headless -- ./card stall=150");
    wait_until("the game stalls", || scratch.path("stalled").exists());
    rec.press_ctrl_c();
    scratch.write("resume", "");
    rec.wait().exits(130);
    assert_eq!(scratch.text("b.take"), "old");

    // A hooked game's only check may be the one at its take's end.
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "20 end", "./sdl-game").ok();
    let run = scratch.sh(
        "rec -o b.take --continue a.take --headless --frames 30 -- ./sdl-game nondeterministic=5",
    );
    run.exits(1).says("the picture diverged");
}

#[test]
fn a_live_sdk_game_hurries_and_then_counts_down() {
    // At real speed this would take an hour.
    let scratch = with_take("fps 10\n2 press go\n36000 end", "");
    let run = scratch
        .sh("DISPLAY=none rec -o b.take --continue a.take --frames 36002 -- ./card count")
        .ok();
    let run = run.says("your turn in 3").says("your turn in 1").says("rec: go").says("36002 steps");
    let draws = run.stderr.split(" steps and ").nth(1).and_then(|rest| rest.split(' ').next());
    assert!(draws.unwrap().parse::<u32>().unwrap() < 600, "{}", run.stderr);
    assert_eq!(script_of(&scratch, "b.take"), ["2 press go", "36000 release go", "36002 end"]);
}

#[test]
fn a_player_takes_over_every_kind_of_unmodified_game() {
    for (fixture, game, window) in [
        ("sdl-game", "./sdl-game log callback", "sdl-game"),
        ("x11-game", "./x11-game log glx", "x11-game"),
        (
            "x11-game",
            "retake web \"$RETAKE_SOURCE/tests/fixtures/web-game/index.html?input\"",
            "web-game",
        ),
    ] {
        let scratch = Scratch::with_game(fixture);
        scratch.write("old.txt", "fps 20\n1 press right\n2 press down\n3 marker mark4\n100 end");
        scratch.sh(&format!("rec -o a.take --display 320x240 --script old.txt -- {game}")).ok();
        let display = Display::start(&scratch);
        let xdotool =
            |action: &str| drop(scratch.sh(&display.on(&format!("xdotool {action}"))).ok());
        let rec =
            scratch.spawn(&display.on(&format!("exec rec -o b.take --continue a.take -- {game}")));
        display.act(&scratch, window, "windowfocus --sync $window keydown Down");
        wait_until("it is the player's turn", || rec.stderr().contains("rec: go"));
        let before = logged(&rec.stderr()).len();
        xdotool("key F12 space keyup Down");
        wait_until("the keys arrive", || {
            let said = rec.stderr().to_lowercase();
            let is_release = |line: &&&str| line.contains("release") || line.contains("keyup");
            logged(&said).len() > before && logged(&said).iter().filter(is_release).count() >= 3
        });
        rec.press_ctrl_c();
        rec.wait().ok().says("your turn in 2");
        drop(display);

        let script = script_of(&scratch, "b.take");
        let keys = Vec::from_iter(
            script.iter().filter(|it| it.contains(" press ") || it.contains(" release ")),
        );
        assert_eq!(keys[..3], ["1 press right", "2 press down", "100 release right"], "{game}");
        assert!(
            keys.last().unwrap().ends_with("release down") && keys.len() == 6,
            "{game}: {keys:?}"
        );
        let markers = markers_of(&scratch, "b.take");
        assert!(markers.starts_with("3 mark4, ") && markers.ends_with(" mark5"), "{markers}");
        scratch.sh(&format!("play b.take --verify -- {game}")).ok().says("replays as it was");
    }
}
