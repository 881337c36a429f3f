//! What a replay is asked for.

use crate::tweaks::TweakArgs;
use retake_format::{Aspect, Frame, NamedValue, Size};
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
    /// The size at which an SDK game is to draw, if not its own.
    pub size: Option<Size>,
    /// An SDK game's drawing options.
    pub options: Vec<NamedValue>,
    /// Whether the viewer wants a profile.
    pub profile: bool,
    /// Numbers that overrule the take's. With these, a desync is allowed.
    pub tweaks: TweakArgs,
    /// Which checks count, and whether the take's files may be unpacked.
    pub checks: CheckArgs,
    /// Whether to go on after a desync, which is then only a note.
    pub allow_desync: bool,
    /// Whether the replay is wanted for what it makes, and is no test of the take. Damage after its
    /// last frame is then only a note.
    pub is_for_output: bool,
    /// Where to write the sounds that the game has only in memory.
    pub extract_sounds: Option<PathBuf>,
}

/// The options that say how far a take is believed.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct CheckArgs {
    /// Which checks count: any of state, sound, picture and exit, with commas [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = aspect)]
    pub checks: Vec<Aspect>,

    /// Unpack the files that a take stores for the game's home, even if someone else recorded them
    #[arg(long)]
    pub trust: bool,
}

impl CheckArgs {
    pub(super) fn aspects(&self) -> Vec<Aspect> {
        if self.checks.is_empty() { ASPECTS.to_vec() } else { self.checks.clone() }
    }
}

fn aspect(text: &str) -> Result<Aspect, &'static str> {
    let named = |aspect: &Aspect| aspect.to_string().eq_ignore_ascii_case(text.trim());
    ASPECTS.into_iter().find(named).ok_or("the checks are state, sound, picture and exit")
}
