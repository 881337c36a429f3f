//! What a render depends on, as far as that is known before the game runs.

use crate::files_read::Stamp;
use anyhow::{Context, Result};
use retake_host::GameArgs;
use retake_shell::TakeFile;
use sha2::{Digest, Sha256};
use std::fmt::Debug;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::{env, path};

/// The name of something that is rendered. A take may come from a stranger, so the hash is a
/// cryptographic one.
#[derive(Clone, Debug, Default)]
pub struct Key {
    hash: Sha256,
    /// Whether the game comes from a server, whose files cannot be watched.
    pub(crate) is_remote: bool,
}

impl Key {
    /// The key of one `kind` of render of a take, by this game and this build of Retake.
    pub fn new(kind: &str, take: &TakeFile, game: &GameArgs) -> Result<Self> {
        let mut key = Self::default();
        let cannot_read = || format!("cannot read {}", take.name());
        let mut file = BufReader::new(File::open(take.path()).with_context(cannot_read)?);
        while let bytes @ [_, ..] = file.fill_buf().with_context(cannot_read)? {
            key.hash.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        key.is_remote = game.command.iter().any(|word| is_address(&word.to_string_lossy()));
        let program = path::absolute(game.program()?)?;
        Ok(key.with(kind).with(Stamp::of_content(&env::current_exe()?)).with((
            env::current_dir()?,
            program,
            &game.command,
            &game.environment,
            game.graphics,
        )))
    }

    /// Adds an option that changes the result.
    #[must_use]
    pub fn with(mut self, option: impl Debug) -> Self {
        self.hash.update(format!("\n{option:?}"));
        self
    }

    pub(crate) fn name(&self) -> String {
        self.hash.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

fn is_address(word: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| word.to_ascii_lowercase().contains(scheme))
}
