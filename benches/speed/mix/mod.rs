//! `mix` beside numpy with soxr: five minutes with 2,000 sounds from 20 clips, over looped music.
//! Then what that leaves out: changes of pitch, and many different sounds.

use crate::bench::{Bench, Target};
use std::f64::consts::{PI, TAU};
use std::fs;

const FRAMES: u32 = 5 * 60 * 60;
const CLIPS: u32 = 20;
const CUES: u32 = 2000;
const CLIP_RATE: u32 = 44_100;
const PYTHON: &str = r#""$RETAKE_SOURCE/target/tools/numpy/bin/python""#;

pub fn run(bench: &Bench) {
    beside_numpy(bench);
    racer(bench);
    many_sounds(bench);
}

/// A real take, in which up to six engines glide in pitch all the time.
fn racer(bench: &Bench) {
    bench.sh("rec -o racer.take --seed 1 --headless --frames 5:00 -- \
        retake racer --ai --laps 99 2> /dev/null");
    let [cost] = bench.compare(5, ["mix racer.take -o /dev/null"]);
    bench.report("five minutes of the racer: CPU time", cost.cpu_seconds, "s", Target::None);
    bench.report(
        "five minutes of the racer: memory",
        cost.peak_megabytes,
        "MB",
        Target::AtMost(64.0),
    );
}

/// Ten sounds a second, of which none comes twice.
fn many_sounds(bench: &Bench) {
    write_sound(bench, "once.wav", 0.3, 1, 440.0);
    let mut rows = Vec::new();
    for sound in 0..10_000 {
        fs::hard_link(bench.path("once.wav"), bench.path(&format!("once-{sound}.wav"))).unwrap();
        rows.push(format!("{},once-{sound}.wav\n", sound * 6));
    }
    bench.write("few.csv", format!("frame,file\n{}", rows[..1000].concat()));
    bench.write("many.csv", format!("frame,file\n{}", rows.concat()));
    let [few, many] = bench.compare(3, ["mix few.csv -o /dev/null", "mix many.csv -o /dev/null"]);
    bench.report("1,000 different sounds: CPU time", few.cpu_seconds, "s", Target::None);
    bench.report("10,000: CPU time", many.cpu_seconds, "s", Target::None);
    bench.report("10,000: memory", many.peak_megabytes, "MB", Target::AtMost(64.0));
}

fn beside_numpy(bench: &Bench) {
    bench.sh(&format!(
        r#"{PYTHON} -c 'import numpy, soundfile, soxr' 2>/dev/null && exit
        "$RETAKE_SOURCE/scripts/install-packages" python3-venv
        python3 -m venv "$RETAKE_SOURCE/target/tools/numpy"
        {PYTHON} -m pip install --quiet --disable-pip-version-check numpy soundfile soxr"#
    ));
    write_sound(bench, "music.wav", 30.0, 2, 110.0);
    for clip in 0..CLIPS {
        let seconds = f64::from(20 + 130 * clip / (CLIPS - 1)) / 100.0;
        let hertz = 200.0 + 97.0 * f64::from(clip);
        write_sound(bench, &format!("{clip}.wav"), seconds, 1 + clip as u16 % 2, hertz);
    }
    bench.write("cues.csv", cue_sheet(1));
    bench.write("long.csv", cue_sheet(10));

    let [ours, peer] = bench.compare(
        9,
        [
            &format!("rm -f ours.wav; mix cues.csv --frames {FRAMES} -o ours.wav"),
            &format!(
                r#"rm -f peer.wav
                {PYTHON} "$RETAKE_SOURCE/benches/speed/mix/peer.py" cues.csv {FRAMES} peer.wav"#
            ),
        ],
    );
    let long = bench.sh(&format!("mix long.csv --frames {} -o /dev/null", 10 * FRAMES));

    bench.report("mix, wall time", ours.wall_seconds, "s", Target::None);
    bench.report("mix, CPU time", ours.cpu_seconds, "s", Target::None);
    bench.report("numpy with soxr, wall time", peer.wall_seconds, "s", Target::None);
    bench.report("numpy with soxr, CPU time", peer.cpu_seconds, "s", Target::None);
    bench.report("numpy with soxr, memory", peer.peak_megabytes, "MB", Target::None);
    let ratio = peer.wall_seconds / ours.wall_seconds;
    bench.report("mix is faster by wall time", ratio, "times", Target::AtLeast(2.0));
    bench.report("mix, memory", ours.peak_megabytes, "MB", Target::AtMost(64.0));
    bench.report("ten times as long: CPU time", long.cpu_seconds, "s", Target::None);
    bench.report("ten times as long: memory", long.peak_megabytes, "MB", Target::AtMost(64.0));
    bench.report(
        "largest difference of the two",
        difference(bench),
        "of 32768",
        Target::AtMost(3.0),
    );
}

/// A tone that swells and dies away, so that it has no edge for two resamplers to disagree on.
fn write_sound(bench: &Bench, name: &str, seconds: f64, channels: u16, hertz: f64) {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels, sample_rate: CLIP_RATE, bits_per_sample: 16, sample_format };
    let mut wav = hound::WavWriter::create(bench.path(name), spec).unwrap();
    for index in 0..(seconds * f64::from(CLIP_RATE)).round() as u32 {
        let time = f64::from(index) / f64::from(CLIP_RATE);
        for channel in 0..channels {
            let wave = (TAU * hertz * time + f64::from(channel)).sin();
            wav.write_sample((4000.0 * wave * (PI * time / seconds).sin()) as i16).unwrap();
        }
    }
    wav.finalize().unwrap();
}

fn cue_sheet(times_as_long: u32) -> String {
    // Multiples of an irrational number scatter evenly.
    let scatter = |cue: u32, by: f64| (f64::from(cue) * by.sqrt()).fract();
    let rows = (0..CUES * times_as_long).map(|cue| {
        let frame = (scatter(cue, 2.0) * f64::from(FRAMES * times_as_long)) as u32;
        let clip = (scatter(cue, 3.0) * f64::from(CLIPS)) as u32;
        format!("{frame},{clip}.wav,{:.3},\n", 0.2 + 0.8 * scatter(cue, 5.0))
    });
    format!("frame,file,gain,loop\n0,music.wav,0.5,yes\n{}", rows.collect::<String>())
}

/// Shows that both did the same job.
fn difference(bench: &Bench) -> f64 {
    let [ours, peer] =
        ["ours.wav", "peer.wav"].map(|it| hound::WavReader::open(bench.path(it)).unwrap());
    assert_eq!(ours.len(), peer.len());
    let pairs = ours.into_samples::<i32>().zip(peer.into_samples::<i32>());
    pairs.map(|(ours, peer)| ours.unwrap().abs_diff(peer.unwrap())).max().unwrap().into()
}
