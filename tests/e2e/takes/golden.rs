//! Takes that were stored once, and must open and replay for ever.

use super::with_games;
use crate::hook::logged;
use crate::support::Scratch;

/// The game of each take of the first release, but `every-kind`.
const GAMES: [(&str, &str); 6] = [
    ("sdk", "./catch"),
    ("hooked", "./sdl-game random hz=35 busy mixer loader"),
    ("hooked-opengl", "./sdl-game gl sprite=1 upload=1 queue"),
    ("hooked-parked", "./sdl-game x=-4 sprite=1 zoom=2 uncapped"),
    ("hooked-sprites", "./sdl-game sprite=1 hz=50 timer callback"),
    ("hooked-surface", "./sdl-game surface hz=60 jobs"),
];

/// Takes of the hook's second behaviour, one for each way in: the fixture to build, and its command.
const WAYS_IN: [(&str, &str, &str); 12] = [
    ("hooked2-mixer", "sdl-game", "./sdl-game random hz=35 busy mixer rate=44100 loader"),
    ("hooked2-opengl", "sdl-game", "./sdl-game gl sprite=1 upload=1 queue"),
    ("hooked2-sprites", "sdl-game", "./sdl-game sprite=1 hz=50 timer callback"),
    ("hooked2-surface", "sdl-game", "./sdl-game surface hz=60 jobs"),
    ("hooked2-sdl12", "sdl12-game", "./sdl12-game"),
    ("hooked2-sdl3", "sdl3-game", "./sdl3-game"),
    ("hooked2-xlib", "x11-game", "./x11-game timerfd"),
    ("hooked2-glx", "x11-game", "./x11-game glx"),
    ("hooked2-egl", "x11-game", "./x11-game egl"),
    ("hooked2-vulkan", "x11-game", "./x11-game vulkan"),
    ("hooked2-alsa", "alsa-game", "./alsa-game polling"),
    ("hooked2-report", "report-game", "./report-game a"),
];

const REPORT_LINES: &str = "5 state x 1\n12 state x 2.5\n30 marker boss\n40 statistic score 7";

#[track_caller]
fn assert_replays(scratch: &Scratch, take: &str, game: &str) {
    let verify = format!(r#"retake verify --json "$RETAKE_SOURCE/tests/golden/{take}.take""#);
    assert_eq!(
        scratch.sh(&format!("{verify} -- {game}")).ok().json()[0]["checked"],
        true,
        "{take}"
    );
}

#[test]
fn each_golden_take_reads_as_its_dump_and_back() {
    let script = r#"for take in "$RETAKE_SOURCE"/tests/golden/*.take; do
        retake dump "$take" | diff - "${take%.take}.jsonl" >&2
        retake load "${take%.take}.jsonl" -o - | retake dump | diff - "${take%.take}.jsonl" >&2
        basename "$take"
    done"#;
    let count = ["every-kind", "hooked2-evdev", "browser"].len() + GAMES.len() + WAYS_IN.len();
    assert_eq!(Scratch::new().sh(script).ok().text().lines().count(), count);
}

/// These hold still the check hash, the random generator, the hook's world, and its hash of
/// what is drawn.
#[test]
fn golden_takes_replay() {
    let scratch = with_games();
    GAMES.into_iter().for_each(|(take, game)| assert_replays(&scratch, take, game));
}

#[test]
fn a_golden_take_of_each_way_in_replays() {
    for (take, fixture, game) in WAYS_IN {
        let scratch = Scratch::with_game(fixture);
        scratch.write("lines", REPORT_LINES);
        assert_replays(&scratch, take, game);
    }
}

/// This game draws nothing, so what it prints stands for a check.
#[test]
fn the_golden_take_of_a_gamepad_replays() {
    let play =
        r#"play "$RETAKE_SOURCE/tests/golden/hooked2-evdev.take" --verify -- ./pad-game evdev"#;
    let run = Scratch::with_game("pad-game").sh(play).ok();
    let log = logged(&run.stderr);
    assert_eq!(log[1..], ["2: button 0x130 1", "4: axis 0 -16384", "6: button 0x130 0", "7: gone"]);
}

#[test]
fn the_golden_take_of_a_browser_replays() {
    let scratch = Scratch::new();
    scratch.sh(r#"cp -r "$RETAKE_SOURCE/tests/fixtures/web-game" game"#).ok();
    assert_replays(&scratch, "browser", "retake web 'game/index.html?buffer'");
}
