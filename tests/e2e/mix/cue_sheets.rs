//! Each column and each option.

use super::*;

fn mixed(scratch: &Scratch, sheet: impl AsRef<[u8]>, options: &str) -> Vec<u8> {
    scratch.write("cues.csv", sheet);
    scratch.sh(&format!("mix cues.csv {options} -o -")).ok().stdout
}

const TWO_BUSES: &str =
    "frame,file,gain,bus\n2,high.wav,0.5,music\n1,low.wav,,fx\n3,low.wav,2,FX\n";

#[test]
fn the_output_is_the_plain_sum_and_ends_with_the_last_sound() {
    let wav = mixed(&with_sounds(), TWO_BUSES, "");
    let spec = hound::WavReader::new(&wav[..]).unwrap().spec();
    assert_eq!((spec.sample_rate, spec.bits_per_sample, spec.channels), (48_000, 16, 2));
    let expected = [0, 1000, 2000, 4000, 2000].map(|level| [[level; 2]; FRAME]);
    assert_eq!(stereo(&wav), expected.as_flattened());
}

#[test]
fn options_choose_the_length_the_range_and_the_balance() {
    let scratch = with_sounds();
    for (options, expected) in [
        ("--frames 7", &[0, 1000, 2000, 4000, 2000, 0, 0][..]),
        ("--frames 3", &[0, 1000, 2000]),
        ("--frames 3 --tail", &[0, 1000, 2000, 2000, 2000]),
        ("--from 3", &[4000, 2000]),
        ("--from 50ms --to 4", &[4000]),
        ("--fps 30", &[0, 0, 1000, 0, 2000, 2000, 4000]),
        ("--speed 0.5", &[0, 0, 1000, 1000, 2000, 2000, 4000, 4000, 2000, 2000]),
        ("--mute fx", &[0, 0, 2000, 2000, 2000]),
        ("--gain Music=-20dB --gain fx=6.0206", &[0, 2000, 200, 4200, 200]),
        ("--bits 24", &[0, 256_000, 512_000, 1_024_000, 512_000]),
    ] {
        assert_eq!(levels(&mixed(&scratch, TWO_BUSES, options)), expected, "{options}");
    }
    assert_eq!(stereo(&mixed(&scratch, TWO_BUSES, "--rate 44100")).len(), 5 * 735);
    scratch
        .sh("mix cues.csv --mute musak -o out.wav")
        .ok()
        .says(r#"no bus "musak"; it has ["fx", "music"]"#);
}

#[test]
fn columns_shape_a_sound() {
    let scratch = with_sounds();
    for (titles, cells, expected) in [
        ("pan", "0.75", &[1000, 1000, 1000][..]),
        ("pitch", "3", &[4000]),
        ("offset", "1", &[4000, 4000]),
        ("length", "2", &[4000, 4000]),
        ("fade_in", "2", &[1000, 3000, 4000]),
        ("fade_out", "2", &[4000, 3000, 1000]),
        ("loop", "2", &[4000; 6]),
        ("loop", "yes", &[4000; 3]),
        ("loop,length,fade_out", "1,5,2", &[4000, 4000, 4000, 3000, 1000]),
    ] {
        let sheet = format!("frame,file,{titles}\n0,high.wav,{cells}");
        assert_eq!(levels(&mixed(&scratch, sheet, "")), expected, "{titles}");
    }
    assert_eq!(
        levels(&mixed(&scratch, "frame,file,loop\n1,low.wav,TRUE", "--frames 4")),
        [0, 1000, 1000, 1000]
    );
    let cut = stereo(&mixed(&scratch, "frame,file,length\n0,high.wav,1", ""));
    assert_eq!((cut.len(), cut[FRAME - 240], cut[FRAME - 1]), (FRAME, [4000; 2], [17; 2]));
}

#[test]
fn a_time_is_exact_to_the_sample() {
    let scratch = with_sounds();
    for time in ["1.001", "1.001s", "1001ms", "0:01.001"] {
        let output = stereo(&mixed(&scratch, format!("time,file\n{time},low.wav"), ""));
        assert_eq!(output.iter().position(|pair| pair[0] != 0), Some(48_048), "{time}");
    }
}

#[test]
fn a_sheet_reads_the_same_as_people_save_it() {
    let scratch = with_sounds();
    let clean = mixed(&scratch, TWO_BUSES, "");
    let saved = "Act 1\r\n\r\nFile;Frame;Gain;Bus\r\n.\\high.wav;2,0;0,5;music\r\n;;;\r\n\
                 # hits\r\nlow.wav;1\r\nlow.wav;3;2\r\n";
    let utf16: Vec<_> =
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(mixed(&scratch, saved, ""), clean);
    assert_eq!(mixed(&scratch, utf16, ""), clean);
    assert_eq!(scratch.sh("cat cues.csv | mix - -o -").ok().stdout, clean);
}

#[test]
fn paths_are_relative_to_the_sheet_and_may_hold_anything() {
    let scratch = with_sounds();
    write_wav(&scratch, "-a b:%d/音 'x'.wav", [7; FRAME]);
    write_wav(&scratch, "音 'x'.wav", [9; FRAME]);
    scratch.write("-a b:%d/cues.csv", "frame,file\n0,音 'x'.wav\n1,../low.wav");
    scratch.sh("mix -o '-a b:%d/\"out\".wav' -- '-a b:%d/cues.csv'").ok();
    assert_eq!(levels(&scratch.read("-a b:%d/\"out\".wav")), [7, 1000]);
}

#[test]
fn stems_add_up_to_the_mix_even_under_the_limiter() {
    let scratch = with_sounds();
    let sheet = "frame,file,gain,bus\n0,high.wav,6,music\n1,low.wav,20,../fx\n2,low.wav,1,\n0,gone.wav,1,off";
    let mix = mixed(&scratch, sheet, "--mute off --stems stems");
    assert_eq!(mix, mixed(&scratch, sheet, "--mute off"));
    assert_eq!(levels(&mix)[..2], [24_000, 32_394]);

    let names = scratch.list("stems");
    assert_eq!(names, ["%2E.%2Ffx.wav", "main.wav", "music.wav"]);
    let stems: Vec<_> =
        names.iter().map(|it| stereo(&scratch.read(&format!("stems/{it}")))).collect();
    for (index, pair) in stereo(&mix).iter().enumerate() {
        assert!(stems.iter().map(|stem| stem[index][0]).sum::<i32>().abs_diff(pair[0]) <= 2);
    }
}

#[test]
fn ffmpeg_measures_the_loudness_that_was_asked_for() {
    let scratch = Scratch::new();
    // A spike in every cycle, so that the louder target needs the limiter.
    let wave = |index: i32| if index % 12_000 == 0 { 9000 } else { (index % 48 - 24) as i16 * 60 };
    write_wav(&scratch, "tone.wav", (0..96_000).map(wave));
    scratch.write("cues.csv", "frame,file\n0,tone.wav");
    for target in [-36.0, -9.0] {
        let run = scratch
            .sh(&format!("mix cues.csv --lufs {target} | ffmpeg -i - -af ebur128 -f null -"))
            .ok();
        let summary = run.stderr.rsplit_once(" I: ").unwrap().1;
        let measured: f64 = summary.split_whitespace().next().unwrap().parse().unwrap();
        assert!((measured - target).abs() < 0.25, "{measured} for {target}");
    }
    scratch.sh("mix cues.csv --lufs -14 --frames 6 -o out.wav").ok().says("--lufs has no effect");
}

#[test]
fn an_endless_loop_fades_out_where_a_straight_run_ends() {
    let scratch = with_sounds();
    let sheet = "frame,file,loop,fade_out,gain\n0,low.wav,yes,2,\n1,high.wav,,,0\n";
    for (options, expected) in [
        ("", &[1000, 1000, 750, 250][..]),
        ("--frames 5", &[1000, 1000, 1000, 750, 250]),
        ("--from 1 --to 3", &[1000, 750]),
    ] {
        let levels = levels(&mixed(&scratch, sheet, options));
        let is_near = |(level, expected): (&i32, &i32)| level.abs_diff(*expected) <= 1;
        assert!(
            levels.len() == expected.len() && levels.iter().zip(expected).all(is_near),
            "{levels:?}"
        );
    }
}

#[test]
fn an_offset_past_the_end_is_noted_and_another_format_refused() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file,offset\n0,high.wav,2\n1,low.wav,1s\n");
    scratch.sh("mix cues.csv -o a.wav").ok().says("line 3: the offset is past the end of low.wav");
    scratch.sh("mix cues.csv -o a.MP3").exits(2).says("only WAV");
}

#[test]
fn a_bare_length_beside_times_is_still_frames_and_gets_one_note() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "time,file,fade_in,length\n0,high.wav,0,1\n0,high.wav,0,2");
    let run = scratch.sh("mix cues.csv").ok();
    let note = "line 2: length 1 counts frames, unlike time; for seconds, write 1s";
    assert_eq!(run.stderr, format!("mix: cues.csv, {note}\n"));
    assert_eq!(levels(&run.stdout), [8000, 4000]);
    for sheet in ["time,file,length\n0,high.wav,1s", "frame,file,length\n0,high.wav,1"] {
        scratch.write("cues.csv", sheet);
        assert_eq!(scratch.sh("mix cues.csv").ok().stderr, "");
    }
}

#[test]
fn sounds_that_play_in_turn_are_not_all_held_in_memory() {
    let scratch = Scratch::new();
    write_wav(&scratch, "0.wav", vec![1000; 600 * FRAME]);
    // Each name is another sound, and decoded they would take 300 MB.
    let rows: String = (0..160).map(|it| format!("{},{it}.wav\n", it * 600)).collect();
    scratch.write("cues.csv", format!("frame,file\n{rows}"));
    let run = scratch.sh("for n in {1..159}; do ln 0.wav $n.wav; done
        ulimit -d 150000; mix cues.csv | tail -c 4");
    assert_eq!(run.ok().stdout, 1000i16.to_le_bytes().repeat(2));
}
