//! What each event does, and when.

use super::*;

#[test]
fn under_full_scale_the_output_is_the_plain_sum() {
    let sounds = Sounds::new();
    let mono = sound(&sounds, 48_000, 1, [0.5, -0.25]);
    let stereo = SoundStart { gain: 0.5, ..sound(&sounds, 48_000, 2, [1.0, -1.0, 0.5, 0.25]) };
    let panned = SoundStart { pan: -0.5, ..mono.clone() };
    let output = mix(&options(), &sounds, &[start(1, mono), start(1, stereo), start(2, panned)], 3);

    let mut expected = vec![[0.0; 2]; 3 * FRAME];
    expected[FRAME..][..2].copy_from_slice(&[[1.0, 0.0], [0.0, -0.125]]);
    expected[2 * FRAME..][..2].copy_from_slice(&[[0.5, 0.25], [-0.25, -0.125]]);
    assert_eq!(output, expected);
}

#[test]
fn an_hour_in_a_click_is_on_its_exact_sample_at_any_rate() {
    // 215,784 × 800.8 = 172,799,827.2, and the frame before starts at 172,799,026.4.
    // 107,893 × 1,601.6 = 172,801,428.8, and the frame before starts at 172,799,827.2.
    for (rate, frame, expected) in [("59.94", 215_784, 801), ("29.97", 107_893, 1602)] {
        for sample_rate in [22_050, 44_100, 44_101, 48_000, 96_000] {
            let sounds = Sounds::new();
            let click = sound(&sounds, sample_rate, 1, [0.9, 0.0, 0.0, 0.0]);
            let mut options = Options::new(rate.parse().unwrap());
            options.from = Frame(frame - 1);
            let output = mix(&options, &sounds, &[start(frame, click)], frame + 1);
            assert_eq!(output.iter().position(|pair| pair[0] != 0.0), Some(expected));
            assert!(output.iter().all(|pair| pair[0] <= output[expected][0]), "{sample_rate}");
        }
    }
}

#[test]
fn stops_changes_and_pauses_do_not_click() {
    let sounds = Sounds::new();
    let events = [
        start(0, SoundStart { plays: 0, ..level(&sounds, 100) }),
        change(1, 0.5, 1.0, 2.0, 0),
        change(2, 1.0, 0.0, 0.0, 0),
        change(3, 1.0, 0.0, 1.0, 0),
        stop(4, 0),
    ];
    let output = mix(&options(), &sounds, &events, 5);
    assert!(largest_step(&output) < 0.51 / DECLICK as f32);
    for (frame, expected) in
        [[0.5, 0.5], [0.0, 0.25], [0.0; 2], [0.5; 2], [0.0; 2]].iter().enumerate()
    {
        let [left, right] = output[frame * FRAME + DECLICK];
        assert!((left - expected[0]).abs() + (right - expected[1]).abs() < 1e-5, "frame {frame}");
    }
}

#[test]
fn fades_and_glides_take_their_time() {
    let sounds = Sounds::new();
    let fading = SoundStart { fade_in: Millis(100), ..level(&sounds, 48_000) };
    let events = [start(0, fading), change(6, 0.5, 0.0, 1.0, 100), stop(12, 100), stop(13, 1000)];
    let output = mix(&options(), &sounds, &events, 19);
    for (frame, expected) in [(0, 0.0), (3, 0.25), (6, 0.5), (9, 0.375), (15, 0.125), (18, 0.0)] {
        assert!((output[frame * FRAME][0] - expected).abs() < 1e-6, "frame {frame}");
    }
}

#[test]
fn an_offset_counts_through_the_plays() {
    let sounds = Sounds::new();
    let steps = sound(&sounds, 48_000, 1, (0..96).map(|index| index as f32 / 128.0));
    let play = |plays, offset| {
        let sound = SoundStart { plays, offset: Millis(offset), ..steps.clone() };
        let output = mix(&options(), &sounds, &[start(0, sound)], 1);
        (output[0][0] * 128.0, output.iter().rposition(|pair| pair[0] != 0.0))
    };
    assert_eq!(play(3, 1), (48.0, Some(239)));
    assert_eq!(play(0, 1001), (48.0, Some(FRAME - 1)));
    assert_eq!(play(1, 2), (0.0, None));
}

#[test]
fn a_number_used_again_means_the_newer_sound_even_if_that_is_muted() {
    let sounds = Sounds::new();
    let older = level(&sounds, 48_000);
    let newer = SoundStart { gain: 0.5, bus: "Music".into(), ..older.clone() };
    let events = [start(0, older), start(1, newer), stop(2, 0)];
    for (gain, together) in [(1.0, 0.75), (0.5, 0.625), (0.0, 0.5)] {
        let mut options = options();
        options.buses.push(("music".into(), gain));
        let output = mix(&options, &sounds, &events, 4);
        assert_eq!([output[FRAME][0], output[3 * FRAME][0]], [together, 0.5]);
    }
}

#[test]
fn with_a_tail_the_last_sound_rings_out_and_loops_end_with_it() {
    let sounds = Sounds::new();
    let endless = SoundStart { plays: 0, gain: 0.5, ..level(&sounds, 100) };
    let events =
        [start(0, endless), start(9, level(&sounds, 5000)), start(12, level(&sounds, 9000))];
    assert_eq!(mix(&options(), &sounds, &events[..2], 10).len(), 10 * FRAME);

    let mut options = options();
    (options.tail, options.to) = (true, Some(Frame(10)));
    let output = mix(&options, &sounds, &events, 20);
    assert_eq!(output.len(), 9 * FRAME + 5000);
    assert_eq!(output[output.len() - DECLICK], [0.75; 2]);
    assert!((output[output.len() - 1][0] - 0.5).abs() < 0.002);
}

#[test]
fn the_limiter_acts_only_around_an_overload_and_does_not_distort_it() {
    let sounds = Sounds::new();
    let quiet = SoundStart { plays: 0, ..tone(&sounds, 100.0, 48_000, 480) };
    let loud = SoundStart { plays: 20, gain: 7.0, ..quiet.clone() };
    let alone = mix(&options(), &sounds, &[start(0, quiet.clone())], 30);
    let output = mix(&options(), &sounds, &[start(0, quiet), start(6, loud)], 30);

    assert!(output.as_flattened().iter().all(|sample| sample.abs() < 1.0));
    assert_eq!(output[..6 * FRAME - 144], alone[..6 * FRAME - 144]);
    assert_eq!(output[18 * FRAME + 3360..], alone[18 * FRAME + 3360..]);
    for index in 7 * FRAME..17 * FRAME {
        assert!((output[index][0] - 2.0 * 0.9886 * alone[index][0]).abs() < 1e-4, "{index}");
    }
}

#[test]
fn impossible_settings_are_noted_and_spoil_nothing_else() {
    let sounds = Sounds::new();
    let good = level(&sounds, 48_000);
    let broken = SoundStart { gain: f32::NAN, pitch: f32::INFINITY, plays: 0, ..good.clone() };
    let empty = SoundStart { plays: 0, ..sound(&sounds, 44_100, 1, []) };
    let not_numbers = sound(&sounds, 44_100, 1, [f32::NAN, f32::INFINITY]);
    let events = [good, empty, not_numbers, broken].map(|sound| start(0, sound));
    assert_eq!(mix(&options(), &sounds, &events, 1), vec![[0.5; 2]; FRAME]);
    assert!(
        matches!(&sounds.take_notes()[..], [note] if note.contains("frame 0: a sound has gain NaN"))
    );
    assert!(sounds.take_notes().is_empty());
}

#[test]
fn too_many_sounds_at_once_are_refused() {
    let sounds = Sounds::new();
    let endless = Event::SoundStart(SoundStart { plays: 0, ..level(&sounds, 1) });
    let mut mixer = Mixer::new(&options(), &sounds).unwrap();
    (0..4097).for_each(|_| mixer.event(Frame(0), &endless).unwrap());
    let error = mixer.pull().unwrap_err();
    assert!(error.to_string().contains("frame 0: more than 4096 sounds"));
    assert!(matches!(error, Error::TooManySounds { frame: Frame(0), .. }));
}

#[test]
fn a_missing_sound_is_an_error_with_its_name_and_frame_and_the_mix_goes_on() {
    let sounds = Sounds::new();
    let mut mixer = Mixer::new(&options(), &sounds).unwrap();
    let elsewhere = Event::SoundStart(level(&Sounds::new(), 7));
    let error = mixer.event(Frame(1), &elsewhere).unwrap_err();
    assert!(!error.to_string().contains("--assets"), "{error}");
    assert!(matches!(error, Error::Sound { frame: Frame(1), name, .. } if &*name == "sound.wav"));

    let mut output = Vec::new();
    mixer.event(Frame(1), &Event::SoundStart(level(&sounds, FRAME))).unwrap();
    mixer.finish(Frame(2));
    drain(&mut mixer, &mut output);
    assert_eq!(output, [[[0.0; 2]; FRAME], [[0.5; 2]; FRAME]].concat());
}
