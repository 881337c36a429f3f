//! The real binaries, end to end.

mod support;

mod cutscene;
mod debugging;
mod dependencies;
mod docs;
mod fuzzed;
mod help;
mod hook;
mod mix;
mod racer;
mod reporting;
mod scale;
mod sdk;
mod sdl2_compat;
mod takes;
mod tweaks;
mod video;
mod view;
mod web;
