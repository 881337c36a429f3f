//! Replaying a take, and checking it on the way.

mod options;
mod verdict;

pub use options::{CheckArgs, ReplayOptions};
pub use verdict::Verdict;

use crate::record::Feed;
use crate::run::Run;
use crate::{GameArgs, Take, Viewer, identity};
use anyhow::{Result, bail, ensure};
use retake_format::internal::{Held, Verifier};
use retake_format::{Event, Frame, HookRules, NamedValue};
use retake_wire::{Door, Hello, Settings};
use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

/// How far past the end of a range a replay goes, unseen, to reach a check of it.
const MAX_OVERRUN: Duration = Duration::from_secs(10);

/// Replays a take, headless and as fast as the viewer allows.
pub fn replay(
    take: &Take,
    game: &GameArgs,
    options: &ReplayOptions,
    viewer: &mut dyn Viewer,
) -> Result<Verdict> {
    let header = take.header();
    ensure!(
        take.frames() > Frame(0) || take.ending().is_some(),
        "{} is incomplete: it was cut short before its first whole frame",
        take.name()
    );
    let settings = settings(take, options)?;
    let home = take.home(options.checks.trust)?;
    let mut run = Run::start(game, &settings, home, header.check_every, viewer)?;
    suits(take, options, &run.hello)?;
    let tweaks = options.tweaks.load(&run.hello.tweaks)?;
    let change = identity::change(&header.game, &identity::of(&run.hello, game));

    let to = options.to.map_or(take.frames(), |to| to.min(take.frames()));
    run.unseen_from = to;
    let mut feed = Feed::new(Box::new(take.events()?), next_check(take, to));
    // A snapshot holds what the recorded build made of the recorded numbers.
    let may_seek = run.hello.snapshots && change.is_none() && tweaks.is_empty();
    let snapshot = take.snapshot_before(options.from).filter(|_| may_seek);
    let start = snapshot.unwrap_or_default();
    let mut opening = seek(start, &mut feed, &mut run)?;
    if start > Frame(0) {
        run.skipped = Some(Feed::new(Box::new(take.events()?), start));
    }

    let mut verifier = Verifier::new(header, start).only(&options.checks.aspects());
    let mut verdict = Verdict::new(take, options, start..to, change);
    let mut recorded = VecDeque::new();
    loop {
        game.cancel.check()?;
        for frame in run.due(feed.end) {
            let mut events = mem::take(&mut opening);
            events.extend(feed.at(frame)?);
            events.retain(|event| !is_tweak_among(event, &tweaks));
            let mut input: Vec<_> = events.extract_if(.., |event| event.is_input()).collect();
            if frame == start {
                input.extend(tweaks.iter().cloned().map(Event::Tweak));
            }
            run.order(input, false);
            recorded.push_back(events);
        }
        let Some((frame, mut now)) = run.next_frame()? else { break };
        let recorded = recorded.pop_front().unwrap_or_default();
        // A take that lost only its ending still has its last checks.
        let has_checks = || recorded.iter().any(|event| matches!(event, Event::Check(_)));
        if frame.next() == take.frames() && (take.ending().is_some() || has_checks()) {
            run.last_checks(&mut now);
        }
        // A frame that the game did not finish says nothing, unless the take ends with it too.
        let desync = (!run.is_gone() || frame.next() == take.frames())
            .then(|| verifier.compare(frame, &recorded, &now));
        if verdict.add(desync.flatten()) && frame.next() < take.frames() {
            break;
        }
    }
    game.cancel.check()?;
    verdict.add(verifier.finish());
    let (ending, last_words) = run.finish();
    verdict.conclude(take, ending, last_words, verifier.has_compared());
    if let Some(folder) = &options.extract_sounds {
        let count = run.sounds.extract(folder)?;
        game.note(format_args!("extracted {count} sounds to {}", folder.display()));
    }
    // The viewer has had them, so a cache that cannot be written does no harm.
    run.sounds.finish().ok();
    Ok(verdict)
}

fn settings(take: &Take, options: &ReplayOptions) -> Result<Settings> {
    let header = take.header();
    let rules = header.hook.unwrap_or_default();
    ensure!(
        rules.behaviour <= HookRules::default().behaviour,
        "{} needs a newer Retake: it has version {} of the hook's behaviour",
        take.name(),
        rules.behaviour
    );
    ensure!(rules.display.is_valid(), "{} has a display of {}", take.name(), rules.display);
    Ok(Settings {
        rate: header.rate,
        seed: header.seed,
        live: false,
        recording: options.hears || options.extract_sounds.is_some(),
        rules,
        first_draw: options.draws.then_some(options.from),
        size: options.size,
        options: options.options.clone(),
        profile: options.profile,
    })
}

/// Fails unless this game can do what is asked.
fn suits(take: &Take, options: &ReplayOptions, hello: &Hello) -> Result<()> {
    let (take_name, recorded, name) = (take.name(), &take.header().game.name, &hello.name);
    match (take.header().hook, hello.door) {
        (Some(_), Door::Sdk) => {
            bail!("{take_name} is of the hooked game {recorded:?}, but {name:?} uses the SDK")
        }
        (None, Door::Hook) => {
            bail!("{take_name} is of the SDK game {recorded:?}, but {name:?} does not use the SDK")
        }
        (_, Door::Hook) if options.profile => bail!("only an SDK game reports a profile"),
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
fn next_check(take: &Take, to: Frame) -> Frame {
    let header = take.header();
    let check = to.0.checked_next_multiple_of(header.check_every.into());
    let near = |check: &u64| check - to.0 <= header.rate.frame_at(MAX_OVERRUN).0;
    check.filter(near).map_or(to, Frame).min(take.frames())
}

/// Sends the game to the snapshot at `start`. Gives the input that is held by then, and the events
/// of that frame.
fn seek(start: Frame, feed: &mut Feed, run: &mut Run) -> Result<Vec<Event>> {
    let Some(last) = start.0.checked_sub(1) else { return Ok(Vec::new()) };
    let mut held = Held::default();
    while let Some((_, event)) = feed.next_by(Frame(last))? {
        held.apply(&event);
    }
    let mut events: Vec<_> = held.events().cloned().collect();
    for event in feed.at(start)? {
        match event {
            Event::Snapshot(snapshot) => run.restore(start, snapshot),
            other => events.push(other),
        }
    }
    Ok(events)
}

fn is_tweak_among(event: &Event, tweaks: &[NamedValue]) -> bool {
    matches!(event, Event::Tweak(tweak) if tweaks.iter().any(|it| it.name == tweak.name))
}
