//! The library that is loaded into an unmodified SDL game.
