//! The `retake` command.
