//! Linux and glibc on x86-64: how the hook takes over a symbol, and its stand-ins for libc.

#[macro_use]
mod functions;
mod c_types;
mod children;
pub mod modules;
pub mod probe;
mod process;

mod clocks;
pub mod descriptors;
mod entropy;
mod file_waits;
mod files;
pub mod gamepads;
mod heap;
mod kernel_timers;
mod listings;
pub mod network;
mod paths;
pub mod shared_clock;
pub mod sound_servers;
mod status;
mod system_calls;
mod threads;

pub use c_types::{Opaque, Out, Text, fail, items, keeping_errno};
pub use functions::{Address, StandIn, Symbol, find_stand_in, next, once};
pub use modules::Caller;
pub use process::{
    active, core, die, folder, game_or_its_fork, has_private_devices, is_game, is_games_thread,
    may_be_game, start,
};
