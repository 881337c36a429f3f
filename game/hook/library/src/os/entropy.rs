//! Every way that a game has to ask the system for randomness.

use super::descriptors::{Kind, kind_of, mark};
use super::{Opaque, active, core, identity, modules};
use std::ffi::{c_int, c_long, c_uint};
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd};
use std::sync::OnceLock;

const DEVICES: [&[u8]; 2] = [b"/dev/urandom", b"/dev/random"];
/// How much the file holds that stands for one. Only `read` can [go on](after_read) from there.
const DEVICE_BYTES: usize = 256 << 10;
/// Linux numbers no process this high, so no signal can reach a stranger by it.
const PROCESS_IDS: c_int = 1 << 22;

/// # Safety
/// `length` bytes at `start` are writable.
pub unsafe fn fill(start: *mut u8, length: usize) -> isize {
    for (at, byte) in (0..length).zip(core().entropy.bytes()) {
        // SAFETY: this stays within `length`.
        unsafe { start.add(at).write(byte) };
    }
    length as isize
}

/// Linux gives each process 16 random bytes, from which some runtimes seed themselves.
pub fn seed_loaders_bytes() {
    // SAFETY: they are on the stack, and libc has taken what it needs of them.
    unsafe {
        let start = libc::getauxval(libc::AT_RANDOM) as *mut u8;
        fill(start, if start.is_null() { 0 } else { 16 });
    }
}

/// What a file holds that Linux makes up anew each time, if the path is one.
fn made_up(path: &[u8]) -> Option<Vec<u8>> {
    let (core, uptime) = (core(), core().clock.monotonic().as_secs_f64());
    let uuid = |number: u64| {
        let [a, b] = [number >> 32, number & 0xffff_ffff];
        format!("{a:08x}-0000-4000-8000-0000{b:08x}\n").into()
    };
    Some(match path {
        _ if DEVICES.contains(&path) => core.entropy.bytes().take(DEVICE_BYTES).collect(),
        _ if !core.rules.pinned_world => return None,
        b"/proc/sys/kernel/random/uuid" => uuid(core.entropy.for_game()),
        b"/proc/sys/kernel/random/boot_id" => uuid(core.settings.seed),
        b"/proc/uptime" => format!("{uptime:.2} {uptime:.2}\n").into(),
        b"/proc/loadavg" => b"0.00 0.00 0.00 1/1 1\n".into(),
        b"/proc/sys/kernel/hostname" | b"/etc/hostname" => {
            [identity::HOST.to_bytes(), b"\n"].concat()
        }
        _ => return None,
    })
}

/// If the path is a random device or its like, opens a file of pinned bytes in its place.
pub fn open_device(path: &[u8]) -> Option<c_int> {
    let bytes = made_up(path)?;
    // SAFETY: the name is a C string, and the descriptor is new and nobody else's.
    let mut file = unsafe {
        let descriptor = libc::memfd_create(c"random".as_ptr(), 0);
        (descriptor >= 0).then(|| File::from_raw_fd(descriptor))?
    };
    file.write_all(&bytes).and_then(|()| file.rewind()).ok()?;
    let is_endless = core().rules.pinned_world && DEVICES.contains(&path);
    mark(file.as_raw_fd(), if is_endless { Kind::Random } else { Kind::Other });
    Some(file.into_raw_fd())
}

/// Completes a read that has come to the end of a random device's file, and gives its new count.
///
/// # Safety
/// `room` bytes at `out` are writable.
pub unsafe fn after_read(file: c_int, out: *mut u8, room: usize, count: isize) -> isize {
    // `fclose` leaves the mark on the number, which may be another file's by now.
    let is_still_it = || {
        fs::read_link(format!("/proc/self/fd/{file}"))
            .is_ok_and(|it| it == *"/memfd:random (deleted)")
    };
    match usize::try_from(count) {
        // SAFETY: the caller's promise.
        Ok(read) if read < room && kind_of(file) == Kind::Random && is_still_it() => unsafe {
            count + fill(out.add(read), room - read)
        },
        _ => count,
    }
}

/// Games seed from their process's number. Shells and launchers need their true one.
fn virtual_process_id() -> Option<c_int> {
    static IS_GAME: OnceLock<bool> = OnceLock::new();
    let has_sdl = || modules::any(|it| it.is_named(&["libSDL"]));
    let is_game = *IS_GAME.get_or_init(|| identity::pins_numbers() || has_sdl());
    is_game.then(games_process_id)
}

pub fn games_process_id() -> c_int {
    PROCESS_IDS + (core().settings.seed % PROCESS_IDS as u64) as c_int
}

/// libc has one generator, and a driver must not draw from the game's.
fn for_driver(ours: bool) -> Option<u64> {
    active().filter(|_| !ours).map(|core| core.entropy.for_system() >> 33)
}

interpose! {
    real;

    fn getrandom(buffer: *mut u8, length: usize, flags: c_uint) -> isize {
        // SAFETY: the caller has room for that length.
        unsafe { fill(buffer, length) }
    }

    fn getentropy(buffer: *mut u8, length: usize) -> c_int {
        // SAFETY: the caller has room for that length.
        unsafe { fill(buffer, length) };
        0
    }

    fn arc4random_buf(buffer: *mut u8, length: usize) -> () {
        // SAFETY: the caller has room for that length.
        unsafe { fill(buffer, length) };
    }

    fn arc4random() -> u32 {
        core().entropy.for_game() as u32
    }

    fn arc4random_uniform(bound: u32) -> u32 {
        (core().entropy.for_game() % u64::from(bound.max(1))) as u32
    }

    // C++'s `std::random_device`, which asks the processor.
    fn _ZNSt13random_device9_M_getvalEv(device: Opaque) -> c_uint {
        core().entropy.for_game() as c_uint
    }

    fn getpid() -> libc::pid_t {
        virtual_process_id().unwrap_or_else(real)
    }

    fn getppid() -> libc::pid_t {
        if identity::pins_numbers() { 2 * PROCESS_IDS } else { real() }
    }

    fn kill(process: libc::pid_t, signal: c_int) -> c_int {
        if Some(process) != virtual_process_id() {
            return real();
        }
        c::kill(c::getpid(), signal)
    }

    fn [ours] rand() -> c_int {
        for_driver(ours).map_or_else(real, |number| number as c_int)
    }

    fn [ours] random() -> c_long {
        for_driver(ours).map_or_else(real, |number| number as c_long)
    }

    fn [ours] srand | srandom(seed: c_uint) -> () {
        if ours || active().is_none() {
            real();
        }
    }
}

mod c {
    functions! {
        crate::os::next;
        safe fn getpid() -> libc::pid_t;
        safe fn kill(process: libc::pid_t, signal: std::ffi::c_int) -> std::ffi::c_int;
    }
}
