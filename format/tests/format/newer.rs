//! Takes that another program wrote from the specification, with kinds that do not exist yet.

use crate::takes::read;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use retake_format::*;
use std::io::Write;

/// A take of ten frames at 60 fps with these chunks between its header and its ending.
fn by_hand(chunks: &[(u8, &[u8])]) -> Vec<u8> {
    let header: &[u8] = b"\x0260\x07\0\0\0\0\0\0\0\0\0\0\0\0\0";
    let mut take = b"\x89TAKE\r\n\x1a\x01\0".to_vec();
    let mut heads = take.clone();
    for &(tag, plain) in [&[(b'H', header)], chunks, &[(b'Z', &[10, 0, 0, 0])]].concat().iter() {
        let mut payload = DeflateEncoder::new(Vec::new(), Compression::fast());
        payload.write_all(plain).unwrap();
        let payload = payload.finish().unwrap();
        let frames = if tag == b'H' { 0 } else { 10 };
        let fields = [frames, payload.len() as u32, crc32fast::hash(&payload)];
        let head = [&[tag], fields.map(u32::to_le_bytes).as_flattened()].concat();
        heads.extend(&head);
        take.extend([head, crc32fast::hash(&heads).to_le_bytes().to_vec(), payload].concat());
    }
    take
}

/// Key 4 goes down at frame 2 for three frames.
const KEY_LANE: &[u8] = &[3, 1, 0, 1, 2, 0, 3, 4, 4, 4, 1, 0, 0];

fn with_kind(kind: u8, essential: u8) -> Vec<u8> {
    by_hand(&[(b'E', &[&[kind, essential, 0, 1, 2, 0, 0, 2, 2, 9, 9], KEY_LANE].concat())])
}

#[test]
fn an_unknown_kind_is_skipped_unless_it_is_essential() {
    let key = |down| Event::Key(Key { scancode: 4, down, types: false, keycode: 0 });
    let events = vec![(Frame(2), key(true)), (Frame(5), key(false))];
    assert_eq!(read(&with_kind(200, 0)).unwrap(), (events, Frame(10), true));
    let error = read(&with_kind(200, 1)).unwrap_err().to_string();
    assert!(
        error.starts_with("the take needs a newer Retake: it has events of kind 200"),
        "{error}"
    );
}

#[test]
fn an_unknown_chunk_is_skipped_if_its_type_is_in_lower_case() {
    assert_eq!(read(&by_hand(&[(b'i', b"index")])).unwrap(), (vec![], Frame(10), true));
    assert!(matches!(read(&by_hand(&[(b'I', b"index")])), Err(TakeError::Newer(_))));
}

#[test]
fn false_counts_and_lengths_behind_good_checksums_are_refused() {
    let lanes: [&[u8]; 4] = [
        &[3, 1, 0, 252, 255, 255, 255, 255],
        &[4, 1, 0, 1, 0, 0, 0, 9, 9, 253, 255, 255, 255, 255, 255, 255, 255, 127],
        &[3, 1, 0, 1, 11, 0, 0, 4, 4, 4, 1, 0, 0],
        &[23, 0, 0, 1, 0, 0, 1, 1, 1, 0],
    ];
    for lane in lanes {
        assert!(matches!(read(&by_hand(&[(b'E', lane)])), Err(TakeError::Damaged { .. })));
    }
}
