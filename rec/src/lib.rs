//! `rec`: plays a game once, and keeps the run as a take.
//!
//! This crate is internal to Retake. Its interface may change in any release. A game that records
//! itself uses `retake-sdk`.

#[doc(hidden)]
pub mod cli;
mod continuing;
mod countdown;
mod summary;
