//! Telling one game, and one build of it, from another.

use crate::GameArgs;
use retake_format::{ContentHash, GameIdentity, file_hash};
use retake_wire::Hello;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

/// The hash of the program that a command names. That is mostly the game itself, and may be large,
/// so it is read while the game starts.
pub struct ProgramHash(Option<(PathBuf, JoinHandle<ContentHash>)>);

impl ProgramHash {
    pub fn begin(game: &GameArgs) -> Self {
        let path = game.program().ok().and_then(|path| path.canonicalize().ok());
        Self(path.map(|path| (path.clone(), thread::spawn(move || hash(&path)))))
    }

    /// That of the game's executable, which is another file if the program is a launcher.
    fn of(self, executable: &Path) -> ContentHash {
        match self.0.filter(|(path, _)| path == executable) {
            Some((_, hashing)) => hashing.join().expect("hashing does not panic"),
            None => hash(executable),
        }
    }
}

fn hash(executable: &Path) -> ContentHash {
    file_hash(executable).unwrap_or_default()
}

/// The game that said hello.
pub fn of(hello: &Hello, game: &GameArgs, program: ProgramHash) -> GameIdentity {
    let mut identity = GameIdentity::default();
    identity.name = hello.name.clone();
    identity.version = hello.version.clone();
    identity.build = program.of(Path::new(&*hello.executable));
    identity.command = game.command.iter().map(|it| it.to_string_lossy().into()).collect();
    identity
}

/// A note, if this is not the game that was recorded.
pub fn change(recorded: &GameIdentity, now: &GameIdentity) -> Option<String> {
    if !recorded.name.is_empty() && recorded.name != now.name {
        Some(format!("the take is of {:?}, and this game is {:?}", recorded.name, now.name))
    } else if !recorded.version.is_empty() && recorded.version != now.version {
        let versions = format!("version {:?} to {:?}", recorded.version, now.version);
        Some(format!("the game's build has changed since the take, from {versions}"))
    } else {
        let known = recorded.build != ContentHash::default();
        (known && recorded.build != now.build)
            .then(|| "the game's build has changed since the take".to_owned())
    }
}
