//! What a replay is asked for.

use crate::tweaks::TweakArgs;
use anyhow::{Result, ensure};
use clap::ValueEnum;
use retake_format::{Aspect, Frame, HookRules, NamedValue, Size};
use retake_shell::TakeFile;
use retake_wire::Redraw;
use std::path::PathBuf;

const ASPECTS: [Aspect; 4] = [Aspect::State, Aspect::Sound, Aspect::Picture, Aspect::Exit];

/// How to replay.
#[derive(Clone, Debug, Default)]
pub struct ReplayOptions {
    /// The first frame that the viewer needs. The replay may start at a snapshot before it.
    pub from: Frame,
    /// The first frame that the viewer does not need, if not the take's end.
    pub to: Option<Frame>,
    /// Whether the viewer will ask for pictures.
    pub draws: bool,
    /// Whether the viewer wants the sounds that the game has only in memory.
    pub hears: bool,
    /// The size at which the game is to draw, if not its own and it can.
    pub size: Option<Size>,
    /// How a hooked game is made to draw at that size; see [`Sharpness`](crate::Sharpness).
    pub redraw: Option<Redraw>,
    /// An SDK game's drawing options.
    pub options: Vec<NamedValue>,
    /// When a hooked game's cursor is drawn, if not as the take's behaviour has it.
    pub cursor: Option<Cursor>,
    /// Whether the viewer wants a profile.
    pub profile: bool,
    /// Numbers that overrule the take's. With these, a desync is allowed.
    pub tweaks: TweakArgs,
    /// Which checks count, and whether the take's files may be unpacked.
    pub checks: CheckArgs,
    /// Whether to go on after a desync, which is then only a note.
    pub allow_desync: bool,
    /// Whether the replay is wanted for what it makes, and is no test of the take. Damage after its
    /// last frame is then only a note, and so is an error exit that it does not repeat.
    pub is_for_output: bool,
    /// Where to write the sounds that the game has only in memory.
    pub extract_sounds: Option<PathBuf>,
}

/// When a hooked game's cursor is drawn.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Cursor {
    /// When the game shows one, and the mouse was used in the last two seconds
    Auto,
    /// Whenever the game shows one
    On,
    /// Never
    Off,
}

impl ReplayOptions {
    /// The checks that count. A game that sees a larger window makes other drawing calls, and its
    /// pictures have been compared in the trial of that.
    pub(super) fn aspects(&self) -> Vec<Aspect> {
        let mut aspects = self.checks.aspects();
        aspects.retain(|&aspect| aspect != Aspect::Picture || !self.is_seen_larger());
        aspects
    }

    pub(super) fn is_seen_larger(&self) -> bool {
        self.redraw.is_some_and(|it| it.way.is_seen())
    }

    /// What the game is told of how to draw.
    pub(super) fn for_the_game(&self, take: &TakeFile, draws_from: Frame) -> Vec<NamedValue> {
        let cursor = self.cursor.and_then(|cursor| cursor.to_possible_value());
        let for_the_hook = [
            cursor.map(|cursor| NamedValue::new(HookRules::CURSOR, cursor.get_name())),
            take.remarks().reads_back.then(|| NamedValue::new(HookRules::READS_BACK, true)),
            Some(NamedValue::new(HookRules::DRAWS_FROM, draws_from.0.min(i64::MAX as u64) as i64)),
        ];
        let redraw = self.redraw.into_iter().flat_map(Redraw::options);
        let for_the_hook = for_the_hook.into_iter().flatten().chain(redraw);
        let for_the_hook = for_the_hook.filter(|_| take.header().hook.is_some());
        self.options.iter().cloned().chain(for_the_hook).collect()
    }
}

/// The options that say how far a take is believed.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct CheckArgs {
    /// What to compare with the take: any of state, sound, picture and exit, with commas between
    /// [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = aspect)]
    pub checks: Vec<Aspect>,

    /// Give the game the saves and settings that are stored in someone else's take. The game might
    /// run such files, so list them with `retake info` first
    #[arg(long)]
    pub trust: bool,
}

impl CheckArgs {
    pub(crate) fn aspects(&self) -> Vec<Aspect> {
        if self.checks.is_empty() { ASPECTS.to_vec() } else { self.checks.clone() }
    }

    /// Fails if checks of the frames were named, and the take has none of those.
    pub(crate) fn require_some_in(&self, take: &TakeFile) -> Result<()> {
        let [present, missing] = self.named(take);
        let has =
            ASPECTS.into_iter().filter(|&aspect| take.has_checks_of(aspect)).chain([Aspect::Exit]);
        ensure!(
            missing.is_empty() || !present.is_empty(),
            "{}: the take has no checks of {}, so this replay would prove nothing: give --checks {}",
            take.name(),
            list(missing, " or "),
            list(has, ",")
        );
        Ok(())
    }

    /// What to say if the take lacks some of the checks that were named.
    pub(super) fn note_on_missing(&self, take: &TakeFile) -> Option<String> {
        let [_, missing] = self.named(take);
        (!missing.is_empty())
            .then(|| format!("the take has no checks of {}", list(missing, " or ")))
    }

    /// Of the checks of frames that were named, those that the take has and those that it lacks.
    fn named(&self, take: &TakeFile) -> [Vec<Aspect>; 2] {
        let named =
            ASPECTS.into_iter().filter(|it| *it != Aspect::Exit && self.checks.contains(it));
        named.partition(|&aspect| take.has_checks_of(aspect)).into()
    }
}

fn list(aspects: impl IntoIterator<Item = Aspect>, separator: &str) -> String {
    Vec::from_iter(aspects.into_iter().map(|aspect| aspect.to_string())).join(separator)
}

fn aspect(text: &str) -> Result<Aspect, &'static str> {
    let named = |aspect: &Aspect| aspect.to_string().eq_ignore_ascii_case(text.trim());
    ASPECTS.into_iter().find(named).ok_or("the checks are state, sound, picture and exit")
}
