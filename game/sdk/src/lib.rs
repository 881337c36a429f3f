//! What a game links to be recorded and replayed by Retake.
