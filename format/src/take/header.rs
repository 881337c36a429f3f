//! What a take says before its events, and after them.

use crate::{ContentHash, Frame, HookRules, Locale, Millis, Name, NamedValue, Rate};
use serde::{Deserialize, Serialize};
use std::fmt;

/// What a replay must know before its first frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Header {
    /// Frames a second.
    #[serde(rename = "fps")]
    pub rate: Rate,
    /// Where all randomness came from.
    pub seed: u64,
    /// How many frames each check covers; 0 if the take has no checks.
    pub check_every: u32,
    /// The hook's virtual world, unless the game used the SDK.
    #[doc(hidden)]
    pub hook: Option<HookRules>,
    /// What was played.
    pub game: GameIdentity,
    /// A hooked game's language and time zone. The first release stored none.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locale: Option<Locale>,
}

/// Which game a take is of. It is for people and for comparison: no tool runs any of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GameIdentity {
    /// What an SDK game calls itself, or a hooked game's file name.
    pub name: Name,
    /// An SDK game's version.
    pub version: Name,
    /// The hash of its executable; 0 if that is not known.
    pub build: ContentHash,
    /// The command that `rec` was given.
    pub command: Vec<String>,
}

/// How a run ended. A take that was cut short has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ending {
    /// How many frames began, counting one in which the game crashed.
    pub frames: Frame,
    /// What became of the game.
    pub exit: Exit,
    /// The last value of each of the game's statistics.
    #[serde(rename = "stats")]
    pub statistics: Vec<NamedValue>,
    /// How much longer live play took than its frames last, where it ran in slow motion.
    pub slipped: Millis,
    /// Only in the good part of a damaged take: the frame from which it has no checks. It has lost
    /// its statistics too, and how the game really ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchecked_from: Option<Frame>,
}

/// What became of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exit {
    /// It would have gone on.
    Stopped,
    /// It exited, with this code.
    Code(i32),
    /// This signal ended it.
    Signal(i32),
    /// It never finished its last frame.
    Hung,
}

impl Header {
    /// The header of a take with no checks, of no game in particular.
    pub fn new(rate: Rate, seed: u64) -> Self {
        Self { rate, seed, check_every: 0, hook: None, game: GameIdentity::default(), locale: None }
    }
}

impl Ending {
    /// A run that was stopped after so many frames.
    pub fn new(frames: Frame) -> Self {
        Self {
            frames,
            exit: Exit::Stopped,
            statistics: Vec::new(),
            slipped: Millis(0),
            unchecked_from: None,
        }
    }

    /// How fast the run was played, as a share of real speed: less than 1 for slow motion.
    pub fn speed(&self, rate: Rate) -> f64 {
        let length = rate.time_of(self.frames).as_secs_f64();
        match self.slipped {
            Millis(0) => 1.0,
            Millis(slipped) => length / (length + f64::from(slipped) / 1000.0),
        }
    }
}

impl Exit {
    /// Whether the game crashed, hung or exited with an error.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Stopped | Self::Code(0))
    }
}

/// What the game did, to follow "the game".
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped => f.write_str("was stopped"),
            Self::Code(0) => f.write_str("quit"),
            Self::Code(code) => write!(f, "failed with exit code {code}"),
            Self::Signal(signal) => write!(f, "crashed with signal {signal}"),
            Self::Hung => f.write_str("hung"),
        }
    }
}
