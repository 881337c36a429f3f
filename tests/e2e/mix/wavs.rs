//! WAVs as careless programs write them, which SDL or ffmpeg plays all the same.

use super::*;

const LEVEL: i16 = 4096;

fn chunk(name: &str, size: usize, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(size as u32).to_le_bytes(), body].concat()
}

fn whole(name: &str, body: &[u8]) -> Vec<u8> {
    chunk(name, body.len(), body)
}

/// The body of a format chunk: mono PCM at 48 kHz.
fn format(block_bytes: u16, bits: u16) -> Vec<u8> {
    [1, 1, 48_000, 0, 0, 0, block_bytes, bits].map(u16::to_le_bytes).concat()
}

fn riff(size: Option<usize>, chunks: &[&[u8]]) -> Vec<u8> {
    let body = [b"WAVE", &chunks.concat()[..]].concat();
    chunk("RIFF", size.unwrap_or(body.len()), &body)
}

/// Mixes one file with no ffmpeg to fall back on.
fn mixed_alone(scratch: &Scratch, file: Vec<u8>) -> crate::support::Run {
    scratch.write("cues.csv", "frame,file\n0,sound.wav");
    scratch.write("sound.wav", file);
    scratch.sh("PATH=/nowhere $(which mix) cues.csv")
}

#[test]
fn a_careless_header_loses_no_sample_and_needs_no_ffmpeg() {
    let samples = LEVEL.to_le_bytes().repeat(FRAME);
    let (fmt, data) = (&whole("fmt ", &format(2, 16))[..], &whole("data", &samples)[..]);
    let odd_list = &whole("LIST", b"INFOINAM\x03\0\0\0ab\0")[..];
    let with_format = |format: &[u8]| riff(None, &[&whole("fmt ", format), data]);
    let bytes = whole("data", &[128 + (LEVEL >> 8) as u8; FRAME]);
    let scratch = Scratch::new();
    for (fault, file) in [
        ("a RIFF size of the header alone", riff(Some(36), &[fmt, data])),
        ("a RIFF size of 0", riff(Some(0), &[fmt, data])),
        ("a RIFF size past the end", riff(Some(99_999), &[fmt, data])),
        ("an unfinished header", riff(Some(36), &[fmt, &chunk("data", 0, &samples)])),
        ("a made-up size", riff(None, &[fmt, &chunk("data", 0x7fff_f000, &samples)])),
        ("a long format", with_format(&[format(2, 16), vec![0; 4]].concat())),
        ("no block size", with_format(&format(0, 16))),
        ("a wrong block size", with_format(&format(1, 16))),
        ("12 bits", with_format(&format(2, 12))),
        ("no bits", riff(None, &[&whole("fmt ", &format(1, 8)[..14]), &bytes])),
        ("an odd list", riff(None, &[fmt, odd_list, &[0], data])),
        ("an odd list with no padding", riff(None, &[fmt, odd_list, data])),
        ("a broken list", riff(None, &[fmt, &whole("LIST", b"INFOINAM\xff\0\0\0"), data])),
        ("a long fact", riff(None, &[fmt, &whole("fact", &[0; 8]), data])),
        ("the format last", riff(None, &[data, fmt])),
        ("junk at the end", riff(None, &[fmt, data, b"TAG and more"])),
    ] {
        let run = mixed_alone(&scratch, file);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{fault}");
        assert!(stereo(&run.stdout) == [[i32::from(LEVEL); 2]; FRAME], "{fault}");
    }
}

#[test]
fn compressed_samples_that_end_inside_a_block_play_as_in_ffmpeg() {
    let scratch = Scratch::new();
    scratch.write("cues.csv", "frame,file\n0,a.wav");
    for (codec, channels) in [("ms", 1), ("ms", 2), ("ima_wav", 1), ("ima_wav", 2), ("yamaha", 1)] {
        let sine = format!("-f lavfi -i sine=r=48000:d=0.2 -ac {channels} -c:a adpcm_{codec}");
        scratch.sh(&format!("ffmpeg -v error -y {sine} a.wav; truncate -s -336 a.wav")).ok();
        let run = scratch.sh("mix cues.csv").ok().says("is cut short");
        let left: Vec<_> = stereo(&run.stdout).iter().map(|pair| pair[0] as i16).collect();
        let right = scratch.sh("ffmpeg -v error -i a.wav -af 'pan=mono|c0=c0' -f s16le -").stdout;
        let right: Vec<_> = right.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        assert!(left == right, "{codec}: {} samples, not {}", left.len(), right.len());
    }
}

#[test]
fn an_empty_sound_does_not_play_the_tags_after_it() {
    let (fmt, tags) = (whole("fmt ", &format(2, 16)), whole("LIST", &b"INFO".repeat(100)));
    let run = mixed_alone(&Scratch::new(), riff(None, &[&fmt, &whole("data", &[]), &tags])).ok();
    assert_eq!(stereo(&run.stdout), [[0; 2]]);
}

#[test]
fn a_header_that_is_cut_or_flipped_anywhere_is_read_or_refused() {
    let file = riff(None, &[&whole("fmt ", &format(2, 16)), &whole("data", &[1; 64])]);
    let scratch = Scratch::new();
    for at in 0..44 {
        let mut flipped = file.clone();
        flipped[at] ^= 0xff;
        for run in [flipped, file[..at].to_vec()].map(|file| mixed_alone(&scratch, file)) {
            let is_refused = run.code == 2 && run.stderr.contains("cannot use the sound");
            assert!(run.code == 0 || is_refused, "at {at}: {}", run.stderr);
            assert!(!run.stderr.contains("panicked"), "at {at}: {}", run.stderr);
        }
    }
}
