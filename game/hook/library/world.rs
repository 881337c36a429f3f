//! Whether the hook acts in this process, and on whose calls.
//!
//! The game lives in a virtual world. SDL, the drivers and the hook itself stay in the real one,
//! because how often they read a clock or draw a number varies from run to run.

use crate::os::{self, Caller, modules};
use retake_wire::{Folder, Settings};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HOST: OnceLock<(Folder, Settings)> = OnceLock::new();
static STARTED: AtomicBool = AtomicBool::new(false);
static ACTIVE: AtomicBool = AtomicBool::new(false);

/// What a thread is to the game.
#[derive(Clone, Copy, PartialEq)]
pub enum Thread {
    /// The one whose waits move the clock.
    Main,
    /// One that the game started.
    Worker,
    /// One that a driver started.
    Foreign,
}

/// For whom a thread is working at the moment.
#[derive(Clone, Copy, PartialEq)]
pub enum Behalf {
    /// Whoever owns the calling code.
    Caller,
    /// The game, even if the calling code is SDL's.
    Game,
    /// A driver or the hook, whoever owns the calling code.
    System,
}

thread_local! {
    pub static THREAD: Cell<Thread> = const { Cell::new(Thread::Foreign) };
    static BEHALF: Cell<Behalf> = const { Cell::new(Behalf::Caller) };
}

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = start;

/// Reads the host's settings, once. With no host, or in a game that has the SDK, every hook only
/// passes its call on.
pub extern "C" fn start() {
    if STARTED.swap(true, Relaxed) || modules::any(modules::Module::has_sdk) {
        return;
    }
    let Some(folder) = Folder::from_environment() else { return };
    let Ok(settings) = folder.settings() else { return };
    HOST.get_or_init(|| (folder, settings));
    THREAD.set(Thread::Main);
    // SAFETY: `retire` only stores a flag, which is safe in the child of a fork.
    unsafe { os::pthread_atfork(None, None, Some(retire)) };
    ACTIVE.store(true, Relaxed);
}

/// Leaves this process in the real world from now on.
pub extern "C" fn retire() {
    ACTIVE.store(false, Relaxed);
}

pub fn is_active() -> bool {
    ACTIVE.load(Relaxed)
}

pub fn folder() -> &'static Folder {
    &HOST.wait().0
}

pub fn settings() -> &'static Settings {
    &HOST.wait().1
}

pub fn is_live() -> bool {
    settings().live
}

pub fn on_main_thread() -> bool {
    THREAD.get() == Thread::Main
}

/// Whether a call of something that drivers do not use, such as OpenGL, is the game's.
pub fn may_be_game() -> bool {
    is_active() && BEHALF.get() != Behalf::System && THREAD.get() != Thread::Foreign
}

/// Whether a call of libc is the game's.
pub fn is_game(caller: Caller) -> bool {
    may_be_game() && (BEHALF.get() == Behalf::Game || !modules::is_system(caller)) && is_active()
}

pub fn on_behalf<T>(of: Behalf, work: impl FnOnce() -> T) -> T {
    let before = BEHALF.replace(of);
    let result = work();
    BEHALF.set(before);
    result
}

/// Runs a driver's work in the real world.
pub fn as_system<T>(work: impl FnOnce() -> T) -> T {
    on_behalf(Behalf::System, work)
}

/// Runs one of the game's callbacks.
pub fn call_back<T>(work: impl FnOnce() -> T) -> T {
    on_behalf(Behalf::Caller, work)
}
