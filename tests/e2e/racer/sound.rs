//! What a race sounds like, through `mix`.

use super::record;
use crate::support::Scratch;

/// Left and right.
fn mix(scratch: &Scratch, options: &str) -> Vec<[f32; 2]> {
    scratch.sh(&format!("mix run.take --bits 32 -o run.wav {options}")).ok();
    let wav = hound::WavReader::open(scratch.path("run.wav")).unwrap();
    let samples: Vec<f32> = wav.into_samples().map(Result::unwrap).collect();
    samples.as_chunks().0.to_vec()
}

fn decibels(sound: &[[f32; 2]], channel: usize) -> f32 {
    let energy: f32 = sound.iter().map(|sample| sample[channel].powi(2)).sum();
    10.0 * (energy / sound.len() as f32).log10()
}

#[test]
fn a_race_with_crashes_is_heard_throughout_and_stays_under_full_scale() {
    let scratch = Scratch::new();
    record(&scratch, "0 tap skip\n0 press throttle\n0 press boost\n4s axis steer 1\n8s end", "");
    let dump = scratch.sh("retake dump run.take").ok().text();
    assert!(dump.contains("racer/impact.wav"));
    // At half the gain the limiter cannot hide a peak.
    let sound = mix(&scratch, "--gain music=-6 --gain engines=-6 --gain fx=-6");
    assert!(sound.as_flattened().iter().all(|sample| sample.abs() < 0.5));
    assert!(sound.chunks(48_000).all(|second| (-32.0..-18.0).contains(&decibels(second, 0))));
}

#[test]
fn the_engine_rises_with_speed() {
    let scratch = Scratch::new();
    record(&scratch, "0 tap skip\n0 press throttle\n3s end", "--rivals 0");
    let crossings = |range: &str| {
        let sound = mix(&scratch, &format!("--mute music --mute fx {range}"));
        sound.windows(2).filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0).count()
    };
    assert!(crossings("--from 2.6s --to 2.8s") > crossings("--from 2s --to 2.2s") * 3 / 2);
}

#[test]
fn a_rival_on_the_left_is_heard_on_the_left() {
    let scratch = Scratch::new();
    record(&scratch, "1s end", "--rivals 1");
    let sound = mix(&scratch, "--mute music --mute fx");
    assert!(decibels(&sound, 0) > decibels(&sound, 1) + 0.5);
}
