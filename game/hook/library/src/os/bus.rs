//! A private session bus, for a game that will not start without one. Every other game finds none,
//! and so needs no D-Bus to replay.

use super::probe::Probe;
use super::{core, folder, modules};
use retake_wire::Folder;
use std::ffi::CStr;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::{env, fs, process};

/// What every game is told. Nothing can listen there.
pub const ADDRESS: &CStr = c"unix:path=/dev/null/bus";
pub const PATH: &[u8] = b"/dev/null/bus";

/// KDE's, which ends a program that cannot register its name.
const LIBRARIES: [&str; 2] = ["libKF5DBusAddons", "libKF6DBusAddons"];

/// Makes this process the bus. The host has started it with the listener as its input, and D-Bus
/// takes a listener in the way that systemd hands one over.
pub fn become_server(folder: &Folder) {
    const FIRST_LISTENER: i32 = 3;
    let id = process::id().to_string();
    fs::write(folder.0.join("bus-process"), &id).ok();
    // SAFETY: the process has no other thread yet, and owns no file of that number.
    unsafe {
        libc::dup2(libc::STDIN_FILENO, FIRST_LISTENER);
        env::set_var("LISTEN_PID", id);
        env::set_var("LISTEN_FDS", "1");
    }
}

/// Has the host start the bus if the game needs it, and says whether it is there.
pub fn offer() -> bool {
    static IS_RUNNING: OnceLock<bool> = OnceLock::new();
    modules::any(|it| it.is_named(&LIBRARIES)) && *IS_RUNNING.get_or_init(|| start().is_ok())
}

/// Its answers take no virtual time, as it is waited for like one of the game's threads.
fn start() -> io::Result<()> {
    let mut stream = UnixStream::connect(folder().bus_socket())?;
    stream.write_all(b"\0AUTH\r\n")?;
    stream.read_exact(&mut [0])?;
    let id = fs::read_to_string(folder().0.join("bus-process"))?.parse().ok();
    let probe = id.and_then(Probe::of_process).ok_or(io::ErrorKind::NotFound)?;
    core().workers.add_server(Box::new(probe));
    Ok(())
}
