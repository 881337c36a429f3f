//! What the hook does as it is loaded, which depends on what the host started this process for.

use crate::window::x11;
use crate::{desktop, gpu_trial, os};
use retake_wire::{FOLDER_VARIABLE, Folder, ROLE_VARIABLE, Role};
use std::env;

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = start;

extern "C" fn start() {
    let Some((role, folder)) = Role::from_environment().zip(Folder::from_environment()) else {
        return os::start();
    };
    for name in ["LD_PRELOAD", ROLE_VARIABLE, FOLDER_VARIABLE] {
        // SAFETY: the process has no other thread yet.
        unsafe { env::remove_var(name) };
    }
    match role {
        Role::XServer => x11::socket::become_server(&folder),
        Role::Bus => os::bus::become_server(&folder),
        Role::Desktop => desktop::run(&folder),
        Role::GpuTrial => gpu_trial::run(&folder),
    }
}
