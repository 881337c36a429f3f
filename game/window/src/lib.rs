//! Internal to Retake: a window and a speaker for its own games.
