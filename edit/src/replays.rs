//! Getting a clip for each shot of a take: from the cache, or from one replay for all that it lacks.

use crate::clip::ClipWriter;
use crate::shots::Shot;
use crate::sources::Source;
use anyhow::{Context, Result};
use retake_cache::{Cache, Draft, Entry, FilesRead, Key, watch};
use retake_ffmpeg::Ffmpeg;
use retake_host::{GameArgs, Verdict};
use retake_mix::cli::SoundArgs;
use retake_play::compositor::PictureOptions;
use retake_play::excerpts::Excerpt;
use retake_play::job::Job;
use retake_play::job_args::JobArgs;
use retake_play::outputs::Destination;
use retake_play::schedule::{Schedule, span_of};
use retake_play::sound::Sources;
use retake_shell::{Outcome, Progress, TakeFile, note};
use std::sync::Arc;
use std::{panic, ptr, thread};

/// For each shot of a list, its clip if it is of a take.
pub type Clips = Vec<Option<Arc<Entry>>>;

/// The replays that a list needs.
pub struct Replays<'a> {
    cache: &'a Cache,
    sound: SoundArgs,
    ffmpeg: &'a Ffmpeg,
    replays: Vec<Replay<'a>>,
    clips: Clips,
}

/// One take under one game.
struct Replay<'a> {
    take: &'a TakeFile,
    args: JobArgs,
    key: Key,
    wanted: Vec<Wanted<'a>>,
}

/// A clip that the cache lacks.
struct Wanted<'a> {
    shot: &'a Shot,
    /// The places in the list of the shots that it serves.
    indices: Vec<usize>,
}

/// What came of a replay. There are entries if it was usable.
type Replayed = (Verdict, Vec<Entry>);

impl<'a> Replays<'a> {
    /// Takes what it can from the cache.
    pub fn new(
        shots: &'a [Shot],
        cache: &'a Cache,
        args: &JobArgs,
        sound: &SoundArgs,
        ffmpeg: &'a Ffmpeg,
    ) -> Result<Self> {
        let (mut replays, mut clips) = (Vec::<Replay>::new(), vec![None; shots.len()]);
        for (index, shot) in shots.iter().enumerate() {
            let (Source::Take(take), Some(game)) = (&*shot.source, &shot.game) else { continue };
            let is_its =
                |it: &Replay| ptr::eq(it.take, &**take) && it.args.game.command == game.command;
            let replay = match replays.iter().position(is_its) {
                Some(at) => &mut replays[at],
                None => replays.push_mut(Replay::new(take, game, args, sound)?),
            };
            let is_alike = |it: &&mut Wanted| identity(it.shot) == identity(shot);
            if let Some(wanted) = replay.wanted.iter_mut().find(is_alike) {
                wanted.indices.push(index);
            } else if let Some(entry) = cache.find(&replay.key_of(shot)) {
                clips[index] = Some(Arc::new(entry));
            } else {
                replay.wanted.push(Wanted { shot, indices: vec![index] });
            }
        }
        replays.retain(|replay| !replay.wanted.is_empty());
        Ok(Self { cache, sound: sound.clone(), ffmpeg, replays, clips })
    }

    /// How many frames their progress counts.
    pub fn length(&self) -> u64 {
        self.replays.iter().map(|replay| replay.schedule().length()).sum()
    }

    /// Runs them, `jobs` at a time. There are no clips if one of them was not usable.
    pub fn run(mut self, jobs: usize, progress: &dyn Progress) -> Result<(Option<Clips>, Outcome)> {
        let (mut clips, mut outcome) = (std::mem::take(&mut self.clips), Outcome::Done);
        for batch in self.replays.chunks(jobs) {
            for (replay, replayed) in batch.iter().zip(self.side_by_side(batch, progress)) {
                let (mut verdict, mut entries) = replayed?;
                if batch.len() > 1 && !verdict.is_usable() {
                    // Copies of a game may meet in a file outside their homes.
                    note(format_args!("{} failed, so it runs again by itself", replay.take.name()));
                    (verdict, entries) = self.replay(replay, &())?;
                }
                let (name, faults) = (replay.take.name(), verdict.faults());
                verdict
                    .notes()
                    .iter()
                    .chain(&faults)
                    .for_each(|it| note(format_args!("{name}: {it}")));
                if !verdict.is_usable() {
                    return Ok((None, Outcome::Negative));
                } else if !faults.is_empty() {
                    outcome = Outcome::Negative;
                }
                for (wanted, entry) in replay.wanted.iter().zip(entries.into_iter().map(Arc::new)) {
                    wanted.indices.iter().for_each(|&index| clips[index] = Some(entry.clone()));
                }
            }
        }
        Ok((Some(clips), outcome))
    }

    fn side_by_side(&self, batch: &[Replay], progress: &dyn Progress) -> Vec<Result<Replayed>> {
        thread::scope(|scope| {
            let start = |replay| scope.spawn(move || self.replay(replay, progress));
            let threads: Vec<_> = batch.iter().map(start).collect();
            threads
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)))
                .collect()
        })
    }

    fn replay(&self, replay: &Replay, progress: &dyn Progress) -> Result<Replayed> {
        let drafts: Vec<_> =
            replay.wanted.iter().map(|_| self.cache.draft()).collect::<Result<_>>()?;
        let (shot, mut files) = watch(|| self.shoot(replay, &drafts, progress));
        let (job, verdict) = shot.with_context(|| replay.wanted[0].shot.row.place.clone())?;
        if !verdict.is_usable() {
            return Ok((verdict, Vec::new()));
        }
        job.monotony.report();
        // What is wrong with a replay must be said each time, and a sheet of tweaks may be a link.
        if !verdict.is_faithful() || !verdict.faults().is_empty() || job.replay.tweaks.is_given() {
            files = FilesRead::default();
        }
        let keep = |(wanted, draft): (&Wanted, _)| {
            self.cache.keep(&replay.key_of(wanted.shot), draft, &files)
        };
        Ok((verdict, replay.wanted.iter().zip(drafts).map(keep).collect::<Result<_>>()?))
    }

    fn shoot<'b>(
        &self,
        replay: &Replay<'b>,
        drafts: &[Draft],
        progress: &dyn Progress,
    ) -> Result<(Job<'b>, Verdict)> {
        let Replay { take, args, wanted, .. } = replay;
        let shots = Vec::from_iter(wanted.iter().map(|wanted| wanted.shot.schedule.clone()));
        let mut job = args.resolve_parts(take, replay.schedule(), &shots)?;
        job.sound = Sources::of(&job, take.path(), &self.sound, Some(&self.ffmpeg.program))?;
        if self.sound.remixes() && job.sound.as_ref().is_some_and(|it| it.events.is_none()) {
            note(format_args!(
                "{} has only the game's finished sound, so --mute, --gain and --assets do not change it",
                take.name()
            ));
        }
        let excerpt = |(Wanted { shot, .. }, draft): (&Wanted, &Draft)| {
            let folder = draft.folder().to_owned();
            Excerpt {
                schedule: shot.schedule.clone(),
                pictures: PictureOptions { crop: shot.pictures.crop, ..job.pictures },
                sound: job.sound.clone(),
                destination: Destination::custom(move |header| ClipWriter::create(&folder, header)),
            }
        };
        let verdict =
            job.run_excerpts(wanted.iter().zip(drafts).map(excerpt).collect(), &|| {
                progress.advance(1);
                Ok(())
            })?;
        Ok((job, verdict))
    }
}

impl<'a> Replay<'a> {
    fn new(take: &'a TakeFile, game: &GameArgs, args: &JobArgs, sound: &SoundArgs) -> Result<Self> {
        let mut args = args.clone();
        // The key has the game in its own way, and each shot has its own rate and speed.
        (args.game, args.fps, args.speed) = Default::default();
        let key = Key::new("shot", take, game)?.with(&args).with(sound);
        args.game = game.clone();
        Ok(Self { take, args, key, wanted: Vec::new() })
    }

    fn key_of(&self, shot: &Shot) -> Key {
        self.key.clone().with(identity(shot))
    }

    /// The take's own frames, from the first that is wanted to the last.
    fn schedule(&self) -> Schedule {
        let header = self.take.header();
        let span = span_of(self.wanted.iter().map(|wanted| wanted.shot.schedule.span()));
        Schedule::new(header.rate, self.take.frames(), header.hook.is_none()).within(span)
    }
}

/// All of a shot that its clip depends on.
fn identity(shot: &Shot) -> String {
    format!("{:?} {:?}", shot.schedule, shot.pictures)
}
