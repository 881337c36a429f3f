use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn header() -> StreamHeader {
    let mut header = StreamHeader::new(Size::new(3, 1), "29.97".parse().unwrap());
    header.sound = Some(SampleRate(44_100));
    header.frames = Some(3);
    header
}

fn three_frames() -> Vec<u8> {
    let mut writer = StreamWriter::new(Vec::new(), &header()).unwrap();
    for frame in 0..3 {
        writer.picture(&[frame; 12]).unwrap();
        writer.samples(&[frame.into(), -0.5]).unwrap();
    }
    writer.finish().unwrap()
}

/// The pictures and the samples of the first stream in `bytes`.
fn read_all(bytes: &mut &[u8]) -> Result<(Vec<u8>, Vec<f32>), StreamError> {
    let mut reader = StreamReader::new(bytes)?;
    let (mut picture, mut pictures, mut sound) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(packet) = reader.read(&mut picture)? {
        match packet {
            Packet::Picture => pictures.extend(&picture),
            Packet::Samples(samples) => sound.extend(samples),
        }
    }
    Ok((pictures, sound))
}

#[test]
fn streams_read_back_one_after_another() {
    let bytes = three_frames().repeat(2);
    assert_eq!(*StreamReader::new(&bytes[..]).unwrap().header(), header());
    let mut rest = &bytes[..];
    for _ in 0..2 {
        let (pictures, sound) = read_all(&mut rest).unwrap();
        assert_eq!(pictures, [[0; 12], [1; 12], [2; 12]].concat());
        assert_eq!(sound, [0.0, -0.5, 1.0, -0.5, 2.0, -0.5]);
    }
    assert!(rest.is_empty());
}

#[test]
fn a_stream_cut_at_any_byte_is_known_to_be_short() {
    let bytes = three_frames();
    for length in 0..bytes.len() {
        let error = read_all(&mut &bytes[..length]).unwrap_err();
        assert!(matches!(error, StreamError::Empty | StreamError::CutShort { .. }), "{error}");
    }
    let error = read_all(&mut &bytes[..bytes.len() - 120]).unwrap_err();
    assert_eq!(error.to_string(), "the stream was cut short after 2 of 3 frames");
}

#[test]
fn a_frame_that_went_missing_is_noticed_at_the_end_mark() {
    let mut bytes = three_frames();
    let syncpoints: Vec<_> = (0..bytes.len())
        .filter(|&at| bytes[at..].starts_with(&nut::SYNCPOINT.to_be_bytes()))
        .collect();
    bytes.drain(syncpoints[2]..syncpoints[4]);
    assert!(matches!(read_all(&mut &bytes[..]), Err(StreamError::Damaged { frame: 2, .. })));
}

#[test]
fn a_stream_may_have_no_frames() {
    let bytes = StreamWriter::new(Vec::new(), &header()).unwrap().finish().unwrap();
    assert_eq!(read_all(&mut &bytes[..]).unwrap(), (vec![], vec![]));
}

#[test]
fn other_files_and_oversized_pictures_are_refused() {
    assert!(matches!(read_all(&mut &b"RIFF"[..]), Err(StreamError::NotAStream)));
    let huge = StreamHeader::new(Size::new(1 << 20, 1 << 20), Rate::default());
    let bytes = StreamWriter::new(Vec::new(), &huge).unwrap().finish().unwrap();
    assert!(matches!(read_all(&mut &bytes[..]), Err(StreamError::Unsupported(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_changed_byte_never_changes_the_number_of_frames(at: prop::sample::Index, flip in 1..=255_u8) {
        let mut bytes = three_frames();
        *at.get_mut(&mut bytes) ^= flip;
        if let Ok((pictures, _)) = read_all(&mut &bytes[..]) {
            prop_assert_eq!(pictures.len(), 36);
        }
    }
}
