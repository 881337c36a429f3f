//! What the last half second of a take costs, beside verifying all of it.

use crate::bench::{Bench, Target};

const SECONDS: u32 = 30;
const RANGE_SECONDS: f64 = 0.5;
/// Each plays its script from `tests/compatibility`.
const GAMES: [(&str, &str); 3] = [
    ("chocolate-doom", "chocolate-doom -iwad freedoom1.wad -geometry 640x480 -nogui -warp 1 1"),
    ("neverball", "neverball"),
    ("ltris", "ltris"),
];

/// The range's own drawing is worked out from what a longer range costs more.
pub fn run(bench: &Bench) {
    bench.sh(r#""$RETAKE_SOURCE/scripts/install-packages" neverball ltris"#);
    for (name, command) in GAMES {
        let game = format!("-- /usr/games/{command} &>log");
        let script = format!(r#"grep -v ' end$' "$RETAKE_SOURCE/tests/compatibility/{name}.txt""#);
        bench
            .sh(&format!("{script} >keys; rec -o a.take --script keys --frames {SECONDS}s {game}"));
        let from = |seconds: f64| {
            format!("play a.take --from {}s -o /dev/null {game}", f64::from(SECONDS) - seconds)
        };
        let verify = format!("play a.take --verify {game}");
        let [verify, range, longer] =
            bench.compare(3, [&verify, &from(RANGE_SECONDS), &from(5.0)]).map(|it| it.cpu_seconds);
        let drawing = (longer - range) * RANGE_SECONDS / (5.0 - RANGE_SECONDS);
        bench.report(&format!("{name}: verifying {SECONDS} s"), verify, "s of CPU", Target::None);
        bench.report("  its last half second", range, "s of CPU", Target::None);
        let ratio = range / (verify + drawing);
        bench.report("  against verifying, and drawing that", ratio, "x", Target::AtMost(1.5));
    }
}
