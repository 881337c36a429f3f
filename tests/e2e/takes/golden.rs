//! Takes that were stored once, and must open and replay for ever.

use super::with_games;
use crate::support::Scratch;

/// The game of each take but `every-kind`.
const GAMES: [(&str, &str); 6] = [
    ("sdk", "./catch"),
    ("hooked", "./sdl-game random hz=35 busy mixer loader"),
    ("hooked-opengl", "./sdl-game gl sprite=1 upload=1 queue"),
    ("hooked-parked", "./sdl-game x=-4 sprite=1 zoom=2 uncapped"),
    ("hooked-sprites", "./sdl-game sprite=1 hz=50 timer callback"),
    ("hooked-surface", "./sdl-game surface hz=60 jobs"),
];

#[test]
fn each_golden_take_reads_as_its_dump_and_back() {
    let script = r#"for take in "$RETAKE_SOURCE"/tests/golden/*.take; do
        retake dump "$take" | diff - "${take%.take}.jsonl" >&2
        retake load "${take%.take}.jsonl" -o - | retake dump | diff - "${take%.take}.jsonl" >&2
        basename "$take"
    done"#;
    assert_eq!(Scratch::new().sh(script).ok().text().lines().count(), 1 + GAMES.len());
}

/// These hold still the check hash, the random generator the hook's world, and its hash of
/// what is drawn.
#[test]
fn golden_takes_replay() {
    let scratch = with_games();
    for (take, game) in GAMES {
        let verify = format!(r#"retake verify --json "$RETAKE_SOURCE/tests/golden/{take}.take""#);
        assert_eq!(scratch.sh(&format!("{verify} -- {game}")).ok().json()[0]["checked"], true);
    }
}
