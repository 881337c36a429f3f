//! Leading the game's connections to the private server, and giving that server its socket.

use crate::os::descriptors::{Kind, mark};
use crate::os::modules::Owner;
use crate::os::shared_clock::{self, SharedClock};
use crate::os::{self, fail, items, network};
use crate::window::route;
use libc::{AF_UNIX, ECONNREFUSED, sa_family_t, sockaddr_un, socklen_t};
use memchr::memmem;
use retake_hook_core::thread::as_system;
use retake_wire::Folder;
use std::ffi::{c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

mod c {
    functions! {
        crate::os::next;
        unsafe fn connect(socket: std::ffi::c_int, address: &libc::sockaddr_un, length: libc::socklen_t) -> std::ffi::c_int;
    }
}

/// In a process that is no game, the socket that every connection to X leads to.
pub static ONLY_SERVER: OnceLock<PathBuf> = OnceLock::new();

/// Makes this process the private server. The host has started it with the listener as its input.
pub fn become_server(folder: &Folder) {
    match SharedClock::open(folder) {
        Ok(clock) => clock.follow(),
        Err(error) => os::cannot_write("Xvfb's clock", error),
    }
}

/// The path of a Unix socket, which for an abstract one begins with a zero.
///
/// # Safety
/// The address is null, or has that length.
unsafe fn path_of<'a>(address: *const sa_family_t, length: socklen_t) -> &'a [u8] {
    // SAFETY: the caller's promise.
    let bytes = unsafe { items(address.cast::<u8>(), length) };
    bytes.strip_prefix(&(AF_UNIX as sa_family_t).to_ne_bytes()).unwrap_or_default()
}

fn connect_to_server(socket: c_int) -> c_int {
    if os::active().is_some() {
        as_system(os::restarts::wait_for_turn);
        if as_system(super::attach).is_err() {
            return fail(ECONNREFUSED);
        }
        // Python loads Qt long after the hook has started.
        os::core().rules.pinned_world.then(|| as_system(os::qt::forgo_rdrand));
        mark(socket, Kind::Display);
        route::note_connection();
    }
    connect_to(&os::folder().x_socket(), socket)
}

fn connect_to(path: &Path, socket: c_int) -> c_int {
    let mut address = sockaddr_un { sun_family: AF_UNIX as sa_family_t, sun_path: [0; 108] };
    let letters = address.sun_path.iter_mut().zip(path.as_os_str().as_bytes());
    letters.for_each(|(letter, &byte)| *letter = byte as c_char);
    // SAFETY: that is the address's own length.
    unsafe { c::connect(socket, &address, size_of_val(&address) as socklen_t) }
}

with_caller! {
    real, caller;

    fn connect(socket: c_int, address: *const sa_family_t, length: socklen_t) -> c_int {
        // SAFETY: these are the call's own arguments.
        let (path, family) = unsafe { (path_of(address, length), address.as_ref()) };
        network::note(caller, family);
        let leads_to = |name: &[u8]| memmem::find(path, name).is_some();
        if leads_to(b"/.X11-unix/X") && route::is_private() {
            return connect_to_server(socket);
        }
        if let Some(path) = ONLY_SERVER.get().filter(|_| leads_to(b"/.X11-unix/X")) {
            return connect_to(path, socket);
        }
        if leads_to(os::bus::PATH) && route::is_private() && as_system(os::bus::offer) {
            return connect_to(&os::folder().bus_socket(), socket);
        }
        if leads_to(b"/wayland-") && route::is_private() {
            return fail(ECONNREFUSED);
        }
        if caller.owner() == Owner::Client {
            mark(socket, Kind::Desktop);
        }
        real()
    }

    fn bind(socket: c_int, address: *const sa_family_t, length: socklen_t) -> c_int {
        if shared_clock::followed().is_some() {
            // SAFETY: this takes no pointer.
            return unsafe { libc::dup2(libc::STDIN_FILENO, socket) }.min(0);
        }
        // SAFETY: the address is null, or begins with its family.
        network::note(caller, unsafe { address.as_ref() });
        real()
    }
}
