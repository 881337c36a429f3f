//! Whether a take is of the game that `--update` would record it again with.

use retake_format::{GameIdentity, Header};
use std::path::Path;

/// What shows that a take is of another game than the one that has just run, if anything does.
pub fn difference(header: &Header, now: &GameIdentity) -> Option<String> {
    let recorded = &header.game;
    let is_hooked = header.hook.is_some();
    // A hooked game's name is only that of its file, which may have been renamed.
    let is_renamed = is_hooked && recorded.build == now.build && now.build != Default::default();
    if recorded.name != now.name && !is_renamed {
        return Some(format!("{:?}, not {:?}", recorded.name, now.name));
    }
    // One program runs many games, as Python, LÖVE and Doom do. A file on its command line that
    // has taken another's place is then another game.
    let gone = only_in(recorded, now).next()?;
    let new = only_in(now, recorded).find(|word| names_a_file(word))?;
    is_hooked.then(|| format!("it was run with {gone:?}, not {new:?}"))
}

/// The words of one command that another lacks, in whatever folder, the program's own name aside.
fn only_in<'a>(
    game: &'a GameIdentity,
    other: &'a GameIdentity,
) -> impl Iterator<Item = &'a String> {
    let words = game.command.iter().filter(|word| last_part(word) != &*game.name);
    words.filter(|word| other.command.iter().all(|other| last_part(other) != last_part(word)))
}

fn last_part(word: &str) -> &str {
    word.rsplit('/').find(|part| !part.is_empty()).unwrap_or(word)
}

/// A game may look for a file in folders of its own, so an extension counts too.
fn names_a_file(word: &str) -> bool {
    let path = Path::new(word);
    let extension = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
    path.exists() || extension.starts_with(|first: char| first.is_ascii_alphabetic())
}

#[test]
fn other_options_are_the_same_game_and_other_files_are_not() {
    let game = |command: &str| {
        let mut game = GameIdentity::default();
        game.command = command.split(' ').map(String::from).collect();
        game.name = last_part(&game.command[0]).into();
        game
    };
    for (recorded, now, is_same) in [
        ("./pong speed=1.5", "build/pong speed=2.5", true),
        ("python3 pong.py 1", "python3 new/pong.py 2", true),
        ("python3 pong.py", "python3 pong.py --settings hard.ini", true),
        ("./pong", "./tetris", false),
        ("python3 pong.py", "python3 tetris.py", false),
        ("doom -iwad doom1.wad", "doom -iwad doom2.wad", false),
    ] {
        let mut header = Header::new(Default::default(), 0);
        (header.hook, header.game) = (Some(Default::default()), game(recorded));
        assert_eq!(difference(&header, &game(now)).is_none(), is_same, "{recorded}, {now}");
    }
}
