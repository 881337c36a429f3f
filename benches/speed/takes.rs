//! How large a take is, and how the tools fare with a long one.

use crate::bench::{Bench, Target};
use std::fs;
use std::iter::successors;

const RACER: &str = "retake racer --ai --laps 99";

pub fn run(bench: &Bench) {
    size(bench);
    ten_times_as_long(bench);
}

/// Five minutes of Doom, at four key presses a second with uneven gaps and holds. In ordinary play
/// there are monsters too, and a mouse that moves in half of the frames.
fn size(bench: &Bench) {
    const KEYS: [&str; 5] = ["up", "left", "right", "left_ctrl", "space"];
    let random = successors(Some(1u64), |last| Some(last * 48_271 % 0x7fff_ffff)).skip(1);
    let press = |(slot, random): (u64, u64)| {
        let (key, down) = (KEYS[random as usize % 5], slot * 15 + random / 5 % 15);
        format!("{down} press {key}\n{} release {key}\n", down + 3 + random / 75 % 20)
    };
    let keys: String = (0..1200).zip(random.clone()).map(press).collect();
    bench.write("keys", &keys);
    bench.write("keys-and-mouse", keys + &mouse(random));
    bench.sh("doom='/usr/games/chocolate-doom -iwad freedoom1.wad -warp 1 1'; exec &>/dev/null
        rec -o doom.take --script keys --frames 5:00 -- $doom -nomonsters
        rec -o ordinary.take --script keys-and-mouse --frames 5:00 -- $doom");
    bench.sh(&format!(
        r#"retake dump doom.take | grep -v '"sound_' | retake load -o bare.take
        rec -o racer.take --seed 1 --headless --frames 5:00 -- {RACER} 2> /dev/null"#
    ));
    for (what, take, target) in [
        ("a take of Doom, with monsters and a mouse", "ordinary.take", Target::None),
        ("with neither: its input and checks", "bare.take", Target::AtMost(1.3)),
        ("  with its sound events, as rec writes it", "doom.take", Target::AtMost(1.3)),
        ("a take of the racer", "racer.take", Target::None),
    ] {
        let kilobytes = fs::metadata(bench.path(take)).unwrap().len() as f64 / 1000.0;
        bench.report(what, kilobytes / 5.0, "kB/min", target);
    }
}

/// Strokes of half a second, one a second, that speed up and slow down with a shaky hand.
fn mouse(random: impl Iterator<Item = u64>) -> String {
    let random = Vec::from_iter(random.take(5 * 60 * 60));
    let mut at = [320, 240];
    let moves = (0..random.len()).filter(|frame| frame % 60 < 30).map(|frame| {
        let (stroke, shake) = (random[frame / 60], random[frame]);
        let pace = (frame % 60).min(30 - frame % 60) as i64;
        let dx = (stroke % 41) as i64 - 20;
        let dy = (stroke / 41 % 11) as i64 - 5;
        let [dx, dy] =
            [(dx, shake), (dy, shake / 3)].map(|it| it.0 * pace / 15 + (it.1 % 3) as i64 - 1);
        at = [(at[0] + dx).clamp(0, 639), (at[1] + dy).clamp(0, 479)];
        format!("{frame} mouse {} {} {dx} {dy}\n", at[0], at[1])
    });
    moves.collect()
}

fn ten_times_as_long(bench: &Bench) {
    for (tool, command) in [
        ("rec", format!("rec -o $n.take --seed 1 --headless --frames $n:00 -- {RACER}")),
        ("verify", format!("retake verify $n.take -- {RACER}")),
        ("dump and load", "retake dump $n.take | retake load -o copy.take".into()),
        ("mix", "mix $n.take -o -".into()),
    ] {
        let [short, long] = [2, 20].map(|n| bench.sh(&format!("n={n}; ({command}) &> /dev/null")));
        for (minutes, cost) in [(2, short), (20, long)] {
            let what = format!("{tool}, {minutes} minutes of the racer");
            bench.report(&what, cost.wall_seconds, "s", Target::None);
            bench.report(&what, cost.peak_megabytes, "MB", Target::None);
        }
    }
}
