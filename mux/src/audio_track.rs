//! A video's sound: the game's or a file's, with music under it, never shorter than the pictures.

use crate::sound_file::SoundFile;
use crate::{Music, Options};
use anyhow::{Result, ensure};
use retake_ffmpeg::Ffmpeg;
use retake_format::stream::StreamHeader;
use retake_format::{Frame, Rate, SampleRate};
use std::collections::VecDeque;

/// The rate of music that has no other sound to match.
const USUAL_RATE: SampleRate = SampleRate(48_000);
/// The most that is handed on at once, for one channel.
const SLICE: u64 = 1 << 15;
/// How long the sum takes to regain its level after it would have clipped.
const RECOVERY_SECONDS: f32 = 0.2;

/// Takes sound as it comes, and gives it out in step with the pictures.
#[derive(Debug)]
pub struct AudioTrack {
    /// That of the file that replaces the sound, or else of the sound.
    pub rate: SampleRate,
    frame_rate: Rate,
    /// Replaces the sound that is pushed.
    file: Option<SoundFile>,
    music: Option<MusicTrack>,
    /// Whether there is any sound but the music.
    has_foreground: bool,
    /// Samples that have not been given out.
    queue: VecDeque<f32>,
    /// How many have, for one channel.
    position: u64,
    /// How many of those were silence for want of sound.
    padding: u64,
}

/// Music under the other sound.
#[derive(Debug)]
struct MusicTrack {
    file: SoundFile,
    gain: f32,
    /// The length of the fade in samples. So much is held back until the end is known.
    fade: u64,
    /// What keeps the sum from clipping.
    level: f32,
}

impl AudioTrack {
    /// The sound for pictures and samples like `source`'s, if there is any.
    pub fn new(ffmpeg: &Ffmpeg, source: &StreamHeader, options: &Options) -> Result<Option<Self>> {
        let open = |path| SoundFile::open(ffmpeg, path, None);
        let file = options.audio.as_deref().map(open).transpose()?;
        let foreground = file.as_ref().map(|file| file.rate).or(source.sound);
        let Some(rate) = foreground.or(options.music.as_ref().map(|_| USUAL_RATE)) else {
            return Ok(None);
        };
        let usable = 1..=StreamHeader::MAX_SAMPLE_RATE.0;
        ensure!(usable.contains(&rate.0), "sound cannot have {} samples a second", rate.0);
        Ok(Some(Self {
            rate,
            frame_rate: source.rate,
            file,
            music: options
                .music
                .as_ref()
                .map(|music| MusicTrack::new(ffmpeg, music, rate))
                .transpose()?,
            has_foreground: foreground.is_some(),
            queue: VecDeque::new(),
            position: 0,
            padding: 0,
        }))
    }

    /// Takes more sound, left and right in turn.
    pub fn push(&mut self, samples: &[f32]) {
        if self.file.is_none() {
            // Encoders refuse NaN, which a broken mixer does make.
            self.queue.extend(samples.iter().map(|&s| if s.is_finite() { s } else { 0.0 }));
        }
    }

    /// Cuts or pads what was pushed to the length of `frames`, so that what follows is on time. A
    /// range that starts inside a take may round to one sample more or less, and is left whole.
    #[cfg(feature = "cli")]
    pub fn end_segment(&mut self, frames: u64) {
        let length = self.samples_in(frames).saturating_sub(self.position);
        if self.file.is_none() && self.queued().abs_diff(length) > 1 {
            self.queue.resize(length as usize * 2, 0.0);
        }
    }

    /// Gives `write` the sound that is ready to go with the first `frames` pictures.
    pub fn release(
        &mut self,
        frames: u64,
        mut write: impl FnMut(Vec<f32>) -> Result<()>,
    ) -> Result<()> {
        let held_back = self.music.as_ref().map_or(0, |music| music.fade);
        let due = self.samples_in(frames).saturating_sub(held_back);
        loop {
            let wanted = due.saturating_sub(self.position).min(SLICE);
            self.refill(wanted)?;
            let more_may_come = self.has_foreground && self.file.is_none();
            match if more_may_come { wanted.min(self.queued()) } else { wanted } {
                0 => return Ok(()),
                length => write(self.take(length, u64::MAX)?)?,
            }
        }
    }

    /// Gives `write` all the rest: silence up to the last picture, or sound that outlasts it. Says
    /// so if the two differ by more than a frame.
    pub fn finish(
        &mut self,
        frames: u64,
        mut write: impl FnMut(Vec<f32>) -> Result<()>,
    ) -> Result<Option<String>> {
        let mut end = self.samples_in(frames);
        // A range may round to a sample less. Padding it would put a click where it is joined.
        if self.has_foreground && self.file.is_none() && self.position + self.queued() + 1 == end {
            end -= 1;
        }
        loop {
            self.refill(SLICE)?;
            let length = self.queued().max(end.saturating_sub(self.position)).min(SLICE);
            if length == 0 {
                break;
            }
            write(self.take(length, end)?)?;
        }
        let seconds = |samples| samples as f64 / f64::from(self.rate.0);
        let (overhang, slack) = (self.position - end, self.samples_in(1));
        Ok(if overhang > slack {
            Some(format!("the sound goes on for {:.2} s after the last frame", seconds(overhang)))
        } else if self.padding > slack && self.has_foreground {
            Some(format!("the sound ends {:.2} s before the last frame", seconds(self.padding)))
        } else {
            None
        })
    }

    fn samples_in(&self, frames: u64) -> u64 {
        self.frame_rate.sample_of(Frame(frames), self.rate).0
    }

    fn queued(&self) -> u64 {
        self.queue.len() as u64 / 2
    }

    fn refill(&mut self, length: u64) -> Result<()> {
        let lacking = length.saturating_sub(self.queued());
        if let Some(file) = &mut self.file {
            self.queue.extend(file.read(lacking as usize)?);
        }
        Ok(())
    }

    /// The next `length` samples, with music that has faded out by `end`.
    fn take(&mut self, length: u64, end: u64) -> Result<Vec<f32>> {
        self.padding += length.saturating_sub(self.queued());
        let count = length as usize * 2;
        let mut samples: Vec<_> = self.queue.drain(..count.min(self.queue.len())).collect();
        samples.resize(count, 0.0);
        if let Some(music) = &mut self.music {
            music.add_to(&mut samples, end.saturating_sub(self.position))?;
        }
        self.position += length;
        Ok(samples)
    }
}

impl MusicTrack {
    fn new(ffmpeg: &Ffmpeg, music: &Music, rate: SampleRate) -> Result<Self> {
        let longest = Music::MAX_FADE_OUT;
        ensure!(music.fade_out <= longest, "music cannot fade for more than {longest:?}");
        ensure!(music.gain.is_finite(), "music cannot have a gain of {}", music.gain);
        Ok(Self {
            file: SoundFile::open(ffmpeg, &music.file, Some(rate))?,
            gain: music.gain,
            fade: (music.fade_out.as_secs_f64() * f64::from(rate.0)).round() as u64,
            level: 1.0,
        })
    }

    /// Adds the next of the music, which has `remaining` samples to go.
    fn add_to(&mut self, samples: &mut [f32], remaining: u64) -> Result<()> {
        let mut music = self.file.read(samples.len() / 2)?;
        music.resize(samples.len(), 0.0);
        let recovery = 1.0 / (RECOVERY_SECONDS * self.file.rate.0 as f32);
        let pairs = samples.as_chunks_mut::<2>().0.iter_mut().zip(music.as_chunks::<2>().0);
        for (done, (pair, music)) in (0..).zip(pairs) {
            let fade = remaining.saturating_sub(done) as f32 / self.fade.max(1) as f32;
            let sum = [0, 1].map(|side| pair[side] + music[side] * self.gain * fade.min(1.0));
            let peak = sum[0].abs().max(sum[1].abs());
            self.level = (self.level + recovery).min(1.0 / peak.max(1.0));
            *pair = sum.map(|sample| sample * self.level);
        }
        Ok(())
    }
}
