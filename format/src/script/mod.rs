//! Input scripts: a take's input as lines that people can read and write.
//!
//! `docs/input-scripts.md` lists the lines. This module is for Retake's tools, and may change in
//! any release.

mod input;
mod names;
mod print;
mod resolve;
mod words;

pub use names::{held_name, pad_axis_name};
pub use print::print;
pub use resolve::Resolved;
pub(crate) use words::quotation;

use crate::{Moment, Name, NamedValue, Rate};
use words::{Word, Words};

/// What may follow a moment.
const VERBS: &str = "press release tap type mouse click mouse_down mouse_up wheel pad window axis \
    tweak action start marker end";

/// A script whose lines have a moment and a verb. What their names mean depends on the game.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The rate that an `fps` line gives.
    pub rate: Option<Rate>,
    /// The seed that a `seed` line gives.
    pub seed: Option<u64>,
    lines: Vec<Line>,
}

#[derive(Clone, Debug)]
struct Line {
    number: usize,
    when: Moment,
    verb: &'static str,
    rest: String,
}

/// What a game can be given.
#[derive(Clone, Copy, Debug)]
pub enum Controls<'a> {
    /// A hooked game's keyboard, mouse, pads and window.
    Devices,
    /// What an SDK game declares.
    Named {
        /// Its buttons.
        buttons: &'a [Name],
        /// Its axes.
        axes: &'a [Name],
        /// Its tweaks, whose defaults give their types.
        tweaks: &'a [NamedValue],
    },
}

/// A line that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ScriptError {
    line: usize,
    cause: String,
}

impl Script {
    /// Reads a script. Prose above the first line that could be an event is taken as a title.
    pub fn parse(text: &str) -> Result<Self, ScriptError> {
        let mut script = Self::default();
        let mut title = None;
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines) {
            match script.add(number, line) {
                Ok(()) => {}
                Err(cause) if script.lines.is_empty() && is_prose(line) => {
                    title.get_or_insert(ScriptError { line: number, cause });
                }
                Err(cause) => return Err(ScriptError { line: number, cause }),
            }
        }
        // A file of nothing but prose is not a script with a title.
        title.filter(|_| script.lines.is_empty()).map_or(Ok(script), Err)
    }

    fn add(&mut self, number: usize, line: &str) -> Result<(), String> {
        let mut words = Words(line);
        let Some(first) = words.optional()? else { return Ok(()) };
        if first.is("fps") {
            self.rate = Some(words.parsed("a rate such as 60 or 29.97")?);
            return words.end();
        } else if first.is("seed") {
            self.seed = Some(words.parsed("a whole number")?);
            return words.end();
        }
        let when = first.text.parse().map_err(|error| {
            let separated = first.text.contains([',', ';']);
            format!("{error}{}", if separated { "; put spaces between words" } else { "" })
        })?;
        let word = words.required("what happens, such as `press up`")?;
        let verb = verb(&word)
            .ok_or_else(|| format!("{word} is not one of: {}", VERBS.replace(' ', ", ")))?;
        self.lines.push(Line { number, when, verb, rest: words.0.to_owned() });
        Ok(())
    }
}

fn verb(word: &Word) -> Option<&'static str> {
    VERBS.split(' ').find(|verb| word.is(verb))
}

/// Whether a line is plainly not meant as an event or a setting.
fn is_prose(line: &str) -> bool {
    let mut words = Words(line);
    let Ok(Some(first)) = words.optional() else { return false };
    let starts_as_a_moment = first.text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let has_a_verb = [Some(first.clone()), words.optional().ok().flatten()]
        .iter()
        .flatten()
        .any(|word| verb(word).is_some());
    !starts_as_a_moment && !has_a_verb && !first.is("fps") && !first.is("seed")
}
