//! The whole of the `mux` tool: from inputs of any kind to one video.

use super::inputs::{Chunk, Input, Source};
use super::join::{can_copy, join};
use crate::encoding::preset_for;
use crate::preset::Container;
use crate::sound_file::SoundFile;
use crate::{Encoder, Options, Report};
use anyhow::{Context, Result, ensure};
use retake_format::Rate;
use retake_format::stream::StreamHeader;
use retake_frames::POLL_INTERVAL;
use retake_io::{CancelToken, Progress, is_standard_stream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

/// Makes one video of the inputs, end to end. `rate` is for PNGs.
pub fn mux(
    paths: &[PathBuf],
    rate: Option<Rate>,
    output: &Path,
    options: &Options,
    progress: Arc<dyn Progress>,
) -> Result<Report> {
    preset_for(output, options)?;
    let ffmpeg = options.find_ffmpeg()?;
    let inputs = until_cancelled(&options.cancel, {
        let (ffmpeg, paths) = (ffmpeg.clone(), paths.to_vec());
        move || {
            paths.iter().map(|path| Input::open(&ffmpeg, path, rate)).collect::<Result<Vec<_>>>()
        }
    })?;
    let header = joint_header(&inputs, options)?;
    progress.start(header.frames);

    let videos = inputs.iter().map(|input| match &input.source {
        Source::Video(video) => Some(video),
        _ => None,
    });
    let mut options = options.clone();
    if let Some(videos) = videos.collect::<Option<Vec<_>>>()
        && options.preset.is_none()
    {
        let container = Container::of(output)?;
        let own_preset = videos[0].coding.preset();
        options.preset = own_preset.filter(|preset| preset.containers().contains(&container));
        if options.preset.is_some()
            && options.ffmpeg_args.is_empty()
            && can_copy(&videos, container)
        {
            return join(&videos, &header, output, &options, &*progress);
        }
    }

    let encoder =
        SharedEncoder(Arc::new(Mutex::new(Some(Encoder::start(output, &header, &options)?))));
    let read = until_cancelled(&options.cancel, {
        let (encoder, cancel) = (encoder.clone(), options.cancel.clone());
        move || {
            let mut rgba = Vec::new();
            let mut receive = |chunk: Chunk| {
                cancel.check()?;
                encoder.receive(chunk, &mut rgba, &*progress)
            };
            inputs.into_iter().try_for_each(|input| {
                receive(Chunk::Cut)?;
                input.read(&ffmpeg, header.sound, &mut receive)
            })
        }
    });
    let encoder = encoder.take_back();
    read?;
    encoder.expect("it is taken back only here").finish().map_err(|error| error.0)
}

/// Fails unless ffmpeg finds sound in the options' files, for a tool that calls [`mux`] only at the
/// end of a long job.
pub fn check_sound_files(options: &Options) -> Result<()> {
    let ffmpeg = options.find_ffmpeg()?;
    let files = options.audio.iter().chain(options.music.as_ref().map(|music| &music.file));
    // A pipe can be read only once.
    let mut files = files.filter(|it| !is_standard_stream(it) && (it.is_file() || !it.exists()));
    files.try_for_each(|file| SoundFile::open(&ffmpeg, file, None).map(drop))
}

/// What the inputs hold together, if they can be joined.
fn joint_header(inputs: &[Input], options: &Options) -> Result<StreamHeader> {
    let first = inputs.first().context("there are no inputs")?;
    let mut joint = StreamHeader::new(first.header.size, first.header.rate);
    joint.frames = inputs.iter().try_fold(0, |sum, input| input.header.frames?.checked_add(sum));
    // ffmpeg converts the sound of a video as it decodes, so a stream's rate comes first.
    let streams = inputs.iter().filter(|input| matches!(input.source, Source::Stream(_)));
    joint.sound = streams.chain(inputs).find_map(|input| input.header.sound);
    let shape = |header: &StreamHeader| format!("{} at {} fps", header.size, header.rate);
    for Input { name, header, source } in inputs {
        ensure!(
            (header.size, header.rate) == (joint.size, joint.rate),
            "{name} is {}, but {} is {}: make them with the same --size and --fps",
            shape(header),
            first.name,
            shape(&joint)
        );
        let converts = matches!(source, Source::Video(_)) || options.audio.is_some();
        ensure!(
            converts || header.sound.is_none() || header.sound == joint.sound,
            "{name} has sound at another rate than the streams before it: use `play --rate`"
        );
    }
    Ok(joint)
}

/// An encoder that the reading thread borrows for one chunk at a time, so that it can be cancelled
/// while that thread waits on a silent pipe.
#[derive(Clone)]
struct SharedEncoder(Arc<Mutex<Option<Encoder>>>);

impl SharedEncoder {
    fn receive(&self, chunk: Chunk, rgba: &mut Vec<u8>, progress: &dyn Progress) -> Result<()> {
        let mut encoder = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let encoder = encoder.as_mut().context("the video was cancelled")?;
        match chunk {
            Chunk::Picture(picture) => encoder.picture(picture).map(|()| progress.advance(1)),
            Chunk::Planes(planes) => encoder.planes(planes, rgba).map(|()| progress.advance(1)),
            Chunk::Samples(samples) => encoder.samples(samples),
            Chunk::Cut => encoder.end_segment(),
        }
        .map_err(|error| error.0)
    }

    fn take_back(self) -> Option<Encoder> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// Does work that may block for ever on a thread, which cancelling leaves behind.
fn until_cancelled<T: Send + 'static>(
    cancel: &CancelToken,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()).ok());
    loop {
        // Work that is not blocked gets one more interval in which to end its children.
        let asked_before = cancel.is_cancelled();
        match receiver.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) if !asked_before => {}
            ended => {
                cancel.check()?;
                return ended?;
            }
        }
    }
}
