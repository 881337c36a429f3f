//! Videos and stills among the shots, and lists as people save them.

use super::{FRAME, edit, write_still};
use crate::support::Scratch;
use crate::video::media::{Decoded, Footage, assert_near, lateness_of_click, tone};
use crate::video::{KEYS, stream, with_take};
use retake_format::Size;

#[test]
fn a_part_of_a_video_is_exact_also_after_a_seek_and_at_its_end() {
    let scratch = Scratch::new();
    scratch.write("in.nut", Footage { sound: Some(tone), ..Footage::numbered(0..160) }.stream());
    scratch.sh("mux in.nut --preset lossless -o -a:b.mkv").ok();
    let video = edit(&scratch, "-a:b.mkv,157\n-a:b.mkv,1,3,,0.5\n-a:b.mkv,2s,,0.05s,2", "");
    assert_eq!(video.numbers(), [13, 14, 15, 1, 1, 2, 2, 8, 10, 12]);
    assert_eq!(video.sound.len(), 10 * FRAME);
    let start = |frame: u64| (frame * FRAME as u64..).map(tone);
    assert!(video.sound[..3 * FRAME].iter().zip(start(157)).all(|(a, b)| (a - b).abs() < 1e-6));
    let mut twice_as_fast = video.sound[7 * FRAME..].iter().zip(start(120).step_by(2));
    assert!(twice_as_fast.all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
fn a_lossy_videos_sound_stays_with_its_picture() {
    let scratch = Scratch::new();
    let footage = Footage {
        colour: |frame, _| [if frame == 80 { 255 } else { 0 }; 3],
        sound: Some(|at| if at == 80 * FRAME as u64 { 0.9 } else { 0.0 }),
        ..Footage::numbered(0..90)
    };
    scratch.write("in.nut", footage.stream());
    for file in ["a.mp4", "a.webm"] {
        scratch.write("shots.csv", format!("source,from\n{file},75"));
        scratch
            .sh(&format!("mux in.nut -o {file}; retake edit shots.csv --preset draft -o b.mov"))
            .ok();
        let lateness = lateness_of_click(&scratch, "b.mov");
        assert!(lateness.abs() <= 0.001, "{file}: {lateness}");
    }
}

#[test]
fn a_video_with_no_steady_rate_keeps_its_times() {
    let scratch = Scratch::new();
    scratch.write("in.nut", Footage::numbered(0..16).stream());
    scratch
        .sh("ffmpeg -v error -i in.nut -vf 'select=not(between(n\\,9\\,11))' -c:v ffv1 a.mkv")
        .ok();
    assert_eq!(edit(&scratch, "a.mkv,7", "").numbers(), [7, 8, 8, 8, 8, 12, 13, 14, 15]);
}

#[test]
fn stills_are_fitted_to_the_take_on_black_and_last_three_seconds_unless_told() {
    let scratch = with_take(KEYS, "");
    write_still(&scratch, "glass.png", (64, 64), [200, 100, 0, 51]);
    image::RgbImage::from_pixel(8, 4, [0, 0, 200].into()).save(scratch.path("a.jpg")).unwrap();
    let video = edit(&scratch, "glass.png\na.jpg,,,10ms\na.take,5,6", "-- ./card");
    assert_eq!((video.header.size, video.pictures.len()), (Size::new(32, 16), 182));
    assert_eq!([video.pixel(179, 7, 0), video.pixel(179, 8, 0)], [[0; 3], [40, 20, 0]]);
    assert_near(video.pixel(180, 0, 0), [0, 0, 200], 2, "the JPEG");
    assert_eq!(video.sound.iter().position(|&sample| sample != 0.0), Some(181 * FRAME));
}

#[test]
fn a_list_from_a_spreadsheet_in_another_folder_gives_the_same_video() {
    let scratch = with_take(KEYS, "");
    let clean =
        edit(&scratch, "a.take,2,0.1s,,0.5\na.take,boss,,,,0.05s,#1,\"0.3,0.5\"", "-- ./card");
    scratch.write(
        "lists/saved.csv",
        "\u{feff}Our trailer;;;\r\n\r\nText;Source;FROM;To;Speed;Fade;Focus;Notes\r\n\
         ;..\\a.take;2,0;0,1 s;50%;0;;nice\r\n;;;;;;;\r\n# later;b.take\r\n\
         #1; ../a.take ;boss;;1E+00;0,05s;0,3 0,5\r\n",
    );
    let run = scratch.sh("retake edit lists/saved.csv -o - -- ./card").ok();
    assert!(Decoded::stream(&run.says("the column \"Notes\" is ignored").stdout) == clean);
    assert!(stream(&scratch, "retake edit - -o - -- ./card <shots.csv") == clean);
}
