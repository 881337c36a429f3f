//! When a preview is made anew.

use super::View;
use crate::support::Scratch;
use crate::video::{KEYS, with_take};

/// Whether viewing `a.take` runs the game.
fn runs(scratch: &Scratch, game: &str) -> bool {
    let view = View::start(scratch, &format!("a.take -- sh -c ': >>ran; exec \"$@\"' - {game}"));
    let preview = view.finished();
    assert!(preview["error"].is_null() && preview["frames"].as_u64() > Some(0), "{preview}");
    view.end();
    std::fs::remove_file(scratch.path("ran")).is_ok()
}

#[test]
fn an_sdk_game_runs_again_for_another_take_or_command_and_after_a_desync() {
    let scratch = with_take(KEYS, "");
    let games = ["./card", "./card", "./card loud", "./card drift=3", "./card drift=3", "./card"];
    assert_eq!(games.map(|game| runs(&scratch, game)), [true, false, true, true, true, false]);
    scratch.sh("rec -o a.take --headless --frames 3 -- ./card").ok();
    assert!(runs(&scratch, "./card"));
}

#[test]
fn a_hooked_game_and_a_page_run_again_only_when_a_file_that_they_read_has_changed() {
    for (fixture, game, file) in
        [("love-game", "love game", "main.lua"), ("web-game", "retake web game", "game.js")]
    {
        let scratch = Scratch::new();
        scratch
            .sh(&format!(r#"cp -r "$RETAKE_SOURCE/tests/fixtures/{fixture}" game; : >game/unread"#))
            .ok();
        scratch
            .sh(&format!("rec -o a.take --display 160x120 --headless --frames 5 -- {game}"))
            .ok();
        let after = |change: &str| {
            scratch.sh(&format!("echo >>game/{change}")).ok();
            runs(&scratch, game)
        };
        assert_eq!(["unread", "unread", file].map(after), [true, false, true], "{game}");
    }
}

#[test]
fn a_preview_stops_where_it_outgrows_the_cache() {
    let scratch = with_take("fps 1\n0 press beep\n60 end", "");
    let view =
        View::of(scratch.spawn("RETAKE_CACHE_MB=1 exec retake view --no-open a.take -- ./card"));
    let preview = view.finished();
    assert!(preview["error"].as_str().unwrap().contains("RETAKE_CACHE_MB"), "{preview}");
    assert!(preview["frames"].as_u64() < Some(30), "{preview}");
}
