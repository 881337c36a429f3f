//! Keeping a Python game's objects at the same addresses, by which its sets go round.
//!
//! CPython copies the environment and lists folders as it starts, so its strings differ from run to
//! run. The heap sets those aside, away from the objects.

use super::{Caller, core};
use retake_hook_core::heap::TextSites;
use retake_hook_core::thread::{self, call_back};
use std::env;
use std::ffi::{CStr, c_int};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A class is the largest.
const LARGEST_OBJECT: usize = 2000;

static IS_PYTHON: AtomicBool = AtomicBool::new(false);
static TEXT_SITES: TextSites = TextSites::new();

/// One of the interpreter's functions that take nothing and give a number.
fn function(name: &CStr) -> Option<extern "C" fn() -> c_int> {
    // SAFETY: the name is a C string, and callers name only such functions.
    unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())) }
}

/// Readies the environment before `main`, if this process is CPython.
pub fn start() {
    if function(c"Py_IsInitialized").is_none() {
        // SAFETY: this takes no pointer. The game must not find the lookup's error.
        unsafe { libc::dlerror() };
        return;
    }
    IS_PYTHON.store(true, Relaxed);
    // Its own allocator would mix the two kinds. And it asks its copy for the display that `getenv`
    // shows a game anyway.
    let display = (!core().settings.live).then_some(("DISPLAY", ":7355"));
    for (name, value) in display.into_iter().chain([("PYTHONMALLOC", "malloc")]) {
        // SAFETY: the process has no other thread yet.
        env::var_os(name).is_none().then(|| unsafe { env::set_var(name, value) });
    }
}

/// Whether the calling thread's strings are set aside.
pub fn sets_text_aside() -> bool {
    IS_PYTHON.load(Relaxed) && thread::is_main()
}

/// Whether a block is a string, or a table such as may hold strings.
pub fn is_set_aside(caller: Caller, bytes: usize) -> bool {
    sets_text_aside() && (bytes > LARGEST_OBJECT || TEXT_SITES.is_text(caller.address(), bytes))
}

/// Sets aside what a caller allocates, which grows and so is a list or a buffer.
pub fn note_growth(caller: Caller) {
    is_set_aside(caller, 1);
}

/// CPython keeps freed objects for itself, and counts allocations to time its collector. A full
/// collection resets both, which would otherwise tell whether it had to compile the game.
pub fn forget_start() {
    let call = |name| function(name).map_or(0, |function| call_back(|| function()));
    if sets_text_aside() && call(c"Py_IsInitialized") != 0 && call(c"PyGILState_Check") != 0 {
        call(c"PyGC_Collect");
    }
}
