//! The small video that the page plays: from the cache, or else rendered while it is watched.

mod encoder;
mod files;

pub use files::Files;

use crate::timeline::Flag;
use crate::{Args, lock};
use anyhow::Result;
use clap::{Args as _, FromArgMatches};
use encoder::Encoder;
use files::SAMPLE_RATE;
use retake_cache::{Cache, Draft, Entry, Key, watch};
use retake_ffmpeg::Ffmpeg;
use retake_format::Size;
use retake_host::{GameArgs, ReplayOptions, Verdict};
use retake_mix::cli::SoundArgs;
use retake_play::compositor::PictureOptions;
use retake_play::job::{Job, Outputs};
use retake_play::outputs::Destination;
use retake_play::schedule::Schedule;
use retake_play::sound::Sources;
use retake_shell::{TakeFile, note};
use serde::Serialize;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// An SDK game draws at this size, and a larger window is scaled down to as many pixels.
const SIZE: Size = Size::new(640, 360);
/// What the replay had to say, a line for each remark.
const NOTES: &str = "notes";
/// However small the cache is, there is something to watch.
const LEAST_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Preview(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    files: Option<Arc<Files>>,
    state: State,
    /// What keeps the files on the disk.
    held: (Option<Entry>, Option<Draft>),
}

/// `PreviewState` in `page/types.d.ts`.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    frames: u64,
    is_done: bool,
    notes: Vec<String>,
    desync: Option<Flag>,
    error: Option<String>,
}

impl Preview {
    pub fn files(&self) -> Option<Arc<Files>> {
        lock(&self.0).files.clone()
    }

    pub fn state(&self) -> State {
        let inner = lock(&self.0);
        State {
            frames: inner.files.as_ref().map_or(0, |files| files.frames()),
            ..inner.state.clone()
        }
    }

    /// Returns when the preview is whole, has failed or is cancelled.
    pub fn render(&self, take: &TakeFile, args: &Args, cache: &Cache) {
        let error = self.find_or_make(take, args, cache).err().map(|error| format!("{error:#}"));
        let state = &mut lock(&self.0).state;
        (state.is_done, state.error) = (true, error.filter(|_| !args.game.cancel.is_cancelled()));
        state.desync.iter().map(|flag| &flag.text).chain(&state.error).for_each(note);
    }

    /// Removes an unfinished one, and lets the cache have a finished one.
    pub fn close(&self) {
        *lock(&self.0) = Inner::default();
    }

    fn find_or_make(&self, take: &TakeFile, args: &Args, cache: &Cache) -> Result<()> {
        let key =
            Key::new("preview", take, &args.game)?.with((&args.take, &args.assets, &args.checks));
        if let Some(entry) = cache.find(&key) {
            let mut inner = lock(&self.0);
            inner.files = Some(Arc::new(Files::open(entry.folder())?));
            let notes = fs::read_to_string(entry.folder().join(NOTES)).unwrap_or_default();
            inner.state.notes = notes.lines().map(str::to_owned).collect();
            inner.held.0 = Some(entry);
            return Ok(());
        }

        let draft = cache.draft()?;
        let (folder, limit) = (draft.folder().to_owned(), cache.limit().max(LEAST_BYTES));
        let files = Some(Arc::new(Files::open(&folder)?));
        *lock(&self.0) = Inner { files, held: (None, Some(draft)), ..Inner::default() };
        let (verdict, files_read) = watch(|| replay(take, args, &folder, limit));
        let verdict = verdict?;

        let inner = &mut *lock(&self.0);
        inner.state.desync = desync_of(&verdict);
        let is_new = |note: &&str| inner.state.desync.as_ref().is_none_or(|it| it.text != *note);
        inner.state.notes = verdict.notes().into_iter().filter(is_new).map(str::to_owned).collect();
        // A game that went astray once may not do so again.
        if let Some(draft) = inner.held.1.take_if(|_| verdict.is_faithful() && verdict.is_usable())
        {
            fs::write(folder.join(NOTES), inner.state.notes.join("\n"))?;
            inner.held.0 = Some(cache.keep(&key, draft, &files_read)?);
        }
        Ok(())
    }
}

fn desync_of(verdict: &Verdict) -> Option<Flag> {
    if let Some(desync) = &verdict.desync {
        return Some(Flag { frame: desync.frame.0, text: desync.to_string() });
    }
    // It has ended in another way, or with other statistics.
    let text = verdict.faults().first().or(verdict.notes().last())?.to_string();
    (!verdict.is_faithful())
        .then(|| Flag { frame: verdict.ending.frames.0.saturating_sub(1), text })
}

/// It goes on after a desync, since what the game does then shows what went wrong.
fn replay(take: &TakeFile, args: &Args, folder: &Path, limit: u64) -> Result<Verdict> {
    // The page goes first. On Linux this holds for one thread, and for what that starts.
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
    let ffmpeg = Ffmpeg::find(None, args.game.cancel.clone())?;
    let (rate, is_sdk) = (take.header().rate, take.header().hook.is_none());
    let window = take.main_window();
    let mut job = Job {
        take,
        game: GameArgs { quiet: true, ..args.game.clone() },
        replay: ReplayOptions {
            size: is_sdk.then_some(SIZE),
            checks: args.checks.clone(),
            allow_desync: true,
            is_for_output: true,
            ..ReplayOptions::default()
        },
        schedule: Schedule::new(rate, take.frames(), is_sdk),
        pictures: PictureOptions { size: Some(window.map_or(SIZE, reduced)), ..Default::default() },
        monotony: Default::default(),
        sound: None,
    };
    job.sound = Sources::of(&job, &args.take, &sound_args(args)?, None)?;
    let folder = folder.to_owned();
    let frames = Destination::custom(move |header| Encoder::start(&ffmpeg, &folder, header, limit));
    job.run(Outputs { frames: Some(frames), ..Outputs::default() }, &|| Ok(()))
}

fn reduced(window: Size) -> Size {
    let scale = (SIZE.pixels() as f64 / window.pixels() as f64).sqrt().min(1.0);
    let side = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
    Size::new(side(window.width), side(window.height))
}

/// What `render` would be given for this sound.
fn sound_args(args: &Args) -> Result<SoundArgs> {
    let rate = format!("--rate={SAMPLE_RATE}");
    let assets = args.assets.iter().flat_map(|folder| ["--assets".as_ref(), folder.as_os_str()]);
    let command = SoundArgs::augment_args(clap::Command::new("view")).no_binary_name(true);
    let matches = command.try_get_matches_from([OsStr::new(&rate)].into_iter().chain(assets))?;
    Ok(SoundArgs::from_arg_matches(&matches)?)
}
