//! The sound that goes with a schedule: the game's own samples, its sound events, or both.

use crate::job::Job;
use crate::schedule::Schedule;
use anyhow::Result;
use retake_format::{Frame, SampleRate};
use retake_mix::cli::SoundArgs;
use retake_mix::{Options, Sounds};
use retake_movie::Soundtrack;
use retake_shell::note;
use std::ops::Range;
use std::path::Path;

/// What is to be heard.
#[derive(Clone)]
pub struct Sources {
    /// For the take as a whole.
    pub options: Options,
    /// Whether the samples of the game's own mixer are.
    pub own_mixer: bool,
    /// Where the files are, if sound events are.
    pub events: Option<Sounds>,
}

impl Sources {
    /// What is to be heard in a video of a job, if anything. `named` is the take's path as it was
    /// given, beside which sounds are looked for.
    pub fn of(
        job: &Job,
        named: &Path,
        args: &SoundArgs,
        ffmpeg: Option<&Path>,
    ) -> Result<Option<Self>> {
        let take = job.take;
        let mixer = take.mixer_rates().iter().copied().max();
        // A hooked game's mixer plays its events, so only one of the two may be heard.
        let is_hooked = take.header().hook.is_some();
        let wants_events = !is_hooked || args.remixes() || mixer.is_none();
        // With other numbers, a game may make sounds that the take does not have.
        let events = wants_events && (take.has_sound_events() || job.replay.tweaks.is_given());
        let own_mixer = mixer.is_some() && !(is_hooked && events);
        if !events && !own_mixer {
            return Ok(None);
        } else if mixer.is_some() && !own_mixer {
            note(
                "the sound is remixed from the game's sound files, so it lacks what the game synthesises",
            );
            for what in &take.remarks().unmixed {
                note(format_args!("it leaves out {what}"));
            }
        } else if own_mixer && events && (args.lufs.is_some() || args.stems.is_some()) {
            note("--lufs and --stems cover only the sound events, not what the game mixes itself");
        }

        let mut options = args.options(take.header().rate);
        if args.rate.is_none() && own_mixer {
            options.sample_rate = stream_rate(mixer);
        }
        let mut events = events.then(|| args.sounds(named)).transpose()?;
        if let Some(ffmpeg) = ffmpeg {
            events = events.map(|sounds| sounds.with_ffmpeg(ffmpeg));
        }
        let mut sources = Self { options, own_mixer, events };
        if let Some(sounds) = &sources.events {
            let mut measured = sources.options_for(&job.schedule);
            let mut measure = || args.normalise(take.path(), &mut measured, sounds);
            // Where the take was not recorded, only the game has its sounds.
            measure().or_else(|_| job.fetch_sounds().and_then(|()| measure()))?;
            sources.options.gain = measured.gain;
        }
        Ok(Some(sources))
    }

    /// The options for what passes during a schedule.
    fn options_for(&self, schedule: &Schedule) -> Options {
        let mut options = self.options.clone();
        (options.from, options.to) = (schedule.span().start, Some(schedule.span().end));
        options.speed = schedule.speed;
        options
    }

    pub fn soundtrack(&self, schedule: &Schedule) -> Result<Soundtrack> {
        Ok(Soundtrack::new(&self.options_for(schedule), self.own_mixer, self.events.as_ref())?)
    }

    /// Filters reach a little to both sides of what is heard.
    fn frames_needed(&self, schedule: &Schedule) -> Range<Frame> {
        let mut options = self.options_for(schedule);
        options.tail = false;
        let (span, horizon) = (schedule.span(), options.horizon().unwrap_or(Frame::MAX));
        // Earlier events are in the take, but earlier samples come only from the game.
        let reach = if self.own_mixer { horizon.0 - span.end.0 } else { 0 };
        Frame(span.start.0.saturating_sub(reach))..horizon
    }
}

/// The frames to replay for a schedule and its sound.
pub fn frames_needed(schedule: &Schedule, sound: Option<&Sources>) -> Range<Frame> {
    let heard = sound.map_or(schedule.span(), |sound| sound.frames_needed(schedule));
    heard.start..heard.end.max(schedule.end_of_drawing())
}

/// The rate for a game's own sound. It is kept if it is a usual one for video, and so good enough
/// for music that is laid under it later.
pub fn stream_rate(mixer: Option<SampleRate>) -> SampleRate {
    mixer.filter(|rate| [44_100, 88_200, 96_000].contains(&rate.0)).unwrap_or(SampleRate(48_000))
}

/// Only `mix` and `retake render` turn sound events into sound.
pub fn note_unheard_events(take: &str) {
    note(format_args!(
        "{take} has sound events, which are not in this output: use `retake render`, or `mix` and \
         then `mux --audio`"
    ));
}
