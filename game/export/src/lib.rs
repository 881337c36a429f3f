//! Exports a take as a video from inside a game.
