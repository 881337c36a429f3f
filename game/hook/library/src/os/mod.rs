//! Linux and glibc on x86-64: how the hook takes over a symbol, and its stand-ins for libc.

#[macro_use]
mod functions;
mod c_types;
mod children;
pub mod modules;
pub mod probe;
mod process;
#[macro_use]
mod paths;

pub mod bus;
mod c11_threads;
mod changes;
mod clocks;
mod cpu_clocks;
mod debugger;
pub mod descriptors;
mod entropy;
mod environment;
mod file_times;
mod file_waits;
mod files;
pub mod gamepads;
mod heap;
pub mod identity;
mod kernel_timers;
mod listings;
mod mappings;
pub mod network;
mod own_values;
mod private_files;
mod python;
pub mod qt;
pub mod restarts;
pub mod shared_clock;
mod signal_timers;
mod signals;
pub mod sound_servers;
pub mod stack;
mod status;
mod system_calls;
mod temporary;
mod threads;
mod timed_locks;
mod usage;
mod walks;

pub use c_types::{Opaque, Out, Text, fail, items, keeping_errno};
pub use functions::{Address, StandIn, Symbol, find_stand_in, next, once};
pub use modules::Caller;
pub use process::{
    active, as_game, cannot_write, core, die, folder, game_or_its_fork, has_private_devices,
    is_game, is_game_process, is_games_thread, may_be_game, start,
};
