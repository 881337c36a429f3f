//! Randomness from the take's seed, by every way that a game has to ask the system for some.

use crate::hash::xxh64;
use crate::os::{Handle, modules, next};
use crate::world;
use std::ffi::c_int;
use std::fs::File;
use std::io::{Seek, Write};
use std::os::fd::{FromRawFd, IntoRawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How much a game can read from the random device each time it opens it.
const DEVICE_BYTES: usize = 256 << 10;
/// Linux numbers no process this high, so no signal can reach a stranger by it.
const PROCESS_IDS: c_int = 1 << 22;

static DRAWN_BY_GAME: AtomicU64 = AtomicU64::new(0);
static DRAWN_BY_SYSTEM: AtomicU64 = AtomicU64::new(0);

fn draw(count: &AtomicU64) -> u64 {
    xxh64(&count.fetch_add(1, Relaxed).to_le_bytes(), world::settings().seed)
}

/// # Safety
/// `length` bytes at `start` are writable.
pub unsafe fn fill(start: *mut u8, length: usize) -> usize {
    for at in (0..length).step_by(8) {
        let bytes = draw(&DRAWN_BY_GAME).to_le_bytes();
        // SAFETY: this stays within `length`.
        unsafe { start.add(at).copy_from(bytes.as_ptr(), (length - at).min(8)) };
    }
    length
}

/// If the path is a random device, opens a file of seeded bytes in its place.
pub fn open_device(path: &[u8]) -> Option<c_int> {
    if !matches!(path, b"/dev/urandom" | b"/dev/random") {
        return None;
    }
    let descriptor = call!(next, memfd_create(c"random".as_ptr(), 0) -> c_int);
    // SAFETY: the descriptor is new, and nobody else's.
    let mut file = (descriptor >= 0).then(|| unsafe { File::from_raw_fd(descriptor) })?;
    let words = (0..DEVICE_BYTES / 8).flat_map(|_| draw(&DRAWN_BY_GAME).to_le_bytes());
    file.write_all(&words.collect::<Vec<_>>()).and_then(|()| file.rewind()).ok()?;
    Some(file.into_raw_fd())
}

/// Games seed from their process's number. Shells and launchers need their true one.
fn virtual_process_id() -> Option<c_int> {
    static STARTED_WITH_SDL: OnceLock<bool> = OnceLock::new();
    let has_sdl = *STARTED_WITH_SDL.get_or_init(|| modules::any(|it| it.is_named(&["libSDL"])));
    has_sdl.then(|| PROCESS_IDS + (world::settings().seed % PROCESS_IDS as u64) as c_int)
}

interpose! {
    real;

    fn getrandom(buffer: *mut u8, length: usize, flags: u32) -> usize {
        fill(buffer, length)
    }

    fn getentropy | arc4random_buf(buffer: *mut u8, length: usize) -> c_int {
        fill(buffer, length);
        0
    }

    fn arc4random() -> u32 {
        draw(&DRAWN_BY_GAME) as u32
    }

    fn arc4random_uniform(bound: u32) -> u32 {
        (draw(&DRAWN_BY_GAME) % u64::from(bound.max(1))) as u32
    }

    // C++'s `std::random_device`, which asks the processor.
    fn _ZNSt13random_device9_M_getvalEv(device: Handle) -> u32 {
        draw(&DRAWN_BY_GAME) as u32
    }

    fn getpid() -> c_int {
        virtual_process_id().unwrap_or_else(real)
    }

    fn kill(process: c_int, signal: c_int) -> c_int {
        if Some(process) != virtual_process_id() {
            return real();
        }
        call!(next, kill(call!(next, getpid() -> c_int), signal) -> c_int)
    }

    // libc has one generator, and a driver must not draw from the game's.
    fn [ours] rand | random() -> i64 {
        if ours || !world::is_active() { real() } else { (draw(&DRAWN_BY_SYSTEM) >> 33) as i64 }
    }

    fn [ours] srand | srandom(seed: u32) -> () {
        if ours || !world::is_active() {
            real();
        }
    }
}
