//! Property tests for games that use the Retake SDK.
