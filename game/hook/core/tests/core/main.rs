//! The core, driven as a back end would drive it, with a fake host, window and system.

mod fake;
mod frames;
mod sound;
mod time;
