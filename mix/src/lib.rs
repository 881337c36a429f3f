//! Renders the sound events of a take or a cue sheet, offline.
