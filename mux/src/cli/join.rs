//! Joining encoded segments: their pictures are copied, and their sound is encoded once, as one.
//!
//! Copying sound that is encoded in blocks would put a gap at every join.

use super::inputs::Video;
use crate::Options;
use crate::audio_track::AudioTrack;
use crate::closing::{Closing, Report};
use crate::preset::Container;
use crate::sound_file::SoundFile;
use anyhow::{Context, Result};
use retake_ffmpeg::{Ffmpeg, words};
use retake_format::stream::StreamHeader;
use retake_format::{Frame, Rate};
use retake_io::{PendingFile, Progress};
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::{fs, path};

/// Whether the pictures of these videos can be joined as they are.
pub fn can_copy(videos: &[&Video], output: Container) -> bool {
    let first = videos[0];
    // A video shorter than the delay is stored with none, and the next would start before its end.
    let mut followed = videos.iter().rev().skip(1);
    followed.all(|video| video.frames > video.coding.delay)
        && (first.header.rate.denominator() == 1 || !needs_exact_times(first, output))
        && videos.iter().all(|video| video.coding == first.coding && listed(&video.path).is_some())
}

/// Joins videos that [`can_copy`] accepts. `header` describes them all together.
pub fn join(
    videos: &[&Video],
    header: &StreamHeader,
    output: &Path,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    let ffmpeg = options.find_ffmpeg()?;
    let mut audio = AudioTrack::new(&ffmpeg, header, options)?;
    let (pending, list) = (PendingFile::beside(output)?, PendingFile::beside(output)?);
    let task = format!("write {}", output.display());
    fs::write(list.path(), list_of(videos, header.rate))
        .with_context(|| format!("cannot {task}"))?;

    let mut command = ffmpeg.writer();
    // AAC and Opus start before 0. Left to itself, ffmpeg would put the pictures off by as much.
    command.arg("-copyts");
    command.args(words("-f concat -safe 0 -auto_convert 0 -i")).arg(Ffmpeg::file(list.path()));
    if let Some(audio) = &audio {
        command.args(words("-f f32le -ac 2 -ar")).arg(audio.rate.0.to_string());
        command.args(words("-i pipe:0 -map 1:a"));
    }
    command.args(words("-map 0:v:0 -c:v copy -map_metadata -1 -r")).arg(header.rate.to_string());
    let container = Container::of(output)?;
    if needs_exact_times(videos[0], container) {
        // Counting in whole frames puts each back on its time.
        command.arg("-video_track_timescale").arg(header.rate.to_string());
    }
    command.args(container.options(&ffmpeg)).arg(Ffmpeg::file(pending.path()));
    let (mut process, mut stdin) = ffmpeg.start_fed(command, task.clone())?;
    let mut write = |samples: Vec<f32>| {
        options.cancel.check()?;
        let bytes: Vec<_> = samples.iter().map(|sample| sample.to_le_bytes()).collect();
        stdin.write_all(bytes.as_flattened()).map_err(|_| process.why_it_stopped())
    };

    let mut report = Report::default();
    for video in videos {
        let start = report.frames;
        report.frames += video.frames;
        if let Some(audio) = &mut audio {
            audio.end_segment(start);
            if options.audio.is_none() && video.header.sound.is_some() {
                let mut sound = SoundFile::open(&ffmpeg, &video.path, Some(audio.rate))?;
                let second = audio.rate.0 as usize;
                while let samples @ [_, ..] = sound.read(second)?.as_slice() {
                    audio.push(samples);
                    audio.release(report.frames, &mut write)?;
                }
            }
            if video.pads_sound {
                audio.end_segment(report.frames);
            }
            audio.release(report.frames, &mut write)?;
        }
        progress.advance(video.frames);
    }
    if let Some(audio) = &mut audio {
        report.notes.extend(audio.finish(report.frames, &mut write)?);
    }
    drop(stdin);
    let mut closing = Closing::new(process, task, pending);
    closing.expect(report);
    closing.wait().map_err(|error| error.0)
}

/// Whether the output keeps exact times, which the video has rounded to milliseconds.
fn needs_exact_times(video: &Video, output: Container) -> bool {
    video.coding.time_base == "1/1000" && matches!(output, Container::Mp4 | Container::Mov)
}

/// The list that ffmpeg's concat reads. It gives each length, since a file's own includes its
/// sound's padding.
fn list_of(videos: &[&Video], rate: Rate) -> String {
    let (mut list, mut frames) = (String::new(), 0);
    let micros = |frames| rate.time_of(Frame(frames)).as_micros();
    for video in videos {
        let length = micros(frames + video.frames) - micros(frames);
        let file = listed(&video.path).unwrap_or_default();
        writeln!(list, "file {file}\ninpoint 0\nduration {length}us").expect("a string has room");
        frames += video.frames;
    }
    list
}

/// A path quoted for the list, if the list can hold it.
fn listed(file: &Path) -> Option<String> {
    let file = path::absolute(file).ok()?;
    let file = file.to_str().filter(|file| !file.contains(['\n', '\r']))?;
    Some(format!("'file:{}'", file.replace('\'', r"'\''")))
}
