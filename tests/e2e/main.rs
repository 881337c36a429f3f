//! The real binaries, end to end.

mod support;

mod help;
mod mix;
mod video;
