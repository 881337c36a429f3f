//! Replaying a take, and checking it on the way.

mod foresight;
mod next_step;
mod options;
mod verdict;

pub use options::{CheckArgs, Cursor, ReplayOptions};
pub use verdict::Verdict;

use crate::record::EventQueue;
use crate::runner::{Missed, Runner};
use crate::tweaks::Probe;
use crate::{GameArgs, Home, Nobody, Viewer, identity, locale};
use anyhow::{Context, Result, bail, ensure};
use foresight::Foresight;
use retake_format::{Aspect, Event, Frame, HookRules, InputState, Name, NamedValue};
use retake_replay::Verifier;
use retake_shell::TakeFile;
use retake_wire::{Hello, Integration, Settings};
use std::collections::{HashSet, VecDeque};
use std::mem;
use std::time::Duration;

/// How far past the end of a range a replay goes, unseen, to reach a check of it.
const MAX_OVERRUN: Duration = Duration::from_secs(10);

const NEVER: Frame = Frame(u64::MAX);

/// One start of the game. A replay needs more than one if the game leaves out too much drawing.
struct Attempt {
    /// Where the range ends.
    to: Frame,
    /// The frame from which the game draws everything.
    draws_from: Frame,
    /// What the user has been told in earlier attempts.
    notices: HashSet<Name>,
}

/// Replays a take, headless and as fast as the viewer allows.
pub fn replay(
    take: &TakeFile,
    game: &GameArgs,
    options: &ReplayOptions,
    viewer: &mut dyn Viewer,
) -> Result<Verdict> {
    let skips =
        options.draws && !options.profile && !game.is_debugged() && take.header().hook.is_some();
    let to = options.to.map_or(take.frames(), |to| to.min(take.frames()));
    let mut viewer = Foresight::new(viewer, skips.then_some(take.header().rate), to);
    let (mut draws_from, mut notices) = (if skips { NEVER } else { Frame(0) }, HashSet::new());
    let (verdict, left_undrawn) = loop {
        let attempt = Attempt { to, draws_from, notices };
        let missed: Missed = match run(take, game, options, attempt, &mut viewer) {
            Ok(result) => break result,
            Err(error) if draws_from == Frame(0) => return Err(error),
            Err(error) => error.downcast()?,
        };
        // The second attempt draws from where the game asks, and a third draws everything.
        draws_from = if draws_from == NEVER { missed.from.min(Frame::MAX) } else { Frame(0) };
        notices = missed.notices;
        viewer.start_again();
    };
    // What a game draws may show much later, so only a replay that draws it all can fail for that.
    // A viewer that has had some of the run cannot be given the rest.
    if left_undrawn
        && !options.draws
        && !options.hears
        && !game.is_debugged()
        && verdict.desync.as_ref().is_some_and(|it| it.aspects == [Aspect::Picture])
    {
        let options = ReplayOptions { draws: true, ..options.clone() };
        let all = Attempt { to, draws_from: Frame(0), notices: HashSet::new() };
        return Ok(run(take, game, &options, all, &mut Nobody)?.0);
    }
    Ok(verdict)
}

/// Also says whether the game left out drawing that its checks may have needed.
fn run(
    take: &TakeFile,
    game: &GameArgs,
    options: &ReplayOptions,
    Attempt { to, draws_from, notices }: Attempt,
    viewer: &mut dyn Viewer,
) -> Result<(Verdict, bool)> {
    let header = take.header();
    if let Some(flaw) = take.flaw().filter(|_| take.frames() == Frame(0)) {
        bail!("{flaw}, which leaves nothing to replay");
    }
    options.checks.require_some_in(take)?;
    let settings = settings(take, options, draws_from)?;
    let home = Home::stored_in(take, options.checks.trust)?;
    let locale = locale::choose(header.locale.as_ref(), &settings.rules)
        .with_context(|| take.name().to_owned())?;
    let input = || anyhow::Ok(EventQueue::new(Box::new(take.events()?), take.frames()));
    let game = &GameArgs { first_tweaks: input()?.first_tweaks()?, ..game.clone() };
    let probe = Probe { game, settings: &settings, home: &home, locale: &locale, input: input()? };
    let tweaks = options.tweaks.load(take, probe)?;
    let game = &with_tweaks(game, &tweaks);
    let program = identity::ProgramHash::begin(game);
    let mut runner = Runner::start(game, &settings, &home, &locale, header.check_every, viewer)?;
    runner.notices = notices;
    suits(take, options, &runner.hello)?;
    // A take from before the game reported its state still checks all else.
    runner.reported.is_unchecked = header.check_every > 0 && !take.has_checks_of(Aspect::State);
    let game_now = identity::of(&runner.hello, game, program);
    let is_same_build = identity::change(&header.game, &game_now).is_none();

    runner.unseen_from = to;
    let mut queue = EventQueue::new(Box::new(take.events()?), next_check(take, to));
    // A snapshot holds what the recorded build made of the recorded numbers.
    let may_seek = runner.hello.snapshots && is_same_build && tweaks.is_empty();
    let before_break = game.break_at.map_or(options.from, |at| Frame(at.0.saturating_sub(1)));
    let snapshot = take.snapshot_before(options.from.min(before_break)).filter(|_| may_seek);
    let start = snapshot.unwrap_or_default();
    let mut opening = seek(start, &mut queue, &mut runner)?;
    if start > Frame(0) {
        runner.skipped = Some(EventQueue::new(Box::new(take.events()?), start));
    }

    let mut verifier =
        Verifier::new(header, start).only(&options.aspects()).until(take.frames(), take.ending());
    let mut verdict = Verdict::new(take, options, start..to, game_now, game.has_terminal());
    let mut recorded = VecDeque::new();
    loop {
        game.cancel.check()?;
        for frame in runner.due(queue.end) {
            let mut events = mem::take(&mut opening);
            events.extend(queue.at(frame)?);
            events.retain(|event| !is_tweak_among(event, &tweaks));
            let mut input: Vec<_> = events.extract_if(.., |event| event.is_input()).collect();
            if frame == start {
                input.extend(tweaks.iter().cloned().map(Event::Tweak));
            }
            runner.order(input, false);
            recorded.push_back(events);
        }
        let Some(frame) = runner.next_frame()? else { break };
        let recorded = recorded.pop_front().unwrap_or_default();
        // A frame that the game did not finish says nothing, unless the take ends with it too.
        let desync = (!runner.is_gone() || frame.next() == take.frames())
            .then(|| verifier.check(frame, &recorded, &mut runner.log));
        if verdict.add(desync.flatten()) && frame.next() < take.frames() {
            break;
        }
    }
    game.cancel.check()?;
    verdict.add_last(verifier.finish());
    let (ending, last_words) = runner.finish();
    verdict.note_values(&runner.reported, game.quiet);
    verdict.conclude(take, ending, last_words, verifier.has_compared() || options.is_seen_larger());
    verdict.blame(&runner.likely_causes);
    if let Some(folder) = &options.extract_sounds {
        let count = runner.sounds.extract(folder)?;
        game.note(format_args!("extracted {count} sounds to {}", folder.display()));
    }
    // The viewer has had them, so a cache that cannot be written does no harm.
    runner.sounds.finish().ok();
    Ok((verdict, runner.left_undrawn))
}

fn settings(take: &TakeFile, options: &ReplayOptions, draws_from: Frame) -> Result<Settings> {
    let header = take.header();
    let rules = rules_of(take)?;
    Ok(Settings {
        rate: header.rate,
        seed: header.seed,
        live: false,
        recording: options.hears || options.extract_sounds.is_some(),
        rules,
        first_draw: options.draws.then_some(options.from),
        size: options.size,
        options: options.for_the_game(take, draws_from),
        profile: options.profile,
    })
}

/// The world that a take was played in, if this Retake can make it.
pub(crate) fn rules_of(take: &TakeFile) -> Result<HookRules> {
    let rules = take.header().hook.unwrap_or_default();
    ensure!(
        rules.behaviour <= HookRules::default().behaviour,
        "{} needs a newer Retake: it was recorded with version {} of the hook's behaviour",
        take.name(),
        rules.behaviour
    );
    ensure!(
        rules.display.is_valid(),
        "{} cannot be replayed: {} is not a valid display size",
        take.name(),
        rules.display
    );
    Ok(rules)
}

/// Fails unless this game can do what is asked.
pub(crate) fn suits(take: &TakeFile, options: &ReplayOptions, hello: &Hello) -> Result<()> {
    const REMEDY: &str = "give the command of the game that you recorded";
    let (take_name, recorded, name) = (take.name(), &take.header().game.name, &hello.name);
    match (take.header().hook, hello.integration) {
        (Some(_), Integration::Sdk) => {
            bail!(
                "{take_name} was recorded from the unmodified game {recorded:?}, but {name:?} uses \
                 the SDK: {REMEDY}"
            )
        }
        (None, Integration::Hook) => {
            bail!(
                "{take_name} was recorded from the SDK game {recorded:?}, but {name:?} does \
                 not use the SDK: {REMEDY}"
            )
        }
        _ => {}
    }
    let is_declared = |name: &str| hello.options.iter().any(|it| it.eq_ignore_ascii_case(name));
    if let Some(unknown) = options.options.iter().find(|it| !is_declared(&it.name)) {
        let known = if hello.options.is_empty() { "none".into() } else { hello.options.join(", ") };
        bail!("the game has no option {:?}; it has {known}", unknown.name);
    }
    Ok(())
}

/// Where the check that covers the frames before `to` ends.
fn next_check(take: &TakeFile, to: Frame) -> Frame {
    let header = take.header();
    let check = to.0.checked_next_multiple_of(header.check_every.into());
    let near = |check: &u64| check - to.0 <= header.rate.frame_at(MAX_OVERRUN).0;
    check.filter(near).map_or(to, Frame).min(take.frames())
}

/// Sends the game to the snapshot at `start`. Gives the input that is held by then, and the events
/// of that frame.
fn seek(start: Frame, queue: &mut EventQueue, runner: &mut Runner) -> Result<Vec<Event>> {
    let Some(last) = start.0.checked_sub(1) else { return Ok(Vec::new()) };
    let mut input_state = InputState::default();
    while let Some((_, event)) = queue.next_by(Frame(last))? {
        input_state.apply(&event);
    }
    let mut events: Vec<_> = input_state.events().cloned().collect();
    for event in queue.at(start)? {
        match event {
            Event::Snapshot(snapshot) => runner.restore(start, snapshot),
            other => events.push(other),
        }
    }
    Ok(events)
}

/// The game, starting with these in place of its own of the same names.
fn with_tweaks(game: &GameArgs, tweaks: &[NamedValue]) -> GameArgs {
    let mut game = game.clone();
    game.first_tweaks.retain(|own| tweaks.iter().all(|it| it.name != own.name));
    game.first_tweaks.extend_from_slice(tweaks);
    game
}

fn is_tweak_among(event: &Event, tweaks: &[NamedValue]) -> bool {
    matches!(event, Event::Tweak(tweak) if tweaks.iter().any(|it| it.name == tweak.name))
}
