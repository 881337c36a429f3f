//! The output's sound: the shots' joined, with music under it, at a loudness.

use crate::clip::sound_in;
use crate::replays::Clips;
use crate::samples::{SampleReader, SampleWriter, samples_in};
use crate::shots::Shot;
use crate::sources::Source;
use crate::timeline::{self, Fade};
use anyhow::Result;
use retake_ffmpeg::Ffmpeg;
use retake_format::stream::StreamHeader;
use retake_format::{Frame, Rate, SampleRate, Size};
use retake_mux::Options;
use retake_mux::cli::AudioTrack;
use retake_shell::{interrupt, note};
use std::f32::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};

pub struct Sound<'a> {
    pub shots: &'a [Shot],
    pub clips: &'a Clips,
    /// That of the clips.
    pub rate: SampleRate,
    pub ffmpeg: &'a Ffmpeg,
    /// A folder to work in, which must outlast the result.
    pub scratch: &'a Path,
}

impl Sound<'_> {
    /// The finished sound, if there is any.
    pub fn join(&self, options: &Options, lufs: Option<f64>) -> Result<Option<SampleReader>> {
        let [joined, finished] = ["joined", "finished"].map(|name| self.scratch.join(name));
        let Some(rate) = self.write_joined(options, &joined)? else { return Ok(None) };
        let open = || {
            let mut reader = SampleReader::open(&joined, rate)?;
            Ok(move |length| reader.read(length))
        };
        let mut output = SampleWriter::create(&finished)?;
        retake_mix::cli::master(open, rate, lufs, |samples| output.write(samples))?;
        output.finish()?;
        SampleReader::open(&finished, rate).map(Some)
    }

    /// Gives its rate, unless there is no sound.
    fn write_joined(&self, options: &Options, path: &Path) -> Result<Option<SampleRate>> {
        let (fps, frames) = (self.shots[0].schedule.fps, timeline::length(self.shots));
        let files: Vec<_> =
            (0..self.shots.len()).map(|it| self.file_of(it)).collect::<Result<_>>()?;
        let mut header = StreamHeader::new(Size::new(1, 1), fps);
        header.sound = files.iter().any(Option::is_some).then_some(self.rate);
        let Some(mut track) = AudioTrack::new(self.ffmpeg, &header, options)? else {
            return Ok(None);
        };

        let (mut output, mut written) = (SampleWriter::create(path)?, 0);
        let mut write = |samples: Vec<f32>| {
            written += samples.len() as u64 / 2;
            output.write(&samples)
        };
        let open = |index: usize| {
            files[index].as_ref().map(|file| SampleReader::open(file, self.rate)).transpose()
        };
        timeline::walk(self.shots, open, |frame, shot, fade| {
            interrupt::check()?;
            if header.sound.is_some() {
                track.push(&self.frame(frame, fps, shot, fade)?);
            }
            track.release(frame.next().0, &mut write)
        })?;
        let remark = track.finish(frames.0, &mut write)?;
        // Of sound that outlasts the pictures, the encoder tells.
        remark.filter(|_| written <= fps.sample_of(frames, track.rate).0).iter().for_each(note);
        output.finish()?;
        Ok(Some(track.rate))
    }

    /// Where a shot's samples are, if it has any.
    fn file_of(&self, index: usize) -> Result<Option<PathBuf>> {
        let shot = &self.shots[index];
        let Source::Video(video) = &*shot.source else {
            return Ok(self.clips[index].as_ref().and_then(|clip| sound_in(clip.folder())));
        };
        let path = self.scratch.join(format!("video-{index}"));
        Ok(video.write_sound(self.ffmpeg, &shot.schedule, self.rate, &path)?.then_some(path))
    }

    fn frame(
        &self,
        frame: Frame,
        fps: Rate,
        shot: &mut Option<SampleReader>,
        fade: Option<Fade<Option<SampleReader>>>,
    ) -> Result<Vec<f32>> {
        let read = |shot: Option<&mut SampleReader>| match shot {
            Some(shot) => shot.read_frame(frame, fps),
            None => Ok(vec![0.0; 2 * samples_in(frame, fps, self.rate)]),
        };
        let mut samples = read(shot.as_mut())?;
        let Some(Fade { outgoing, frames }) = fade else { return Ok(samples) };
        let outgoing = read(outgoing.and_then(Option::as_mut))?;
        let [start, now, end] =
            [frames.start, frame, frames.end].map(|it| fps.sample_of(it, self.rate).0);
        let pairs = samples.chunks_exact_mut(2).zip(outgoing.chunks_exact(2));
        for (done, (pair, outgoing)) in (now - start..).zip(pairs) {
            // Two unrelated sounds keep their loudness if the squares of their gains add up to 1.
            let (rising, falling) =
                ((done as f32 + 0.5) / (end - start) as f32 * FRAC_PI_2).sin_cos();
            pair.iter_mut().zip(outgoing).for_each(|(it, old)| *it = *it * rising + old * falling);
        }
        Ok(samples)
    }
}
