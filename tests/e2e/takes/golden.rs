//! Takes that were stored once, and must open and replay for ever.

use super::with_games;
use crate::support::Scratch;

#[test]
fn each_golden_take_reads_as_its_dump_and_back() {
    let script = r#"for take in "$RETAKE_SOURCE"/tests/golden/*.take; do
        retake dump "$take" | diff - "${take%.take}.jsonl" >&2
        retake load "${take%.take}.jsonl" -o - | retake dump | diff - "${take%.take}.jsonl" >&2
        basename "$take"
    done"#;
    assert_eq!(Scratch::new().sh(script).ok().text(), "every-kind.take\nhooked.take\nsdk.take\n");
}

/// These hold still the check hash, the random generator and the hook's world.
#[test]
fn golden_takes_replay() {
    let scratch = with_games();
    for (take, game) in
        [("sdk", "./catch"), ("hooked", "./sdl-game random hz=35 busy mixer loader")]
    {
        let verify = format!(r#"retake verify --json "$RETAKE_SOURCE/tests/golden/{take}.take""#);
        assert_eq!(scratch.sh(&format!("{verify} -- {game}")).ok().json()[0]["checked"], true);
    }
}
