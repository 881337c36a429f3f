//! Resampling, against sines worked out in double precision.

use super::*;
use retake_mix::Resampler;

/// Away from the ends, which a filter rounds off.
fn signal_to_noise(output: &[[f32; 2]], hertz: f64) -> f64 {
    let middle = 2000..output.len() - 2000;
    let error = |index: usize| f64::from(output[index][0]) - sine(hertz, 48_000, index as f64);
    let noise = middle.clone().map(|index| error(index).powi(2)).sum::<f64>();
    10.0 * (0.125 * middle.len() as f64 / noise).log10()
}

fn speed_of(options: &Options) -> f64 {
    f64::from(options.speed.numerator()) / f64::from(options.speed.denominator())
}

#[test]
fn a_file_at_any_rate_keeps_its_pitch_and_phase_to_120_db() {
    for sample_rate in [8000, 11_025, 11_127, 22_050, 44_100, 44_101, 88_200, 192_000] {
        for share in [0.02, 0.68, 0.9] {
            let (sounds, hertz) = (Sounds::new(), share * f64::from(sample_rate.min(48_000)) / 2.0);
            let events = [start(0, tone(&sounds, hertz, sample_rate, sample_rate / 4))];
            let decibels = signal_to_noise(&mix(&options(), &sounds, &events, 15), hertz);
            assert!(decibels > 120.0, "{hertz} Hz at {sample_rate}: {decibels} dB");
        }
    }
}

#[test]
fn pitch_and_speed_keep_120_db() {
    for (hertz, pitch, speed) in [
        (1000.0, 1.5, "1"),
        (15_000.0, 0.7, "1"),
        (15_000.0, 1.01, "1"),
        (5000.0, 1.5, "2"),
        (18_000.0, 1.0, "1/4"),
        (1000.0, 1.0, "16"),
    ] {
        let (sounds, mut options) = (Sounds::new(), options());
        options.speed = speed.parse().unwrap();
        let frames = (8.0 * speed_of(&options)) as u64;
        let sound = SoundStart { pitch, plays: 0, ..tone(&sounds, hertz, 44_100, 441) };
        let heard = hertz * f64::from(pitch) * speed_of(&options);
        let decibels = signal_to_noise(&mix(&options, &sounds, &[start(0, sound)], frames), heard);
        assert!(decibels > 120.0, "{hertz} Hz at {pitch} and {speed}: {decibels} dB");
    }
}

#[test]
fn a_loop_keeps_120_db_at_the_top_of_the_band_at_every_pitch() {
    for pitch in (-12..=24).map(|step| (step as f32 / 11.0).exp2()) {
        // Whole cycles of a loop that resamples to a fraction, and lasts over a page of points.
        let cycles = (0.75 * 24_000.0 / pitch.max(1.0) / 44_100.0 * 1000.0).floor();
        let (sounds, hertz) = (Sounds::new(), f64::from(cycles) * 44.1);
        let sound = SoundStart { pitch, plays: 0, ..tone(&sounds, hertz, 44_100, 1000) };
        let output = mix(&options(), &sounds, &[start(0, sound)], 30);
        let decibels = signal_to_noise(&output, hertz * f64::from(pitch));
        assert!(decibels > 120.0, "{hertz} Hz at {pitch}: {decibels} dB");
    }
}

#[test]
fn a_gliding_loop_sounds_as_the_same_laps_do_end_to_end() {
    let sounds = Sounds::new();
    let lap = (0..960).flat_map(|at| [250.0, 4350.0].map(|it| sine(it, 48_000, at.into()) as f32));
    let looped = SoundStart { plays: 0, ..sound(&sounds, 48_000, 2, lap.clone()) };
    let unrolled = sound(&sounds, 48_000, 2, lap.cycle().take(200_000));
    let [looped, unrolled] = [looped, unrolled].map(|sound| {
        let glides = [change(5, 0.5, 0.3, 3.0, 200), change(20, 1.0, 0.0, 0.4, 300)];
        mix(&options(), &sounds, &[&[start(0, sound)], &glides[..]].concat(), 45)
    });
    let pairs = looped.as_flattened().iter().zip(unrolled.as_flattened());
    let worst = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(worst > 0.0 && worst < 1e-6, "{worst}");
}

#[test]
fn what_a_pitch_takes_past_the_band_does_not_alias() {
    let sounds = Sounds::new();
    let sound = SoundStart { pitch: 2.0, plays: 0, ..tone(&sounds, 15_000.0, 48_000, 480) };
    let output = mix(&options(), &sounds, &[start(0, sound)], 4);
    assert!(output.as_flattened().iter().all(|sample| sample.abs() < 0.5e-6));
}

#[test]
fn a_loop_has_no_seam_even_if_its_length_resamples_to_a_fraction() {
    let sounds = Sounds::new();
    let sound = SoundStart { plays: 0, ..tone(&sounds, 441.0, 44_100, 100) };
    assert!(signal_to_noise(&mix(&options(), &sounds, &[start(0, sound)], 60), 441.0) > 120.0);
}

#[test]
fn a_games_own_sound_keeps_its_pitch_with_no_click_between_frames() {
    for (sample_rate, speed) in [(22_050, "1"), (44_100, "1"), (48_000, "1/3"), (44_100, "2")] {
        let mut options = Options::new("29.97".parse().unwrap());
        options.speed = speed.parse().unwrap();
        let (mut resampler, mut output) = (Resampler::new(&options).unwrap(), Vec::new());
        for frame in (0..12).map(Frame) {
            let at = |frame| options.rate.sample_of(frame, SampleRate(sample_rate)).0;
            let pair = |index| [sine(7000.0, sample_rate, index as f64) as f32; 2];
            let samples: Vec<_> = (at(frame)..at(frame.next())).flat_map(pair).collect();
            resampler.push(frame, SampleRate(sample_rate), &samples, &mut output);
        }
        resampler.flush(Frame(12), &mut output);
        assert_eq!(output.len() as u64, 2 * options.sample_of(Frame(12)).0);
        let decibels = signal_to_noise(output.as_chunks().0, 7000.0 * speed_of(&options));
        assert!(decibels > 120.0, "{sample_rate} at {speed}: {decibels} dB");
    }
}

#[test]
fn a_games_own_sound_passes_through_as_it_is_with_silence_in_the_gaps() {
    let (mut resampler, mut output) = (Resampler::new(&options()).unwrap(), Vec::new());
    let samples: Vec<_> = (0..2 * FRAME).map(|index| index as f32).collect();
    for frame in [1, 3] {
        resampler.push(Frame(frame), SampleRate(48_000), &samples, &mut output);
    }
    resampler.flush(Frame(5), &mut output);
    let silence = &[0.0; 2 * FRAME][..];
    assert_eq!(output, [silence, &samples, silence, &samples, silence].concat());
}
