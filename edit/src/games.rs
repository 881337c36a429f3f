//! The games on the command line. A shot list picks among them, and can name nothing else to run.

use anyhow::{Context, Result, ensure};
use retake_host::GameArgs;
use std::ffi::OsString;
use std::str::FromStr;

/// `NAME=COMMAND`. The command is split into words as a shell would, but nothing is expanded.
#[derive(Clone, Debug)]
pub struct NamedGame {
    name: String,
    command: Vec<OsString>,
}

pub struct Games<'a> {
    /// The game after `--`, whose command may be empty.
    usual: &'a GameArgs,
    named: &'a [NamedGame],
}

impl NamedGame {
    fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }
}

impl FromStr for NamedGame {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, command) = text.split_once('=').unwrap_or_default();
        let words = shlex::split(command).ok_or("the command has a quote that is not closed")?;
        if name.trim().is_empty() || words.is_empty() {
            return Err(
                "give a name and a command in one argument, such as 'ice=./game --level 3'",
            );
        }
        Ok(Self { name: name.trim().into(), command: words.into_iter().map(Into::into).collect() })
    }
}

impl<'a> Games<'a> {
    pub fn new(usual: &'a GameArgs, named: &'a [NamedGame]) -> Result<Self> {
        for (index, game) in named.iter().enumerate() {
            let is_repeated = named[..index].iter().any(|other| other.is_called(&game.name));
            ensure!(!is_repeated, "--game gives the name {:?} twice", game.name);
        }
        Ok(Self { usual, named })
    }

    /// The game of a take whose row has this name, or none.
    pub fn pick(&self, name: &str) -> Result<GameArgs> {
        let mut game = self.usual.clone();
        if name.is_empty() {
            ensure!(
                !game.command.is_empty(),
                "a take needs its game: give it after `--`, or name a --game in the column game"
            );
        } else {
            let named = self.named.iter().find(|game| game.is_called(name)).with_context(|| {
                let names: Vec<_> = self.named.iter().map(|game| &game.name).collect();
                format!("no game is called {name:?}: add --game NAME=COMMAND; so far there are {names:?}")
            })?;
            game.command.clone_from(&named.command);
        }
        game.program()?;
        Ok(game)
    }
}
