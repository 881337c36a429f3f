//! Internal to Retake: runs a game under a take.

pub mod tweaks;
