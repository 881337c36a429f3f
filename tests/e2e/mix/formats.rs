//! Files that ffmpeg writes, and files that it must read.

use super::*;
use retake_format::{Frame, Rate};
use retake_mix::{Mixer, Options, Sounds};

#[test]
fn every_format_starts_on_its_sample_and_has_its_length() {
    let scratch = Scratch::new();
    let files = [
        ("s24.wav", "-c:a pcm_s24le", 2),
        ("u8.wav", "-c:a pcm_u8", 400),
        ("mulaw.wav", "-c:a pcm_mulaw", 600),
        ("float.wav", "-c:a pcm_f32le -ar 96000", 2),
        ("surround.wav", "-af 'pan=5.1|FL=c0|FR=c0|LFE=c0'", 2),
        ("rf64.wav", "-rf64 always", 2),
        ("s64.wav", "-c:a pcm_s64le", 2),
        ("sound.aiff", "", 2),
        ("float.aiff", "-c:a pcm_f32be", 2),
        ("sound.opus", "-b:a 192k", 1500),
        ("aac.m4a", "-b:a 192k", 1500),
        ("alac.m4a", "-c:a alac", 2),
        ("sound.flac", "", 2),
        ("sound.ogg", "-q:a 8", 1500),
        ("sound.mp3", "-b:a 192k", 1500),
        // The cover is more than the megabyte that a search for the first frame would skip.
        ("cover.mp3", "-map 1 -c:v png -b:a 192k", 1500),
    ];
    // A sweep, in which a shift of one sample shows.
    let outputs: String =
        files.iter().map(|(name, how, _)| format!(" -map 0 {how} {name}")).collect();
    scratch
        .sh(&format!(
            "ffmpeg -v error -f lavfi -i 'aevalsrc=sin(2*PI*t*(300+4000*t))/2:s=44100:d=0.5' \
             -f lavfi -i 'nullsrc=s=800x800:d=0.04,format=rgb24,noise=alls=100:allf=u' \
             {outputs} -map 0 -f wav - | cat >piped.wav"
        ))
        .ok();
    for (name, _, tolerance) in files.into_iter().chain([("piped.wav", "", 2)]) {
        scratch.write("cues.csv", format!("frame,file\n1,{name}"));
        let run = scratch.sh("mix cues.csv").ok();
        assert_eq!(run.stderr, "", "{name}");
        let output = stereo(&run.stdout);
        assert_eq!(output.len(), FRAME + 24_000, "{name}");
        for index in 2000..22_000 {
            let time = index as f64 / 48_000.0;
            let wave = (std::f64::consts::TAU * time * (300.0 + 4000.0 * time)).sin();
            let error =
                output[FRAME + index].map(|side| side.abs_diff((16_384.0 * wave).round() as i32));
            assert!(error[0].max(error[1]) <= tolerance, "{name} is {error:?} off at {index}");
        }
    }
}

#[test]
fn a_format_that_needs_ffmpeg_says_so_and_damage_is_not_passed_over() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file\n0,a.m4a");
    scratch.sh("ffmpeg -v error -f lavfi -i sine=d=1 -movflags faststart a.m4a").ok();
    let run = scratch.sh("PATH=/nowhere $(which mix) cues.csv");
    run.exits(2).says("\"a.m4a\": its format needs ffmpeg: ffmpeg was not found");
    scratch.sh("truncate -s -3000 a.m4a; mix cues.csv").exits(2).says("ffmpeg says");

    // ffmpeg would follow this to another file.
    scratch.write("a.m4a", "ffconcat version 1.0\nfile low.wav\n");
    scratch.sh("mix cues.csv").exits(2).says("it is not WAV");
}

#[test]
fn a_sound_that_a_game_has_only_in_memory_goes_through_the_ffmpeg_that_it_names() {
    let scratch = Scratch::new();
    scratch.write("own", "#!/bin/sh\ntouch \"$0.ran\"; exec ffmpeg \"$@\"");
    scratch
        .sh("chmod +x own; ffmpeg -v error -f lavfi -i aevalsrc=0.25:s=48000:d=0.1 -c:a alac a.m4a")
        .ok();
    let sounds = Sounds::new().with_ffmpeg(scratch.path("own"));
    let start = super::takes::start("a.m4a", sounds.insert(scratch.read("a.m4a")));
    let mut mixer = Mixer::new(&Options::new(Rate::default()), &sounds).unwrap();
    mixer.event(Frame(0), &start).unwrap();
    mixer.finish(Frame(1));
    assert_eq!(mixer.pull().unwrap().unwrap().samples(), [0.25; 2 * FRAME]);
    assert!(scratch.path("own.ran").exists());
}

#[test]
fn ffmpeg_reads_every_depth_from_a_pipe() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file,pan\n0,low.wav,1");
    for bits in [16, 24, 32] {
        let run = scratch.sh(&format!(
            "mix cues.csv --bits {bits} | ffmpeg -v warning -guess_layout_max 0 -i - -f s16le -"
        ));
        assert_eq!(run.ok().stdout, [[0, 0], 1000i16.to_le_bytes()].as_flattened().repeat(FRAME));
    }
}

#[test]
fn the_header_of_a_wav_past_4_gib_has_its_true_length_in_a_pipe_too() {
    let scratch = with_sounds();
    scratch.write("cues.csv", "frame,file\n0,low.wav");
    // The start is real, and the silence after it is a hole in the file.
    let run = scratch.sh("mix cues.csv --frames 7:00:00 | head -c 4096 >long.wav
         truncate -s $((80 + 7 * 3600 * 48000 * 4)) long.wav
         head -c 4 long.wav
         ffprobe -v warning -show_entries stream=duration_ts -of csv=p=0 long.wav");
    assert_eq!((run.stderr.as_str(), run.text().trim()), ("", "RF641209600000"));
}
