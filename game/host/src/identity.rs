//! Telling one game, and one build of it, from another.

use crate::GameArgs;
use retake_format::{ContentHash, GameIdentity, file_hash};
use retake_wire::Hello;

/// The game that said hello.
pub fn of(hello: &Hello, game: &GameArgs) -> GameIdentity {
    let mut identity = GameIdentity::default();
    identity.name = hello.name.clone();
    identity.version = hello.version.clone();
    identity.build = file_hash(&*hello.executable).unwrap_or_default();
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
