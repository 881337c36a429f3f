//! Internal to Retake: the demo game.
