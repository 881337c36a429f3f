//! Linux and glibc on x86-64: how the hook takes over a symbol, and its stand-ins for libc.

#[macro_use]
mod functions;
mod c_types;
pub mod modules;
mod probe;
mod process;

mod clocks;
mod entropy;
mod files;
mod heap;
mod network;
mod threads;

pub use c_types::{Opaque, Out, Text, fail, items};
pub use functions::{Address, StandIn, Symbol, next, once};
pub use modules::Caller;
pub use process::{active, core, is_game, may_be_game, start};
