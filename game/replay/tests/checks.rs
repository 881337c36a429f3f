//! Desyncs, found and explained.

use retake_format::*;
use retake_replay::{FrameLog, Verifier};
use retake_wire::Report;

/// The checks of each of 150 frames, a second's being 60.
fn run(game: impl Fn(u64, &mut FrameLog)) -> Vec<Vec<Event>> {
    let mut log = FrameLog::new(60);
    let play = |frame| {
        game(frame, &mut log);
        log.end_frame(Frame(frame));
        if frame == 149 {
            log.end_take();
        }
        log.drain().collect()
    };
    (0..150).map(play).collect()
}

fn verifier() -> Verifier {
    let mut header = Header::new(Rate::default(), 0);
    header.check_every = 60;
    Verifier::new(&header, Frame(0))
}

fn verdict(recorded: &[Vec<Event>], now: &[Vec<Event>], aspects: &[Aspect]) -> Option<String> {
    let mut verifier = verifier().only(aspects);
    let mut frames = (0..).zip(recorded.iter().zip(now));
    let desync = frames.find_map(|(n, (recorded, now))| verifier.compare(Frame(n), recorded, now));
    desync.or_else(|| verifier.finish()).map(|desync| desync.to_string())
}

/// A game whose `x` is off by one in some frames.
fn sdk_game(off: std::ops::Range<u64>) -> Vec<Vec<Event>> {
    run(|frame, log| {
        let x = frame as i64 + i64::from(off.contains(&frame));
        log.add_event(Event::State(NamedValue::new("lives", f32::NAN)));
        log.add_event(Event::State(NamedValue::new("x", x)));
    })
}

#[test]
fn a_desync_of_state_names_its_frame_and_the_value() {
    let verdict = |now: &[_]| verdict(&sdk_game(0..0), now, &[Aspect::State]);
    assert_eq!(verdict(&sdk_game(0..0)), None);
    assert_eq!(
        verdict(&sdk_game(70..150)).unwrap(),
        "desync at frame 70: the state diverged; at frame 119, `x` was recorded as 119 and is now 120"
    );
    assert!(
        verdict(&sdk_game(70..71)).unwrap().contains("70: the state diverged, and agrees again")
    );
    assert!(
        verdict(&sdk_game(149..150))
            .unwrap()
            .starts_with("desync at frame 149: the state diverged, `x`")
    );
    assert_eq!(
        verdict(&sdk_game(70..150)[..80]).unwrap(),
        "desync at frame 70: the state diverged"
    );
}

#[test]
fn a_desync_of_a_hooked_game_names_its_second_and_its_aspect() {
    let game = |other_picture, other_sound| {
        run(|frame, log| {
            log.add(Report::Drawn(u64::from(frame == other_picture)));
            log.add_samples(SampleRate(60), &[if frame == other_sound { 0.5 } else { 0.0 }]);
        })
    };
    let (recorded, both) = (game(999, 999), [Aspect::Picture, Aspect::Sound]);
    let verdict = |now: Vec<_>, aspects| verdict(&recorded, &now, aspects);
    assert_eq!(
        verdict(game(70, 999), &both).unwrap(),
        "desync at frame 60 to 119: the picture diverged"
    );
    assert_eq!(
        verdict(game(999, 130), &both).unwrap(),
        "desync at frame 120 to 149: the sound diverged"
    );
    assert_eq!(verdict(game(70, 999), &[Aspect::Sound]), None);
}

#[test]
fn the_last_checks_count_wherever_the_take_has_them() {
    let draw = |odd_frame| {
        move |frame, log: &mut FrameLog| log.add(Report::Drawn(u64::from(frame == odd_frame)))
    };
    let recorded = run(draw(999));
    let desyncs = |frames, ending: Option<Ending>, odd_frame| {
        let mut verifier = verifier().until(Frame(frames), ending.as_ref());
        let mut log = FrameLog::new(60);
        (0..frames).zip(&recorded).any(|(frame, recorded)| {
            draw(odd_frame)(frame, &mut log);
            log.end_frame(Frame(frame));
            verifier.check(Frame(frame), recorded, &mut log).is_some()
        })
    };
    for ending in [Some(Ending::new(Frame(150))), None] {
        assert!(!desyncs(150, ending.clone(), 999) && desyncs(150, ending, 130));
    }
    // A cut leaves the frames since the last check unchecked.
    assert!(!desyncs(140, None, 130));
    let mut salvaged = Ending::new(Frame(150));
    salvaged.unchecked_from = Some(Frame(70));
    assert!(desyncs(150, Some(salvaged.clone()), 59) && !desyncs(150, Some(salvaged), 60));
}

#[test]
fn a_game_that_died_may_have_finished_its_last_frame_or_not() {
    let draw = |frame, odd_frame| Report::Drawn(u64::from(frame == odd_frame));
    let finished = run(|frame, log| log.add(draw(frame, 999)));
    let unfinished = [&finished[..149], &[vec![], finished[149].clone()]].concat();
    for recorded in [finished, unfinished] {
        let mut ending = Ending::new(Frame(recorded.len() as u64));
        ending.exit = Exit::Signal(9);
        let desyncs = |odd_frame| {
            let mut verifier = verifier().until(ending.frames, Some(&ending));
            let mut log = FrameLog::new(60);
            (0..).zip(&recorded).any(|(frame, recorded)| {
                log.add(draw(frame, odd_frame));
                log.end_frame(Frame(frame));
                verifier.check(Frame(frame), recorded, &mut log).is_some()
            })
        };
        assert!(!desyncs(999) && desyncs(149));
    }
}
