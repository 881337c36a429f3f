//! What `mux` makes of good input.

use super::media::{Decoded, Footage, HERTZ, assert_near, lateness_of_click, peak, probe, tone};
use crate::support::Scratch;
use retake_format::Size;

const PATCHES: [[u8; 3]; 8] = [
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
    [255, 255, 255],
    [0, 0, 0],
    [255, 0, 255],
    [200, 140, 90],
    [16, 80, 130],
];

#[test]
fn an_odd_size_keeps_its_colours_in_every_preset() {
    let scratch = Scratch::new();
    let (size, colour) = (Size::new(641, 361), |_, x| PATCHES[(x as usize / 80).min(7)]);
    scratch
        .write("in.nut", Footage { size, colour, rate: "25", ..Footage::numbered(0..2) }.stream());
    for (preset, file, expected_size, levels) in [
        ("draft", "draft.mp4", Size::new(642, 362), 3),
        ("upload", "upload.mov", Size::new(642, 362), 3),
        ("webm", "out.webm", size, 3),
        ("prores", "prores.mov", size, 3),
        ("lossless", "out.mkv", size, 0),
        ("gif", "out.gif", size, 0),
    ] {
        scratch.sh(&format!("mux in.nut --preset {preset} -o {file}")).ok();
        let video = Decoded::video(&scratch, file);
        assert_eq!((video.header.size, video.pictures.len()), (expected_size, 2), "{preset}");
        for (x, patch) in (40..).step_by(80).zip(PATCHES) {
            assert_near(video.pixel(1, x, 180), patch, levels, preset);
        }
        assert_near(video.pixel(1, 640, 360), PATCHES[7], levels, preset);
        if levels > 0 {
            let tags = "-show_entries stream=color_space,color_transfer,color_primaries";
            assert_eq!(probe(&scratch, file, tags), ["bt709"; 3], "{preset}");
        }
    }
}

#[test]
fn numbered_frames_decode_as_exactly_those_at_the_exact_rate() {
    let scratch = Scratch::new();
    scratch.write("in.nut", Footage { rate: "59.94", ..Footage::numbered(0..16) }.stream());
    scratch.sh("mux -o out.mp4 < in.nut").ok();
    let video = Decoded::video(&scratch, "out.mp4");
    assert_eq!(video.numbers(), Vec::from_iter(0..16));
    assert_eq!(video.header.rate.to_string(), "60000/1001");
}

#[test]
fn pictures_that_are_large_enough_to_be_lent_to_ffmpeg_arrive_whole() {
    let scratch = Scratch::new();
    let colour = |frame, x| [40 * frame as u8, (x / 5) as u8, 0];
    let footage = Footage { size: Size::new(1024, 260), colour, ..Footage::numbered(0..6) };
    scratch.write("in.nut", footage.stream());
    scratch.sh("mux in.nut --preset lossless -o out.mkv").ok();
    let given = Decoded::stream(&scratch.read("in.nut"));
    assert!(Decoded::video(&scratch, "out.mkv").pictures == given.pictures);
}

#[test]
fn a_flash_and_a_click_agree_within_a_millisecond() {
    let scratch = Scratch::new();
    let colour = |frame, _| [if frame == 12 { 255 } else { 0 }; 3];
    let sound = |sample| if sample == 9600 { 0.9 } else { 0.0 };
    scratch.write(
        "in.nut",
        Footage { colour, sound: Some(sound), ..Footage::numbered(0..24) }.stream(),
    );
    for file in ["out.mp4", "out.mov", "out.mkv", "out.webm"] {
        scratch.sh(&format!("mux in.nut -o {file}")).ok();
        let late = lateness_of_click(&scratch, file);
        assert!(late.abs() <= 0.001, "the sound of {file} is {late} s late");
    }
}

#[test]
fn loud_bass_with_a_sharp_start_keeps_its_shape_in_aac() {
    let scratch = Scratch::new();
    let bass = |sample| 0.9 * (sample as f32 * std::f32::consts::TAU / 800.0 + 1.0).sin();
    scratch.write("in.nut", Footage { sound: Some(bass), ..Footage::numbered(0..15) }.stream());
    scratch.sh("mux in.nut -o out.mp4").ok();
    let sound = Decoded::video(&scratch, "out.mp4").sound;
    let errors: Vec<_> = (50..11_000).map(|at| sound[at as usize] - bass(at)).collect();
    assert!(peak(&errors) < 0.06, "it is off by {}", peak(&errors));
}

#[test]
fn pngs_go_in_natural_order_with_a_file_of_sound_through_awkward_paths() {
    let scratch = Scratch::new();
    scratch.write("-f: 100%d/._shot1.png", "not a picture");
    for frame in 0..12_u8 {
        let name = format!("-f: 100%d/Shot{frame}.{}", ["png", "PNG"][usize::from(frame % 2)]);
        let picture = image::RgbImage::from_pixel(8, 8, [frame * 16; 3].into());
        picture.save(scratch.path(&name)).unwrap();
    }
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(scratch.path("-a:'ü%d.wav"), spec).unwrap();
    (0..4410).for_each(|_| wav.write_sample(8192_i16).unwrap());
    wav.finalize().unwrap();

    scratch
        .sh(r#"mux './-f: 100%d' --fps 30 --audio "-a:'ü%d.wav" -o "-o: \"映画\" %d.MKV"; mv ./-o* out.mkv"#)
        .ok()
        .says("the sound ends 0.30 s before the last frame");
    let video = Decoded::video(&scratch, "out.mkv");
    assert_eq!(video.numbers(), Vec::from_iter(0..12));
    assert_eq!(video.sound, [vec![0.25; 4410], vec![0.0; 13_230]].concat());
}

#[test]
fn sound_that_outlasts_the_pictures_is_kept_and_adds_no_frame() {
    let scratch = Scratch::new();
    scratch.write("long.nut", Footage { sound: Some(tone), ..Footage::numbered(0..30) }.stream());
    scratch.write("in.nut", Footage { sound: Some(|_| 1.0), ..Footage::numbered(0..6) }.stream());
    scratch.sh("mux in.nut --audio - -o out.mkv < long.nut").ok().says("goes on for 0.40 s");
    let video = Decoded::video(&scratch, "out.mkv");
    assert_eq!((video.pictures.len(), video.sound.len()), (6, HERTZ / 2));
    assert!((peak(&video.sound) - 0.5).abs() < 1e-3);
}

#[test]
fn music_lies_under_the_sound_at_its_gain_and_fades_out_at_the_end() {
    let scratch = Scratch::new();
    scratch
        .write("music.nut", Footage { sound: Some(|_| 0.5), ..Footage::numbered(0..90) }.stream());
    let loud_at_first = |sample| if sample < 100 { 1.0 } else { 0.25 };
    scratch.write(
        "in.nut",
        Footage { sound: Some(loud_at_first), ..Footage::numbered(0..60) }.stream(),
    );
    scratch.sh("mux in.nut --music music.nut --music-gain -20 --music-fade 0.5s -o out.mkv").ok();
    let sound = Decoded::video(&scratch, "out.mkv").sound;
    assert_eq!(sound.len(), HERTZ);
    for (sample, level) in [(100, 0.3 / 1.05), (24_000, 0.3), (36_000, 0.275), (47_999, 0.25)] {
        assert!((sound[sample] - level).abs() < 1e-3, "{} at {sample}", sound[sample]);
    }
}

#[test]
fn a_fast_gif_keeps_its_length_with_fewer_frames() {
    let scratch = Scratch::new();
    scratch.write("in.nut", Footage::numbered(0..12).stream());
    scratch.sh("mux in.nut -o out.gif -- -vf scale=16:8").ok().says("so it has 30");
    let video = Decoded::video(&scratch, "out.gif");
    assert_eq!((video.numbers(), video.header.size), (vec![0, 2, 4, 6, 8, 10], Size::new(16, 8)));
    assert_eq!(scratch.list("."), ["in.nut", "out.gif"]);
}

#[test]
fn ffmpeg_reads_and_seeks_in_the_stream_and_its_own_is_read_back() {
    let scratch = Scratch::new();
    scratch.write("in.nut", Footage { sound: Some(tone), ..Footage::numbered(0..12) }.stream());
    let run =
        scratch.sh("ffmpeg -v error -ss 0.1 -i in.nut -c:v rawvideo -c:a pcm_f32le -f nut -").ok();
    assert_eq!(run.stderr, "");
    assert_eq!(Decoded::stream(&run.stdout).numbers(), Vec::from_iter(6..12));
    assert_eq!(probe(&scratch, "in.nut", "-show_entries format=duration"), ["0.200000"]);
}

#[test]
fn stray_pngs_and_lost_transparency_are_noted() {
    let scratch = Scratch::new();
    for (name, alpha) in [("1", 255), ("2", 127), ("depth_1", 255)] {
        let picture = image::RgbaImage::from_pixel(8, 8, [255, 0, 0, alpha].into());
        picture.save(scratch.write(&format!("in/{name}.png"), "")).unwrap();
    }
    let run = scratch.sh("mux in -o a.mkv --preset lossless").ok();
    run.says("in/depth_1.png is named differently from in/1.png")
        .says("in/2.png is partly transparent");
}
