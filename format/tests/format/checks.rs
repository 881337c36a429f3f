//! Desyncs, found and explained.

use retake_format::internal::{Digester, Verifier};
use retake_format::*;

/// The checks of each of 150 frames, a second's being 60.
fn run(game: impl Fn(u64, &mut Digester)) -> Vec<Vec<Event>> {
    let mut digester = Digester::new(60);
    let mut frames = vec![Vec::new(); 150];
    for (frame, checks) in (0..).zip(&mut frames) {
        game(frame, &mut digester);
        digester.end_frame(Frame(frame), checks);
    }
    digester.finish(&mut frames[149]);
    frames
}

fn verdict(recorded: &[Vec<Event>], now: &[Vec<Event>], aspects: &[Aspect]) -> Option<String> {
    let mut header = Header::new(Rate::default(), 0);
    header.check_every = 60;
    let mut verifier = Verifier::new(&header, Frame(0)).only(aspects);
    let mut frames = (0..).zip(recorded.iter().zip(now));
    let desync = frames.find_map(|(n, (recorded, now))| verifier.compare(Frame(n), recorded, now));
    desync.or_else(|| verifier.finish()).map(|desync| desync.to_string())
}

/// A game whose `x` is off by one in some frames.
fn sdk_game(off: std::ops::Range<u64>) -> Vec<Vec<Event>> {
    run(|frame, digester| {
        let x = frame as i64 + i64::from(off.contains(&frame));
        digester.event(&Event::State(NamedValue::new("lives", f32::NAN)));
        digester.event(&Event::State(NamedValue::new("x", x)));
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
        run(|frame, digester| {
            digester.drawn(u64::from(frame == other_picture));
            digester.samples(&[if frame == other_sound { 0.5 } else { 0.0 }]);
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
