//! Any range, sliced in any way, equals the same samples of a straight run.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retake_mix::{Resampler, Speed};

const FRAMES: u64 = 24;

fn any_options() -> impl Strategy<Value = Options> {
    let rates = prop::sample::select(&["60", "29.97", "1000", "35"]);
    let speeds = prop::sample::select(&["1", "1", "1/3", "2.5", "40"]);
    let sample_rates = prop::sample::select(&[48_000, 44_100, 8000]);
    (rates, speeds, sample_rates, 0..FRAMES, 1..FRAMES).prop_map(
        |(rate, speed, hertz, from, length)| {
            let mut options = Options::new(rate.parse().unwrap());
            (options.speed, options.sample_rate) = (speed.parse().unwrap(), SampleRate(hertz));
            (options.from, options.to) = (Frame(from), Some(Frame(FRAMES.min(from + length))));
            options
        },
    )
}

/// Loud enough that the limiter often acts.
fn any_events(sounds: &Sounds) -> impl Strategy<Value = Vec<(u64, Event)>> + use<> {
    let noise = (0..6000u32).map(|index| (index.pow(2) % 997) as f32 / 997.0 - 0.5);
    let files = vec![tone(sounds, 441.0, 44_100, 700), sound(sounds, 48_000, 2, noise)];
    let pitch = prop_oneof![Just(1.0), Just(0.0), 0.2..3.0f32];
    let millis = prop_oneof![Just(0), 0..200u32];
    let params = (0.0..3.0f32, -1.0..1.0f32, pitch, millis);
    let event = (0..FRAMES, 0..4, prop::sample::select(files), 0..4u32, params).prop_map(
        |(frame, kind, file, plays, (gain, pan, pitch, millis))| match kind {
            0 => stop(frame, millis),
            1 => change(frame, gain, pan, pitch, millis),
            _ => start(
                frame,
                SoundStart { gain, pan, pitch, plays, fade_in: Millis(millis), ..file },
            ),
        },
    );
    prop::collection::vec(event, 0..14).prop_map(|mut events| {
        events.sort_by_key(|&(frame, _)| frame);
        events
    })
}

fn whole(options: &Options) -> Options {
    let mut whole = options.clone();
    (whole.from, whole.to) = (Frame(0), None);
    whole
}

fn cut<'a, T>(straight: &'a [T], options: &Options) -> &'a [T] {
    let [from, to] = [options.from, options.to.unwrap()].map(|it| options.sample_of(it).0 as usize);
    &straight[from..to]
}

fn runner() -> proptest::test_runner::TestRunner {
    let config = ProptestConfig::with_cases(200);
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..config };
    proptest::test_runner::TestRunner::new(config)
}

#[test]
fn of_sound_events() {
    let sounds = Sounds::new();
    let outcome = runner().run(&(any_options(), any_events(&sounds)), |(options, events)| {
        let straight = mix(&whole(&options), &sounds, &events, FRAMES);
        let (mut mixer, mut output) = (Mixer::new(&options, &sounds).unwrap(), Vec::new());
        for frame in 0..options.horizon().unwrap().0.min(FRAMES) {
            for (_, event) in events.iter().filter(|(at, _)| *at == frame) {
                mixer.event(Frame(frame), event).unwrap();
            }
            mixer.advance(Frame(frame + 1));
            drain(&mut mixer, &mut output);
        }
        mixer.finish(Frame(FRAMES));
        drain(&mut mixer, &mut output);
        prop_assert!(output == cut(&straight, &options));
        prop_assert!(straight.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn of_a_games_own_samples() {
    // Runs of frames at one rate; 0 is a gap.
    let rates = prop::collection::vec(prop::sample::select(&[0, 8000, 44_100, 48_000]), 4);
    let outcome = runner().run(&(any_options(), rates), |(options, rates)| {
        let resample = |options: &Options| {
            let (mut resampler, mut output) = (Resampler::new(options).unwrap(), Vec::new());
            for frame in (0..options.horizon().map_or(FRAMES, |it| it.0.min(FRAMES))).map(Frame) {
                let sample_rate = SampleRate(rates[frame.0 as usize / 6]);
                let at = |frame| 2 * options.rate.sample_of(frame, sample_rate).0;
                let samples: Vec<_> =
                    (at(frame)..at(frame.next())).map(|it| (it % 89) as f32).collect();
                if !samples.is_empty() {
                    resampler.push(frame, sample_rate, &samples, &mut output);
                }
            }
            resampler.flush(Frame(FRAMES), &mut output);
            output.as_chunks::<2>().0.to_vec()
        };
        prop_assert!(resample(&options) == cut(&resample(&whole(&options)), &options));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn speeds_are_exact_fractions_within_limits() {
    for (typed, exact) in [("0.25", "1/4"), ("2x", "2"), ("2/6", "1/3"), ("0,01", "1/100")] {
        assert_eq!(typed.parse::<Speed>().unwrap().to_string(), exact);
    }
    for typed in ["", "0", "-1", "101", "0.009", "nan", "1/0"] {
        assert!(typed.parse::<Speed>().is_err(), "{typed}");
    }
}
