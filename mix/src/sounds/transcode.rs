//! Sounds that only ffmpeg can decode.

use super::decode::{Decoded, decode_stream};
use super::search::Found;
use anyhow::{Context, Result};
use retake_ffmpeg::{Ffmpeg, words};
use retake_files::ScratchFolder;
use retake_format::SampleRate;
use std::fs;
use std::path::Path;
use symphonia::core::io::ReadOnlySource;

/// AAC is padded to whole blocks of at most so many samples.
const MAX_PADDING: usize = 2048;

/// ffmpeg's name for the container that a file starts as.
///
/// ffmpeg is always told it. Left to guess, it would take a stranger's text for a playlist, and
/// open whatever that names.
pub(super) fn container(file: &[u8]) -> Option<&'static str> {
    Some(match file.first_chunk::<8>()?.as_chunks().0 {
        [_, [b'f', b't', b'y', b'p']] => "mov",
        [start, _] => match start {
            b"RIFF" | b"RIFX" | b"RF64" | b"BW64" => "wav",
            b"riff" => "w64",
            b"FORM" => "aiff",
            b"OggS" => "ogg",
            b"caff" => "caf",
            b"\x1a\x45\xdf\xa3" => "matroska",
            [0xff, 0xf1 | 0xf9, ..] => "aac",
            _ => return None,
        },
        _ => return None,
    })
}

/// Has ffmpeg turn the file into a plain WAV, and decodes that as it comes.
pub(super) fn decode(
    file: &Found,
    container: &str,
    program: Option<&Path>,
    output_rate: SampleRate,
) -> Result<Decoded> {
    let ffmpeg = Ffmpeg::find(program, Default::default()).context("its format needs ffmpeg")?;
    // An M4A may have its index at the end, so a pipe will not do.
    let (scratch, copy);
    let path = match &file.path {
        Some(path) => path,
        None => {
            scratch = ScratchFolder::new()?;
            copy = scratch.path().join("sound");
            fs::write(&copy, &file.bytes)?;
            &copy
        }
    };
    let mut command = ffmpeg.reader();
    // A game plays what it can of a WAV. Any other file was delivered whole, or is the wrong one.
    let is_lenient = container == "wav";
    command
        .args((!is_lenient).then_some("-xerror"))
        .args(["-f", container, "-i"])
        .arg(Ffmpeg::file(path));
    command.args(words("-map 0:a:0 -map_metadata -1 -bitexact -c:a pcm_f32le -f wav pipe:1"));
    let mut process = ffmpeg.start(&mut command, "decode it".into())?;
    let mut decoded = match decode_stream(ReadOnlySource::new(process.output()), output_rate)? {
        Some(decoded) => decoded,
        None => return Err(process.why_it_stopped()),
    };
    let log = process.wait()?;
    match process.require_silence(&log) {
        Err(_) if is_lenient => decoded.complaint = Some(log.complaints.join("; ")),
        verdict => verdict?,
    }
    // The stream has no length of its own, so it always ends early.
    decoded.is_cut_short = false;
    if let Some(seconds) = (container == "mov").then(|| true_seconds(&ffmpeg, path)).flatten() {
        let length = (seconds * f64::from(decoded.sample_rate.0)).round() as usize;
        if decoded.length().checked_sub(length).is_some_and(|extra| extra < MAX_PADDING) {
            decoded.truncate(length);
        }
    }
    Ok(decoded)
}

/// How long an M4A says it is. ffmpeg leaves the padding on, which would be a gap in a loop.
fn true_seconds(ffmpeg: &Ffmpeg, path: &Path) -> Option<f64> {
    let mut command = ffmpeg.prober().ok()?;
    command.args(words("-f mov -select_streams a:0 -show_entries stream=duration -of csv=p=0"));
    let printed = command.arg(Ffmpeg::file(path)).output().ok()?.stdout;
    str::from_utf8(&printed).ok()?.trim().trim_end_matches(',').parse().ok()
}
