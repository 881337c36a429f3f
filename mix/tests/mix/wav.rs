//! The WAV writer.

use retake_format::{Sample, SampleRate};
use retake_mix::{Bits, WavWriter};
use std::fs::File;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::process::Command;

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

#[test]
fn a_header_is_never_left_with_a_wrong_length() {
    let short = || written(Bits::Int16, Some(Sample(3)), &[0.0; 4]);
    assert_eq!(short().finish().unwrap_err().to_string(), "a WAV of 3 samples was given 2");
    let file = short().finish_and_rewrite().unwrap();
    assert_eq!(hound::WavReader::new(file.get_ref().as_slice()).unwrap().duration(), 2);
}

static SILENCE: [u8; 1 << 16] = [0; _];

/// A file in which blocks of silence are holes, so that gigabytes of it cost no disk.
struct Sparse(File);

impl Write for Sparse {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes == SILENCE {
            return self.0.seek_relative(bytes.len() as i64).map(|()| bytes.len());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Sparse {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_wav_past_4_gib_reads_back_at_its_true_length() {
    let (file, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
    let mut wav = WavWriter::new(Sparse(file), SampleRate(32_768), Bits::Float32, None).unwrap();
    // 2¹⁴ seconds of silence are 4 GiB, and then comes a second that can be heard.
    let (quarter_second, last) = (vec![0.0; SILENCE.len() / 4], vec![0.25_f32; 2 * 32_768]);
    (0..4 << 14).for_each(|_| wav.write(&quarter_second).unwrap());
    wav.write(&last).unwrap();
    wav.finish_and_rewrite().unwrap();

    let output_of = |script| {
        let run = Command::new("sh").args(["-c", script]).arg(&path).output().unwrap();
        assert!(run.status.success() && run.stderr.is_empty(), "{}", run.stderr.escape_ascii());
        run.stdout
    };
    let length = output_of(r#"ffprobe -v warning -show_entries stream=duration_ts -of csv "$0""#);
    assert_eq!(length, b"stream,536903680\n");
    let end = output_of(r#"ffmpeg -v error -ss 16384 -i "$0" -f f32le -"#);
    assert!(end.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).eq(last));
}
