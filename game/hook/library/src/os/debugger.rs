//! Staying out of a debugger's way.

use super::private_files::quietly;
use libc::{STDIN_FILENO, pollfd};
use retake_hook_core::thread;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{env, fs};

static POLLS_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Whether this process is a debugger. It passes the hook on to the game, and stays in the real world.
pub fn is_this_process() -> bool {
    let program = env::current_exe().unwrap_or_default();
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    ["gdb", "gdbserver", "cgdb", "lldb"].contains(&name.split('-').next().unwrap_or_default())
}

/// Whether the game runs under one.
pub fn is_present() -> bool {
    static IS_PRESENT: OnceLock<bool> = OnceLock::new();
    *IS_PRESENT.get_or_init(|| quietly(|| super::folder().debugger_sign().exists()))
}

/// Whether a wait is for what the user types to a debugger inside the game, such as Python's.
pub fn is_prompt(files: &[pollfd]) -> bool {
    matches!(files, [only] if only.fd == STDIN_FILENO) && thread::is_main() && is_present()
}

/// Runs such a wait, in which no virtual time may pass.
pub fn prompt<T>(wait: impl FnOnce() -> T) -> T {
    POLLS_TERMINAL.store(true, SeqCst);
    let result = wait();
    POLLS_TERMINAL.store(false, SeqCst);
    result
}

/// Whether the main thread is in one, or is reading the terminal.
pub fn is_at_prompt() -> bool {
    // The number of `read`, and its first argument.
    let reads = || fs::read("/proc/self/syscall").is_ok_and(|call| call.starts_with(b"0 0x0 "));
    is_present() && (POLLS_TERMINAL.load(SeqCst) || reads())
}
