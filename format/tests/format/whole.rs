//! What is written is what is read, and anything else is noticed.

use crate::takes::*;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use retake_format::*;
use std::io::Cursor;

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn any_events_round_trip(events in timeline(any_event(), 120), chunk in 1..150usize) {
        let take = write(&events, chunk);
        prop_assert_eq!(read(&take).unwrap(), (events.clone(), length(&events), true));
        prop_assert!(repack(take.as_slice(), Vec::new()).unwrap() == write(&events, usize::MAX));
    }

    #[test]
    fn load_is_the_exact_inverse_of_dump(events in timeline(any_event(), 60)) {
        let take = write(&events, usize::MAX);
        let mut lines = Vec::new();
        jsonl::dump(&mut TakeReader::new(take.as_slice()).unwrap(), &mut lines).unwrap();
        prop_assert!(jsonl::load(lines.as_slice(), Vec::new()).unwrap() == take);
    }
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn a_take_cut_at_any_byte_gives_its_whole_chunks(events in timeline(any_event(), 20)) {
        let take = write(&events, 4);
        let mut longest = None;
        for cut in 1..take.len() {
            let (kept, frames, complete) = match read(&take[..cut]) {
                Err(TakeError::NoHeader) if longest.is_none() => continue,
                other => other.unwrap(),
            };
            prop_assert!(!complete && events.starts_with(&kept));
            prop_assert!(events[kept.len()..].iter().all(|lost| lost.0 >= frames));
            let summary = Summary::read(Cursor::new(&take[..cut])).unwrap();
            prop_assert_eq!((summary.frames, summary.ending), (frames, None));
            longest = Some(kept.len());
        }
        prop_assert_eq!(longest, Some(events.len()));
    }

    #[test]
    fn any_flipped_byte_is_an_error(events in timeline(any_event(), 20), flip in 1..=255u8) {
        let take = write(&events, 4);
        for place in 0..take.len() {
            let mut damaged = take.clone();
            damaged[place] ^= flip;
            prop_assert!(read(&damaged).is_err(), "byte {}", place);
        }
    }
}

#[test]
fn five_minutes_of_keys_and_checks_take_1200_bytes_a_minute() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut events = Events::new();
    let mut free_from = [0; 8];
    let mut frames: Vec<u64> = (0..1200).map(|_| random.random_range(0..17_960)).collect();
    frames.sort();
    for frame in frames {
        let free: Vec<_> = (0..8).filter(|&key| free_from[key] <= frame).collect();
        let key = free[random.random_range(0..free.len())];
        let release = frame + random.random_range(4..24);
        free_from[key] = release + 1;
        let press = Key { scancode: 75 + key as u16, down: true, types: false, keycode: 0 };
        events.push((Frame(frame), Event::Key(press)));
        events.push((Frame(release), Event::Key(Key { down: false, ..press })));
    }
    for second in 1..=300 {
        for aspect in [Aspect::Sound, Aspect::Picture] {
            let check = Check { aspect, digest: random.random() };
            events.push((Frame(second * 60 - 1), Event::Check(check)));
        }
    }
    events.sort_by_key(|event| event.0);
    let bytes = write(&events, usize::MAX).len();
    assert!(bytes <= 5 * 1200, "{bytes} bytes");
}

#[test]
fn more_events_in_a_frame_than_a_chunk_holds_keep_their_order() {
    let wheel = |dy| (Frame(7), Event::Wheel(Wheel { dx: 0, dy }));
    let events = (0..70_000).map(wheel).collect();
    assert!(read(&write(&events, usize::MAX)).unwrap().0 == events);
}

#[test]
fn two_takes_end_to_end_are_not_one() {
    let take = write(&Vec::new(), 1);
    let error = read(&take.repeat(2)).unwrap_err().to_string();
    assert_eq!(
        error,
        format!("the take is damaged at byte {}: something follows its end", take.len())
    );
}

#[test]
fn a_writer_refuses_to_go_back_in_time() {
    let mut writer = TakeWriter::new(Vec::new(), &Header::new(Rate::default(), 0)).unwrap();
    writer.flush_before(Frame(10)).unwrap();
    let error = writer.write(Frame(9), &Event::Trace(Trace(0))).unwrap_err();
    assert_eq!(error.to_string(), "a take cannot hold frame 9 after frame 10");
}
