//! Making a take.

mod file;
mod input;
mod old_take;

pub(crate) use input::EventQueue;
pub use input::Input;
pub use old_take::{Astray, Continuation};

use crate::replay::rules_of;
use crate::runner::Runner;
use crate::tweaks::{Probe, TweakArgs};
use crate::{GameArgs, Home, Viewer, has_display, identity, locale};
use anyhow::{Result, ensure};
use file::Recording;
use old_take::OldTake;
use retake_format::{Ending, Event, Frame, Header, HookRules, InputState, Locale};
use retake_format::{Name, NamedValue, Rate};
use retake_replay::SNAPSHOT_INTERVAL;
use retake_shell::{TakeFile, is_standard_stream};
use retake_wire::{Integration, Settings};
use std::path::Path;
use std::time::Duration;

/// How far live play may fall behind before the player is told.
const NOTICEABLE_SLIP: Duration = Duration::from_secs(1);

/// How to record.
#[derive(Clone, Debug, Default)]
pub struct RecordOptions {
    /// Steps a second.
    pub rate: Rate,
    /// Where all randomness comes from.
    pub seed: u64,
    /// How many frames a check covers, if not a second's.
    pub check_every: Option<u32>,
    /// The hook's virtual world.
    pub rules: HookRules,
    /// A hooked game's language and time zone, if not this user's.
    pub locale: Option<Locale>,
    /// Where to stop, unless the game or the input does first.
    pub frames: Option<Frame>,
    /// The files that the game starts with.
    pub home: Home,
    /// Whether those are this user's own, so that a replay may unpack them unasked.
    pub own_home: bool,
    /// The command line to store, if not the game's.
    pub command: Option<Vec<String>>,
    /// The sheet to watch.
    pub tweaks: TweakArgs,
    /// Whether the viewer will ask for pictures.
    pub draws: bool,
}

impl RecordOptions {
    /// Those under which a take was recorded.
    pub fn of(take: &TakeFile, trust: bool) -> Result<Self> {
        let header = take.header();
        Ok(Self {
            rate: header.rate,
            seed: header.seed,
            check_every: Some(header.check_every),
            rules: rules_of(take)?,
            locale: header.locale.clone(),
            frames: Some(take.frames()),
            home: Home::stored_in(take, trust)?,
            // A player's take has none, and must not gain one.
            command: Some(header.game.command.clone()),
            ..Self::default()
        })
    }
}

/// What came of recording.
#[derive(Clone, Debug)]
pub struct Recorded {
    /// How the run ended.
    pub ending: Ending,
    /// Whether the take has any check.
    pub checked: bool,
    /// The end of what the game printed, if it ran quietly.
    pub last_words: String,
    /// How the hook got at the game's window. An SDK game has none, and needs none.
    pub way_in: Option<Name>,
    /// Whether the game is a hooked one.
    pub is_hooked: bool,
}

/// Runs a game and writes its take. Cancelling it ends the take like any other.
pub fn record(
    output: &Path,
    game: &GameArgs,
    options: &RecordOptions,
    input: Input,
    viewer: &mut dyn Viewer,
) -> Result<Recorded> {
    record_after(None, output, game, options, input, viewer)
}

/// The same, where the take may begin with a part of an old one. That is checked on the way, and
/// nothing is written unless all of it has run. The options must be [its own](RecordOptions::of).
pub fn record_after(
    old: Option<Continuation>,
    output: &Path,
    game: &GameArgs,
    options: &RecordOptions,
    input: Input,
    viewer: &mut dyn Viewer,
) -> Result<Recorded> {
    let (input, copy) = input.with_copy();
    // What has gone into a pipe cannot be taken back.
    let is_a_file = !is_standard_stream(output) && (output.is_file() || !output.exists());
    let copy = copy.filter(|_| is_a_file && !game.is_debugged());
    let attempt = if copy.is_some() { Attempt::First } else { Attempt::Only };
    match (run(old, output, game, options, (input, attempt), viewer), copy) {
        (Err(error), Some(copy)) if error.is::<ReadUndrawn>() => {
            game.note(format_args!("{error}, so it starts again with everything drawn"));
            run(old, output, game, options, (copy, Attempt::Drawn), viewer)
        }
        (result, _) => result,
    }
}

/// The hook leaves out drawing that nobody sees, and the game may turn out to need it.
#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    Only,
    First,
    Drawn,
}

#[derive(Debug, thiserror::Error)]
#[error("the game read back pixels that had been left undrawn")]
struct ReadUndrawn;

fn run(
    old: Option<Continuation>,
    output: &Path,
    game: &GameArgs,
    options: &RecordOptions,
    (mut input, attempt): (Input, Attempt),
    viewer: &mut dyn Viewer,
) -> Result<Recorded> {
    let draw_all = || NamedValue::new(HookRules::READS_BACK, true);
    let RecordOptions { rate, seed, rules, .. } = *options;
    let live = matches!(input, Input::Live | Input::Rehearsal(_));
    let mut old = old.map(|old| OldTake::new(old, live)).transpose()?;
    let at = old.as_ref().map_or(Frame(0), OldTake::left_at);
    let mut settings = Settings {
        rate,
        seed,
        live,
        recording: true,
        rules,
        first_draw: options.draws.then_some(Frame(0)),
        size: None,
        options: Vec::from_iter((attempt == Attempt::Drawn).then(draw_all)),
        profile: false,
    };
    old.iter().for_each(|old| old.add_options(&mut settings.options));
    let destination = file::Destination::new(output, at)?;
    let mut header = Header::new(rate, seed);
    header.check_every = options.check_every.unwrap_or(rate.frames_in_a_second());
    let locale = locale::choose(options.locale.as_ref(), &rules)?;
    let opening = old.as_ref().filter(|old| old.is_running()).map(OldTake::events).transpose()?;
    let mut first_tweaks =
        opening.unwrap_or_else(|| input.preview(rate, options.frames)).first_tweaks()?;
    let game = &GameArgs { first_tweaks: first_tweaks.clone(), ..game.clone() };
    let mut watcher = None;
    if options.tweaks.is_given() {
        let (home, input) = (&options.home, input.preview(rate, options.frames));
        watcher = options.tweaks.watch(Probe {
            game,
            settings: &settings,
            home,
            locale: &locale,
            input,
        })?;
    }
    let mut from_sheet = watcher.as_mut().map(|it| it.changes(&[])).unwrap_or_default();
    first_tweaks.extend(from_sheet.iter().filter(|_| at == Frame(0)).cloned());
    let game = &GameArgs { first_tweaks, ..game.clone() };
    let program = identity::ProgramHash::begin(game);
    let mut runner =
        Runner::start(game, &settings, &options.home, &locale, header.check_every, viewer)?;
    // SDL would carry on with no window, and nobody could play or quit.
    ensure!(
        !matches!(input, Input::Live)
            || runner.hello.integration == Integration::Sdk
            || has_display(),
        "there is no display to play on: set DISPLAY, or give --script or --headless"
    );
    header.hook = (runner.hello.integration == Integration::Hook).then_some(rules);
    // Under the first behaviour a game has the machine's own.
    header.locale = header.hook.filter(|rules| rules.behaviour > 1).map(|_| locale);
    header.game = identity::of(&runner.hello, game, program);
    header.game.command = options.command.clone().unwrap_or(header.game.command);

    let mut queue = input.queue(game, &runner.hello, rate, options.frames)?;
    old.iter().try_for_each(|old| old.suits(&runner, queue.end))?;
    let mut tweaked = InputState::default();
    if let Some(Err(error)) = options.own_home.then(|| options.home.trust()) {
        game.note(format_args!(
            "replays will need --trust, since Retake could not note that these files are yours: \
             {error}"
        ));
    }
    // A seek then starts a check's window afresh.
    let snapshot_every =
        rate.frame_at(SNAPSHOT_INTERVAL).0.next_multiple_of(header.check_every.max(1).into());

    let mut recording = Recording::start(destination, header, options.home.parts().to_vec())?;
    let mut checked = false;
    let mut slip_is_news = true;
    loop {
        if old.as_ref().is_some_and(OldTake::is_running) {
            game.cancel.check()?;
        }
        for frame in runner.due(if game.cancel.is_cancelled() { Frame(0) } else { queue.end }) {
            let mut events = match &mut old {
                Some(old) if old.is_too_early_for(frame) => break,
                Some(old) => old.input(frame, queue.at(frame)?)?,
                None => queue.at(frame)?,
            };
            if frame >= at {
                // Frame 0 has just what the game found as it started.
                if let Some(watcher) = watcher.as_mut().filter(|_| frame > Frame(0)) {
                    from_sheet.extend(watcher.changes(&runner.reported.declared));
                }
                let changes = from_sheet.drain(..).map(Event::Tweak);
                events.extend(changes.filter(|tweak| tweaked.apply(tweak)));
            }
            let save =
                runner.hello.snapshots && frame.0 > 0 && frame.0.is_multiple_of(snapshot_every);
            runner.order(events, save);
        }
        let Some(frame) = runner.next_frame()? else { break };
        if std::mem::take(&mut runner.left_undrawn) {
            ensure!(attempt != Attempt::First, ReadUndrawn);
            game.note(format_args!("{ReadUndrawn}: if a replay differs, record with --capture"));
        }
        let mut events: Vec<_> = runner.log.drain().collect();
        old.iter_mut().try_for_each(|old| old.follow(frame, &mut events, &runner))?;
        checked |=
            events.iter().any(|event| matches!(event, Event::Check(_) | Event::Thumbnail(_)));
        recording.write(frame, events)?;
        if runner.log.slipped() > NOTICEABLE_SLIP && std::mem::take(&mut slip_is_news) {
            game.note(
                "the game cannot keep up even with its drawing skipped, so you are playing in slow \
                 motion. The video will be at full speed",
            );
        }
    }

    // What came after the last frame belongs to none.
    runner.log.drain();
    runner.log.end_take();
    let checks: Vec<_> = runner.log.drain().collect();
    checked |= !checks.is_empty();
    let (ending, last_words) = runner.finish();
    old.iter().try_for_each(|old| old.conclude(ending.exit, game))?;
    if let Err(error) = runner.sounds.finish() {
        game.note(format_args!("{error:#}"));
    }
    let (way_in, is_hooked) = (runner.way_in.take(), runner.hello.integration == Integration::Hook);
    let declared = std::mem::take(&mut runner.reported.declared);
    drop(runner);
    if ending.frames == Frame(0) {
        game.cancel.check()?;
        ensure!(queue.end == Frame(0), "the game {} before its first frame", ending.exit);
    }
    recording.finish(checks, &ending)?;
    if let Some(watcher) = watcher.filter(|_| declared.is_empty()) {
        watcher.finish()?;
    }
    Ok(Recorded { ending, checked, last_words, way_in, is_hooked })
}
