//! The sounds that are playing, and what they have been told to do next.

use crate::cue::{Cue, Params, moment};
use crate::sounds::Clip;
use crate::voice::PlayingSound;
use crate::{Error, Options, Result};
use retake_format::{Millis, Voice};
use std::collections::VecDeque;
use std::sync::Arc;

/// How many sounds may play at once.
pub(crate) const MAX_VOICES: usize = 4096;

#[derive(Clone)]
pub(crate) enum Command {
    Start(Box<Cue>, Arc<Clip>),
    /// The number now means a muted sound.
    Disown(Voice),
    Change(Voice, Params, Millis),
    Stop(Voice, Millis),
    /// Whatever would play past this sample fades until it.
    SilenceBy(u64),
}

#[derive(Clone, Default)]
pub(crate) struct Voices {
    /// In the order that they began, which is the order of the sum.
    playing: Vec<PlayingSound>,
    waiting: VecDeque<(u64, Command)>,
}

impl Voices {
    /// Commands come in order of time.
    pub fn queue(&mut self, time: u64, command: Command) {
        self.waiting.push_back((time, command));
    }

    /// When the next command is due.
    pub fn next_time(&self) -> Option<u64> {
        self.waiting.front().map(|&(time, _)| time)
    }

    pub fn playing(&self) -> &[PlayingSound] {
        &self.playing
    }

    pub fn drop_ended(&mut self, now: u64) {
        self.playing.retain(|playing| playing.end() > now);
    }

    /// Carries out the commands that are due, each at its own time.
    pub fn run_until(&mut self, now: u64, options: &Options) -> Result<()> {
        let samples_in = |millis| options.samples_in(moment(millis)).max(options.declick());
        while let Some((time, command)) = self.waiting.pop_front_if(|(time, _)| *time <= now) {
            match command {
                Command::Start(cue, clip) => self.start(&cue, clip, time, options)?,
                Command::Disown(voice) => self.disown(voice),
                Command::Change(voice, params, glide) => {
                    if let Some(playing) = self.find(voice, time) {
                        playing.change(params, time, samples_in(glide));
                    }
                }
                Command::Stop(voice, fade) => {
                    if let Some(playing) = self.find(voice, time) {
                        playing.stop(time, samples_in(fade));
                    }
                }
                Command::SilenceBy(end) => {
                    for playing in self.playing.iter_mut().filter(|playing| playing.end() > end) {
                        playing.stop(time, end - time);
                    }
                }
            }
        }
        Ok(())
    }

    fn start(&mut self, cue: &Cue, clip: Arc<Clip>, time: u64, options: &Options) -> Result<()> {
        self.drop_ended(time);
        if self.playing.len() == MAX_VOICES {
            return Err(Error::TooManySounds { frame: cue.at.frame(options.rate) });
        }
        if let Some(voice) = cue.voice {
            self.disown(voice);
        }
        self.playing.push(PlayingSound::new(cue, clip, time, options));
        Ok(())
    }

    fn disown(&mut self, voice: Voice) {
        for playing in &mut self.playing {
            playing.voice.take_if(|held| *held == voice);
        }
    }

    fn find(&mut self, voice: Voice, time: u64) -> Option<&mut PlayingSound> {
        self.playing.iter_mut().find(|playing| playing.voice == Some(voice) && playing.end() > time)
    }
}
