//! Checks: what a run logs of itself, so that a replay can tell whether it went the same way.

mod desync;
mod digester;
mod verifier;

pub use desync::{Desync, Difference};
pub use digester::Digester;
pub use verifier::Verifier;
