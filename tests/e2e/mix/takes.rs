//! Takes: markers, and where their sounds are found.

use super::*;
use retake_format::{
    ContentHash, Ending, Event, Frame, Header, Marker, Millis, Rate, SampleRate, SoundStart,
    TakeWriter, Voice, content_hash,
};

pub(super) fn start(name: &str, hash: ContentHash) -> Event {
    Event::SoundStart(SoundStart {
        name: name.into(),
        hash,
        bus: "fx".into(),
        voice: Voice(0),
        gain: 1.0,
        pan: 0.0,
        pitch: 1.0,
        plays: 1,
        offset: Millis(0),
        fade_in: Millis(0),
    })
}

/// A take of five frames.
fn write_take(scratch: &Scratch, name: &str, events: &[(u64, Event)]) {
    let file = std::fs::File::create(scratch.write(name, "")).unwrap();
    let mut take = TakeWriter::new(file, &Header::new(Rate::default(), 1)).unwrap();
    for (frame, event) in events {
        take.flush_before(Frame(*frame)).unwrap();
        take.write(Frame(*frame), event).unwrap();
    }
    take.finish(&Ending::new(Frame(5))).unwrap();
}

fn with_take() -> Scratch {
    let scratch = with_sounds();
    let high = start("high.wav", content_hash(&scratch.read("high.wav")));
    let marker = |name: &str| Event::Marker(Marker { name: name.into() });
    let events = [(1, high.clone()), (2, marker("jump")), (3, marker("land")), (4, high)];
    write_take(&scratch, "run.take", &events);
    scratch
}

#[test]
fn a_take_is_mixed_whole_or_by_marker_with_sounds_already_ringing() {
    let scratch = with_take();
    for (command, expected) in [
        ("mix run.take", &[0, 4000, 4000, 4000, 4000][..]),
        ("cat run.take | retake mix - --frames 2", &[0, 4000]),
        ("mix run.take --from 3 --frames 2", &[4000, 4000]),
        ("mix run.take --from jump --to land", &[4000]),
        ("mix run.take --from land --to 1s", &[4000, 4000]),
        ("mix run.take --from 4 --tail", &[4000, 4000, 4000]),
    ] {
        assert_eq!(levels(&scratch.sh(command).ok().stdout), expected, "{command}");
    }
    scratch.sh("mix run.take --from jmp").exits(2).says(r#"which has ["jump", "land"]"#);
    scratch.sh("mix run.take --from land --to jump").exits(2).says("--from must come before");
    scratch.sh("mix run.take --from 5").exits(2).says("run.take is over by then");
}

#[test]
fn a_sound_is_found_by_its_content_in_any_of_its_places() {
    let scratch = with_take();
    let hash = content_hash(&scratch.read("high.wav"));
    let expected = scratch.sh("mix run.take").ok().stdout;
    for script in [
        "mkdir takes; mv run.take takes; cp low.wav takes/high.wav".to_owned(),
        "mv high.wav takes".to_owned(),
        format!("mkdir -p ~/.cache/retake/sounds; mv takes/high.wav ~/.cache/retake/sounds/{hash}"),
    ] {
        assert_eq!(scratch.sh(&format!("{script}; mix takes/run.take")).ok().stdout, expected);
    }
}

#[test]
fn a_changed_sound_is_used_only_under_assets_and_with_a_note() {
    let scratch = with_take();
    assert_eq!(scratch.sh("mix run.take --assets .").ok().stderr, "");
    scratch
        .sh("cp low.wav high.wav; mix run.take")
        .exits(2)
        .says("frame 1: the sound \"high.wav\" has changed");
    let run = scratch.sh("mix run.take --assets .").ok().says("\"high.wav\" was replaced");
    assert_eq!((levels(&run.stdout), run.stderr.lines().count()), (vec![0, 1000, 0, 0, 1000], 1));
}

#[test]
fn a_missing_sound_is_named_with_its_frame_before_anything_is_written() {
    let scratch = with_take();
    let run = scratch.sh("rm high.wav; mix run.take").exits(2);
    assert!(run.says("run.take: frame 1: the sound \"high.wav\" is missing").stdout.is_empty());
    scratch.sh("mix run.take --mute fx").ok();
}

#[test]
fn a_take_cannot_reach_out_of_the_assets_or_into_a_pipe() {
    let scratch = with_sounds();
    scratch.sh("mkdir assets; mkfifo assets/pipe.wav pipe.wav").ok();
    let absolute = scratch.path("low.wav");
    for name in ["../low.wav", absolute.to_str().unwrap(), "pipe.wav", "", "a\0b"] {
        write_take(&scratch, "run.take", &[(0, start(name, ContentHash(1)))]);
        scratch.sh("mix run.take --assets assets").exits(2).says("frame 0: the sound");
    }
}

#[test]
fn a_take_that_is_cut_short_or_has_no_events_says_so() {
    let scratch = with_take();
    let run = scratch.sh("head -c -3 run.take | mix -").ok().says("stdin is incomplete");
    assert_eq!(levels(&run.stdout)[..4], [0, 4000, 4000, 4000]);

    write_take(&scratch, "own.take", &[(0, Event::Mixer(SampleRate(44_100)))]);
    assert_eq!(levels(&scratch.sh("mix own.take").ok().says("play --format wav").stdout), [0; 5]);
}
