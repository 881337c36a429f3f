//! The library that is loaded into an unmodified game, and stands between it and everything that
//! would differ from one run to the next. These are the back ends: they turn the game's calls into
//! calls of `retake-hook-core`, which makes the decisions.
//!
//! It gets in twice. The loader binds the game's calls of libc, OpenGL, OpenAL and SDL_mixer to the
//! functions that are exported here, and SDL hands over its jump table to be patched.
//!
//! Each module uses only those that are declared above it.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]
#![allow(unsafe_code, non_snake_case, clippy::too_many_arguments)]

#[macro_use]
mod os;

#[macro_use]
mod sdl;

mod window;

mod audio;
mod gfx;

mod desktop;
mod gpu_trial;
mod lookup;
mod sdl_entry;

mod start;
