//! The library that is loaded into an unmodified SDL game, and stands between it and everything
//! that would differ from one run to the next.
//!
//! It gets in twice. The loader binds the game's calls of libc, OpenGL, OpenAL and SDL_mixer to the
//! functions that [`interpose!`] exports, and SDL hands over its jump table to be patched
//! ([`sdl`]). There is no thread of ours: when the game's main thread waits, [`time`] moves the
//! virtual clock, and [`session`] ends one frame and begins the next as the clock passes them.
//!
//! No lock here is ever held while the game's code runs, because that code calls back in.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]
#![allow(unsafe_code, non_snake_case, clippy::too_many_arguments)]

#[macro_use]
mod os;
#[macro_use]
mod sdl;

mod entropy;
mod files;
mod gl;
mod hash;
mod input;
mod memory;
mod network;
mod picture;
mod session;
mod sound;
mod threads;
mod time;
mod trace;
mod world;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// State that any of the game's threads may reach.
struct Shared<T>(Mutex<T>);

// SAFETY: the state holds C pointers that belong to the process rather than to a thread, and the
// mutex gives it to one thread at a time.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    const fn new(state: T) -> Self {
        Self(Mutex::new(state))
    }

    fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
