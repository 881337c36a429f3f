//! A damaged take gives its good part.

use crate::takes::*;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use retake_format::*;

/// The first release wrote it, as one chunk: 70 seconds of a hooked game, at 10 fps.
const RELEASED: &[u8] = include_bytes!("long-chunk.take");

struct Salvage {
    events: Events,
    frames: Frame,
    damage: Option<Damage>,
    unchecked_from: Option<Frame>,
}

/// What a take gives, unless its header is hit.
fn salvage(take: &[u8]) -> Option<Salvage> {
    let mut reader = TakeReader::new(take).ok()?.up_to_damage();
    let events = reader.by_ref().map(Result::unwrap).collect();
    let unchecked_from = reader.ending().and_then(|ending| ending.unchecked_from);
    Some(Salvage { events, frames: reader.frames(), damage: reader.damage(), unchecked_from })
}

/// Where each chunk ends in the file, and the frames that are whole by then.
fn chunks(take: &[u8]) -> Vec<(usize, Frame)> {
    let field = |at: usize| u32::from_le_bytes(take[at..at + 4].try_into().unwrap());
    let after = |&(start, _): &(usize, Frame)| {
        (start < take.len())
            .then(|| (start + 17 + field(start + 5) as usize, Frame(field(start + 1).into())))
    };
    std::iter::successors(Some((10, Frame(0))), after).skip(1).collect()
}

fn is_check(event: &Event) -> bool {
    matches!(event, Event::State(_) | Event::Trace(_) | Event::Check(_))
}

fn input(events: &Events, end: Frame) -> Vec<&(Frame, Event)> {
    events.iter().filter(|(frame, event)| *frame < end && event.is_input()).collect()
}

/// Requires of damage at a byte that the chunks before it are kept, and that nothing is made up.
fn assert_keeps_the_good_part(take: &[u8], events: &Events, place: usize, damaged: &[u8]) {
    let chunks = chunks(take);
    let Some(got) = salvage(damaged) else { return assert!(place < chunks[0].0, "byte {place}") };
    let (start, good) = *chunks.iter().rfind(|chunk| chunk.0 <= place).unwrap();
    assert!(got.frames >= good, "byte {place}");
    assert_eq!(got.damage.is_none(), damaged.len() == start, "byte {place}");
    assert_eq!(input(&got.events, got.frames), input(events, got.frames), "byte {place}");
    let checked = got.unchecked_from.unwrap_or(got.frames);
    let before = |events: &Events| events.partition_point(|event| event.0 < checked);
    assert_eq!(got.events[..before(&got.events)], events[..before(events)], "byte {place}");
    assert!(got.events.iter().all(|event| events.contains(event)), "byte {place}");
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn a_flip_or_a_cut_at_any_byte_spares_all_before_its_chunk(
        events in timeline(any_event(), 24),
        flip in 1..=255u8,
    ) {
        let take = write(&events, 5);
        for place in 0..take.len() {
            let mut flipped = take.clone();
            flipped[place] ^= flip;
            assert_keeps_the_good_part(&take, &events, place, &flipped);
            assert_keeps_the_good_part(&take, &events, place, &take[..place]);
        }
    }
}

#[test]
fn no_chunk_holds_over_thirty_seconds() {
    for (rate, frames) in [("60", 1800), ("29.97", 899), ("1/1000", 1), ("1000", 18_000)] {
        let header = Header::new(rate.parse().unwrap(), 0);
        let mut writer = TakeWriter::new(Vec::new(), &header).unwrap();
        (0..frames * 2)
            .for_each(|frame| writer.write(Frame(frame), &Event::Trace(Trace(0))).unwrap());
        let take = writer.finish(&Ending::new(Frame(frames * 2))).unwrap();
        let ends: Vec<_> = chunks(&take).iter().map(|chunk| chunk.1.0).collect();
        assert_eq!(ends, [0, frames, frames * 2, frames * 2], "{rate}");
    }
}

#[test]
fn a_long_chunk_with_one_or_two_wrong_bytes_is_repaired() {
    let (events, frames, _) = read(RELEASED).unwrap();
    let [(header_end, _), (end, _), _] = chunks(RELEASED)[..] else { panic!() };
    for place in header_end + 17..end - 1 {
        let mut damaged = RELEASED.to_vec();
        damaged[place] ^= 1 << (place % 8);
        damaged[place + 1] ^= if place % 2 == 0 { 0 } else { place as u8 };
        let got = salvage(&damaged).unwrap();
        assert!(
            got.events == events && got.frames == frames && got.damage.is_some(),
            "byte {place}"
        );
    }
}

#[test]
fn a_long_chunk_with_more_wrong_bytes_is_not_guessed_at() {
    let mut damaged = RELEASED.to_vec();
    damaged[RELEASED.len() / 2..][..8].fill(0);
    let got = salvage(&damaged).unwrap();
    assert_eq!((got.events, got.frames), (vec![], Frame(0)));
}

#[test]
fn a_long_chunk_that_is_cut_after_its_input_plays_unchecked() {
    let (events, frames, _) = read(RELEASED).unwrap();
    let [(header_end, _), (end, _), _] = chunks(RELEASED)[..] else { panic!() };
    let plays = |cut: &usize| {
        let got = salvage(&RELEASED[..*cut]).unwrap();
        assert_eq!((got.damage, got.unchecked_from), (Some(Damage::Cut), Some(Frame(0))));
        assert!(!got.events.iter().any(|event| is_check(&event.1)));
        assert_eq!(input(&got.events, frames), input(&events, got.frames), "byte {cut}");
        got.frames == frames
    };
    let playable: Vec<_> = (header_end + 1..end).filter(plays).collect();
    assert!(playable.len() > 100 && playable[0] + playable.len() == end, "{playable:?}");
}

#[test]
fn what_follows_the_ending_costs_nothing() {
    let (events, frames, _) = read(RELEASED).unwrap();
    let got = salvage(&[RELEASED, b"\n"].concat()).unwrap();
    assert!(got.events == events && got.frames == frames && got.unchecked_from.is_none());
    assert!(
        matches!(got.damage, Some(Damage::Corrupt { offset, .. }) if offset == RELEASED.len() as u64)
    );
}

#[test]
fn the_dump_of_a_damaged_take_loads_as_a_whole_one() {
    let mut reader = TakeReader::new(&RELEASED[..RELEASED.len() - 60]).unwrap().up_to_damage();
    let mut lines = Vec::new();
    jsonl::dump(&mut reader, &mut lines).unwrap();
    let whole = salvage(&jsonl::load(lines.as_slice(), Vec::new()).unwrap()).unwrap();
    assert_eq!(
        (whole.frames, whole.damage, whole.unchecked_from),
        (Frame(700), None, Some(Frame(0)))
    );
}

/// Over so many random bytes, a checksum nearly always allows a wrong repair beside the right one.
#[test]
fn a_large_chunk_gives_only_what_all_of_its_repairs_agree_on() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut events = Events::new();
    for frame in (0..100).map(|step| Frame(step * 10)) {
        let bytes = (0..2000).map(|_| random.random()).collect();
        events.push((frame, Event::Snapshot(Snapshot { bytes })));
        events.push((frame, Event::Wheel(Wheel { dx: 0, dy: frame.0 as i32 })));
    }
    // The last frame comes so late that the chunk counts as a long one.
    let mut writer = TakeWriter::new(Vec::new(), &Header::new(Rate::default(), 0)).unwrap();
    events.iter().for_each(|(frame, event)| writer.write(*frame, event).unwrap());
    let take = writer.finish(&Ending::new(Frame(9000))).unwrap();

    let mut ambiguous = 0;
    for place in (1..9).map(|tenth| take.len() * tenth / 10) {
        let mut damaged = take.clone();
        damaged[place] ^= 1 << (place % 8);
        assert!(salvage(&damaged).unwrap().events == events, "byte {place}");
        damaged[place + 1] ^= place as u8 | 1;
        assert_keeps_the_good_part(&take, &events, place, &damaged);
        let got = salvage(&damaged).unwrap();
        assert_eq!(got.frames, Frame(9000));
        ambiguous += usize::from(got.unchecked_from < Some(got.frames));
    }
    assert!(ambiguous > 0);
}
