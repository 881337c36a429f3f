//! `scale compare`, on profiles from a made-up machine whose noise is seeded.

use super::{lines, with_file};
use crate::support::Scratch;
use serde_json::{Value, json};
use std::ops::Range;

const FRAMES: Range<u64> = 100..700;

/// A core whose neighbour comes and goes, which makes the game take 1.6 times as long and the
/// yardstick twice.
struct Machine {
    seed: u64,
    is_shared: bool,
    /// The most that a frame's time is off by, besides.
    jitter: f64,
}

impl Machine {
    fn new(seed: u64, jitter: f64) -> Self {
        Self { seed, is_shared: false, jitter }
    }

    fn random(&mut self) -> f64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(12_345);
        (self.seed >> 40) as f64 / f64::from(1 << 24)
    }

    /// A frame's time and the yardstick's.
    fn time(&mut self, ms: f64) -> (f64, f64) {
        self.is_shared ^= self.random() < 0.004;
        let (game, yardstick) = if self.is_shared { (1.6, 2.0) } else { (1.0, 1.0) };
        let hitch = if self.random() < 0.01 { 3.0 } else { 1.0 };
        let noise = 1.0 + self.jitter * self.random();
        (ms * game * hitch * noise, 8000.0 * yardstick * (1.0 + 0.1 * self.random()))
    }

    /// Of a build in which some frames take so many times as long.
    fn profile(&mut self, runs: usize, changes: &[(Range<u64>, f64)]) -> String {
        let ms = |frame: u64| {
            let factor = changes.iter().find(|it| it.0.contains(&frame)).map_or(1.0, |it| it.1);
            (2.0 + (frame % 170) as f64 / 40.0) * factor
        };
        let runs =
            Vec::from_iter((0..runs).map(|_| Vec::from_iter(FRAMES.map(|it| self.time(ms(it))))));
        let row = |(nth, frame): (usize, u64)| {
            let least = runs.iter().map(|run| run[nth].0).fold(f64::MAX, f64::min);
            let words = |of: &dyn Fn((f64, f64)) -> f64| {
                Vec::from_iter(runs.iter().map(|run| format!("{:.0}", of(run[nth])))).join(" ")
            };
            let spread = words(&|(ms, _)| (ms / least - 1.0) * 100.0);
            format!("{frame},{least:.4},{spread},{}\n", words(&|(_, yardstick)| yardstick))
        };
        format!(
            "frame,cpu_ms,cpu_spread,yardstick_ns\n{}",
            String::from_iter(FRAMES.enumerate().map(row))
        )
    }
}

/// The exit code and the JSON.
fn compare(old: &str, new: &str, gate: u8) -> (bool, Value) {
    let scratch = with_file("old.csv", old);
    scratch.write("new.csv", new);
    let run = scratch.sh(&format!("scale compare old.csv new.csv --json --fail-over {gate}"));
    let json = run.json();
    let failed = json["failed"] == true;
    run.exits(failed.into());
    (failed, json)
}

fn stretches(json: &Value, verdict: &str) -> Vec<[i64; 3]> {
    let all = json["stretches"].as_array().unwrap().iter().filter(|it| it["verdict"] == verdict);
    all.map(|it| {
        ["from", "to", "change_percent"].map(|key| it[key].as_f64().unwrap().round() as i64)
    })
    .collect()
}

#[test]
fn in_twenty_noisy_trials_only_the_slower_build_raises_an_alarm() {
    for seed in 0..20 {
        let mut machine = Machine::new(seed, 0.15);
        let old = machine.profile(3, &[]);
        let (failed, json) = compare(&old, &machine.profile(3, &[]), 10);
        assert!(!failed && stretches(&json, "faster").is_empty(), "{seed}: {json}");

        let (failed, json) = compare(&old, &machine.profile(3, &[(303..423, 1.3)]), 10);
        let is_right = |[from, to, change]: [i64; 3]| {
            (from - 303).abs() <= 12 && (to - 423).abs() <= 12 && (change - 30).abs() <= 8
        };
        let found = stretches(&json, "slower");
        assert!(failed && found.len() == 1 && is_right(found[0]), "{seed}: {json}");
    }
}

#[test]
fn a_build_that_is_slower_throughout_is_not_taken_for_a_slower_machine() {
    let mut machine = Machine::new(1, 0.15);
    let (failed, json) =
        compare(&machine.profile(3, &[]), &machine.profile(5, &[(FRAMES, 1.3)]), 20);
    let found = stretches(&json, "slower");
    assert!(failed && found.iter().map(|[from, to, _]| to - from).sum::<i64>() == 600, "{json}");
}

#[test]
fn where_noise_hides_the_answer_the_repeats_that_it_asks_for_settle_it() {
    let mut machine = Machine::new(2, 1.0);
    let mut trial =
        |runs| compare(&machine.profile(runs, &[]), &machine.profile(runs, &[(304..424, 1.3)]), 15);
    let (failed, json) = trial(1);
    assert!(!failed && !stretches(&json, "unclear").is_empty(), "{json}");
    let (failed, json) = trial(json["repeats_needed"].as_u64().unwrap() as usize);
    assert!(failed, "{json}");
}

/// Two profiles with no noise, in which the GPU's time changes here and there.
fn clean() -> Scratch {
    let profile = |changes: &[(Range<u64>, f64)]| {
        let row = |frame| {
            let ms = changes.iter().find(|it| it.0.contains(&frame)).map_or(10.0, |it| it.1);
            format!("{frame},2,{ms}\n")
        };
        format!("frame,cpu_ms,gpu_ms\n{}", String::from_iter((60..1260).map(row)))
    };
    let scratch = with_file("old.csv", profile(&[]));
    let changes = [(120..240, 12.0), (300..420, 5.0), (600..660, 15.0), (900..960, 10.5)];
    scratch.write("<new>.csv", profile(&changes));
    scratch
}

#[test]
fn the_worst_stretch_comes_first_and_the_gate_goes_by_it() {
    let scratch = clean();
    let run = scratch.sh("scale compare old.csv '<new>.csv' -o report.svg").ok();
    let expected = [
        "slower gpu +50% 2% 10.000 15.000 --from 600 --to 660",
        "slower gpu +20% 1% 10.000 12.000 --from 120 --to 240",
        "faster gpu -50% 1% 10.000 5.000 --from 300 --to 420",
    ];
    assert_eq!(Vec::from_iter(lines(&run).iter().filter(|it| it.contains("--from"))), expected);
    scratch.sh("scale compare old.csv '<new>.csv' --fail-over 49%").exits(1);
    scratch.sh("scale compare old.csv '<new>.csv' --fail-over 51").ok();
    let json = scratch.sh("scale compare old.csv '<new>.csv' --fail-over 4 --json").exits(1).json();
    assert_eq!(stretches(&json, "slower")[2], [900, 960, 5]);
    assert_eq!(json["repeats_needed"], json!(null));

    let svg = scratch.text("report.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(svg.descendants().filter(|node| node.has_tag_name("polyline")).count(), 4);
    for text in ["new: <new>.csv", "+50%: --from 600 --to 660"] {
        assert!(svg.descendants().any(|node| node.text() == Some(text)), "{text}");
    }
}

#[test]
fn profiles_are_lined_up_by_frame_or_refused() {
    let scratch = clean();
    let part = "(head -1 '<new>.csv'; tail -n +482 '<new>.csv' | tac) | tr , ';' | scale compare old.csv - --json";
    let run = scratch.sh(part).ok().says("only one profile has them: 480");
    assert_eq!(stretches(&run.json(), "slower"), [[600, 660, 50]]);
    let unnumbered =
        "cut -d, -f2- old.csv >a.csv; cut -d, -f2- '<new>.csv' | scale compare a.csv - --json";
    let run = scratch.sh(unnumbered).ok().says("first row is taken for frame 0");
    assert_eq!(stretches(&run.json(), "slower")[0], [540, 600, 50]);
    let blank = "sed '2,61s/,10$/,/' old.csv | scale compare old.csv - --json";
    assert_eq!(scratch.sh(blank).ok().says("has them: 120").json()["stretches"], json!([]));
    scratch.sh("head -2 old.csv | scale compare - old.csv -o one.svg").ok();

    for (profile, words) in [
        ("frame,gpu_ms\n5,1", "no frame in common"),
        ("gpu_ms\n1", "do not pass the same places"),
        ("frame,frame_ms\n60,1", "no time column in common"),
        ("frame,gpu_ms", "has no frames"),
        ("frame,gpu_ms\n,1", "line 2"),
        ("frame,gpu_ms,gpu_spread\n60,1,0 x", "a number for each"),
        ("frame,gpu_ms,gpu_spread\n60,1,0 1\n61,1,0 1 2", "it has 3 runs"),
    ] {
        scratch.write("bad.csv", profile);
        scratch.sh("scale compare old.csv bad.csv").exits(2).says(words);
    }
    scratch.sh("scale bake old.csv | scale compare - old.csv").exits(2).says("scale report");
}
