//! Replays a take into raw frames.
