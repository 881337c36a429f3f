//! The games in `tests/fixtures` that are written in C.

use super::{Scratch, source};
use std::os::unix::fs::symlink;
use std::sync::Mutex;

impl Scratch {
    /// A folder with the SDL2 game as `./sdl-game`. Its `game.h` lists what it can do.
    pub fn with_sdl_game() -> Self {
        Self::with_game("sdl-game")
    }

    /// A folder with one of the games, which is compiled if it is out of date.
    pub fn with_game(name: &str) -> Self {
        static COMPILING: Mutex<()> = Mutex::new(());
        let scratch = Self::new();
        let _turn = COMPILING.lock();
        scratch.sh(&format!(r#"make -C "$RETAKE_SOURCE/tests/fixtures" {name}"#)).ok();
        symlink(source("target/fixtures").join(name), scratch.path(name)).unwrap();
        scratch
    }
}
