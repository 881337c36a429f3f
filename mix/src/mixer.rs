//! Events in, samples out.

use crate::cue::{Cue, Params};
use crate::limiter::Limiter;
use crate::master::{MasterBus, Slice};
use crate::options::NEVER;
use crate::sounds::{Clip, SoundName};
use crate::voice::PlayingSound;
use crate::voices::{Command, Voices};
use crate::{Error, Options, Result, Sounds};
use retake_format::{Event, Frame, Moment, Sample};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// A sound with more than this left to play is a loop, as far as a tail is concerned.
const LONGEST_TAIL: Moment = Moment::Time(Duration::from_hours(2));

/// Mixes sound events.
///
/// Feed it events in order from frame 0, whatever the range: what lies before the range costs
/// next to nothing. Memory stays level as long as it is pulled as it is fed.
pub struct Mixer {
    options: Options,
    sounds: Sounds,
    voices: Voices,
    master: MasterBus,
    /// The samples to give out. All times are those of a straight run.
    range: Range<u64>,
    /// From where events no longer matter.
    horizon: u64,
    /// Up to where all events are in.
    known: u64,
    /// Up to where voices have been summed. It starts early enough to warm the limiter up.
    summed: u64,
    has_noted_params: bool,
    /// The sounds that have been started.
    started: HashSet<SoundName>,
    is_dry_run: bool,
}

impl Mixer {
    /// A mixer before frame 0.
    ///
    /// # Errors
    ///
    /// If the sample rate is past its limits, or a gain is not finite.
    pub fn new(options: &Options, sounds: &Sounds) -> Result<Self> {
        options.check()?;
        let (master, range) = (MasterBus::new(options), options.range());
        let first_cell = (range.start / master.cell()).saturating_sub(Limiter::MEMORY as u64 + 1);
        Ok(Self {
            options: options.clone(),
            sounds: sounds.clone(),
            voices: Voices::default(),
            range,
            horizon: options.horizon().map_or(NEVER, |frame| options.sample_of(frame).0),
            known: 0,
            summed: first_cell * master.cell(),
            master,
            has_noted_params: false,
            started: HashSet::new(),
            is_dry_run: false,
        })
    }

    /// A mixer that meets every fault and finds the [end](Self::end), but gives no samples.
    pub(crate) fn dry_run(options: &Options, sounds: &Sounds) -> Result<Self> {
        let skipping = Options { from: Frame(u64::MAX), ..options.clone() };
        Ok(Self { is_dry_run: true, ..Self::new(&skipping, sounds)? })
    }

    /// Feeds an event; all but sound events are ignored. One for a frame that has been passed
    /// happens as soon as it can, which suits live play.
    ///
    /// # Errors
    ///
    /// If it starts a sound that is missing or unreadable. The mixer goes on without that.
    pub fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        let command = match event {
            Event::SoundStart(start) => {
                let mut cue = Cue::of(frame, start);
                cue.params = self.playable(cue.params, frame);
                return self.cue(cue);
            }
            Event::SoundChange(change) => {
                let params = Params { gain: change.gain, pan: change.pan, pitch: change.pitch };
                Command::Change(change.voice, self.playable(params, frame), change.glide)
            }
            Event::SoundStop(stop) => Command::Stop(stop.voice, stop.fade_out),
            _ => return Ok(()),
        };
        if self.reach(Moment::Frame(frame)) {
            self.voices.queue(self.known, command);
        }
        Ok(())
    }

    /// Says that all events before `frame` have been fed.
    pub fn advance(&mut self, frame: Frame) {
        self.reach(Moment::Frame(frame));
    }

    /// Says that there are no more events, and that the take has so many frames.
    pub fn finish(&mut self, frames: Frame) {
        self.range.end = self.range.end.min(self.options.sample_of(frames).0);
        if self.options.tail {
            let latest = self.range.end + self.options.samples_in(LONGEST_TAIL);
            self.ring_out(|playing| Some(playing.end()).filter(|&end| end <= latest));
        }
        self.known = NEVER;
    }

    /// The next slice, or `None` until more is fed. The output runs under 3 ms behind the events
    /// until the mixer is finished.
    ///
    /// # Errors
    ///
    /// If more than 4,096 sounds play at once.
    pub fn pull(&mut self) -> Result<Option<Slice<'_>>> {
        let cell = self.master.cell();
        let reachable = (self.known / cell).min(self.range.end.div_ceil(cell) + 1) * cell;
        self.voices.run_until(self.summed, &self.options)?;
        while self.summed < reachable && !self.is_dry_run {
            let block = self.summed..reachable.min(self.summed + self.master.block());
            self.sum(block.clone())?;
            let index = |time: u64| (time + cell).clamp(block.start, block.end) - block.start;
            let heard = index(self.range.start) as usize..index(self.range.end) as usize;
            if !heard.is_empty() {
                return Ok(Some(self.master.slice(heard)));
            }
        }
        Ok(None)
    }

    /// Finishes where the last sound ends. A loop counts until it has played once.
    pub(crate) fn finish_with_last_sound(&mut self) {
        self.range.end = 0;
        self.ring_out(|playing| Some(playing.end_or_first_loop()));
        self.known = NEVER;
    }

    /// Once it is finished, where the output ends.
    pub(crate) fn end(&self) -> Sample {
        Sample(self.range.end)
    }

    pub(crate) fn cue(&mut self, cue: Cue) -> Result<()> {
        if !self.reach(cue.at) {
            return Ok(());
        }
        if self.options.gain_of(&cue.bus) != 0.0 {
            let clip = self.clip(&cue.sound).map_err(|reason| Error::Sound {
                frame: cue.at.frame(self.options.rate),
                name: cue.sound.path.clone(),
                reason: format!("{reason:#}"),
            })?;
            self.voices.queue(self.known, Command::Start(Box::new(cue), clip));
        } else if let Some(voice) = cue.voice {
            self.voices.queue(self.known, Command::Disown(voice));
        }
        Ok(())
    }

    fn clip(&mut self, sound: &SoundName) -> anyhow::Result<Arc<Clip>> {
        let sample_rate = self.options.sample_rate;
        if self.is_dry_run {
            return Ok(Clip::empty(self.sounds.period(sound, sample_rate)?).into());
        }
        self.sounds.clip(sound, sample_rate, !self.started.insert(sound.clone()))
    }

    /// Moves on to a moment, and says whether an event there still matters.
    fn reach(&mut self, moment: Moment) -> bool {
        self.known = self.known.max(self.options.samples_in(moment).min(self.horizon));
        self.known < self.horizon
    }

    fn playable(&mut self, params: Params, frame: Frame) -> Params {
        let (Params { gain, pan, pitch }, playable) = (params, params.playable());
        // A pan a little past the side is common, and plainly means the side.
        let is_odd = playable.gain != gain || pan.is_nan() || playable.pitch != pitch;
        if is_odd && !std::mem::replace(&mut self.has_noted_params, true) {
            self.sounds.note(format!(
                "frame {frame}: a sound has gain {gain}, pan {pan} and pitch {pitch}; \
                 here and from now on, the nearest values that can be played are used"
            ));
        }
        playable
    }

    /// Puts the end off until the last sound that counts is over, and stops the others there.
    fn ring_out(&mut self, end_of: impl Fn(&PlayingSound) -> Option<u64>) {
        let mut preview = self.voices.clone();
        // The mixer itself will meet the same error, when it is pulled.
        preview.run_until(NEVER, &self.options).ok();
        let last_event = self.known.max(self.range.end);
        let end = preview.playing().iter().filter_map(end_of).fold(last_event, u64::max);
        let fade_start = end.saturating_sub(self.options.declick()).max(last_event);
        self.voices.queue(fade_start, Command::SilenceBy(end));
        self.range.end = end;
    }

    fn sum(&mut self, block: Range<u64>) -> Result<()> {
        while self.summed < block.end {
            let next = self.voices.next_time().map_or(block.end, |time| time.min(block.end));
            self.master.add(self.voices.playing(), block.start, self.summed..next);
            self.summed = next;
            self.voices.run_until(next, &self.options)?;
        }
        self.master.close((block.end - block.start) as usize);
        self.voices.drop_ended(block.end);
        Ok(())
    }
}
