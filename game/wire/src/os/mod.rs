//! All that the protocol asks of the operating system: a local socket and shared memory.
#![allow(unsafe_code)]

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::{Listener, Mapping, Stream};
