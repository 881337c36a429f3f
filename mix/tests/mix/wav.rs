//! The WAV writer.

use retake_format::{Sample, SampleRate};
use retake_mix::{Bits, WavWriter};
use std::io::{self, Cursor, Seek, SeekFrom, Write};

fn written(bits: Bits, length: Option<Sample>, samples: &[f32]) -> WavWriter<Cursor<Vec<u8>>> {
    let mut wav = WavWriter::new(Cursor::default(), SampleRate(44_100), bits, length).unwrap();
    wav.write(samples).unwrap();
    wav
}

#[test]
fn hound_reads_back_rounded_and_clamped_samples() {
    for (bits, full) in [(Bits::Int16, 1 << 15), (Bits::Int24, 1 << 23)] {
        let unit = 1.0 / full as f32;
        let samples = [0.5, -0.25, 1.0, -7.0, 2.6 * unit, -2.4 * unit];
        for length in [None, Some(Sample(3))] {
            let file = written(bits, length, &samples).finish_and_rewrite().unwrap();
            let reader = hound::WavReader::new(file.get_ref().as_slice()).unwrap();
            assert_eq!(reader.spec().sample_rate, 44_100);
            let read: Vec<i32> = reader.into_samples().map(Result::unwrap).collect();
            assert_eq!(read, [full / 2, -full / 4, full - 1, -full, 3, -2]);
        }
    }
}

/// A file that keeps only what fits in its first 128 bytes.
struct Head(Cursor<[u8; 128]>);

impl Write for Head {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map(|_| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Head {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_file_that_grew_past_4_gib_becomes_rf64() {
    let file = Head(Cursor::new([0; 128]));
    let mut wav = WavWriter::new(file, SampleRate(48_000), Bits::Float32, None).unwrap();
    let silence = vec![0.0; 1 << 12];
    (0..1 << 18).for_each(|_| wav.write(&silence).unwrap());
    let header = wav.finish_and_rewrite().unwrap().0.into_inner();
    let long = |at: usize| u64::from_le_bytes(header[at..at + 8].try_into().unwrap());
    assert_eq!(&header[..16], b"RF64\xff\xff\xff\xffWAVEds64");
    assert_eq!([long(20), long(28), long(36)], [(1 << 32) + 86, 1 << 32, 1 << 29]);
    assert_eq!(&header[86..94], b"data\xff\xff\xff\xff");
}
