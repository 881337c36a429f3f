//! Internal to Retake: the library loaded into an unmodified SDL game.
