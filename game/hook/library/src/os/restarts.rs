//! A game that starts itself again, or that a launcher leaves behind as it quits.

use super::probe::Probe;
use super::{core, folder};
use retake_hook_core::backend::ThreadProbe;
use retake_wire::{Hello, Link};
use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, io, thread};

/// Tells a program that the game started it, and at how many nanoseconds on the virtual clock. It is
/// zero for any other.
const VARIABLE: &str = "RETAKE_CLOCK";
const DIGITS: usize = 20;
/// How long the process that has been the game may take to leave.
const LONGEST_HANDOVER: Duration = Duration::from_secs(10);
/// How long a launcher may work between its fork and its exit.
const LONGEST_FAREWELL: Duration = Duration::from_secs(2);

/// The variable as it lies in the environment. It changes in place, so every way to start a program
/// passes it on.
static ENTRY: [AtomicU8; VARIABLE.len() + DIGITS + 2] =
    [const { AtomicU8::new(0) }; VARIABLE.len() + DIGITS + 2];

mod c {
    functions! {
        crate::os::next;
        safe fn getpid() -> libc::pid_t;
    }
}

/// When the game started this process, if it did.
pub fn birth() -> Option<Duration> {
    static BIRTH: OnceLock<Option<Duration>> = OnceLock::new();
    *BIRTH.get_or_init(|| {
        env::var(VARIABLE).ok()?.parse().ok().filter(|&it| it > 0).map(Duration::from_nanos)
    })
}

/// Whether this process comes from one in which the hook follows restarts.
pub fn is_in_environment() -> bool {
    env::var_os(VARIABLE).is_some()
}

/// Puts the variable in the environment, before `main`.
pub fn start() {
    write(birth().unwrap_or_default());
    // SAFETY: the entry is a C string that lasts, and the process has no other thread yet.
    unsafe { libc::putenv(ENTRY.as_ptr().cast_mut().cast()) };
}

/// Has the programs that start from now on know that they are the game's, and what time it is.
pub fn pass_on_clock() {
    write((birth().unwrap_or_default() + core().clock.now()).max(Duration::from_nanos(1)));
}

fn write(time: Duration) {
    // This runs in every frame, so it does not allocate.
    let (name, digits) = ENTRY.split_at(VARIABLE.len() + 1);
    let text = VARIABLE.bytes().chain([b'=']);
    name.iter().zip(text).for_each(|(place, byte)| place.store(byte, Relaxed));
    digits[..DIGITS].iter().rfold(time.as_nanos() as u64, |rest, place| {
        place.store(b'0' + (rest % 10) as u8, Relaxed);
        rest / 10
    });
}

/// Asks until there is an answer, or the time is up.
fn keep_asking<T>(limit: Duration, mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let answer = ask();
        if answer.is_some() || start.elapsed() > limit {
            return answer;
        }
        thread::sleep(Duration::from_micros(100) + start.elapsed() / 16);
    }
}

/// Joins the host as the game, or else in its place once it has left.
pub fn connect(hello: Hello) -> io::Result<Link> {
    Link::connect(folder(), hello.clone()).or_else(|error| {
        if super::debugger::is_present() {
            super::die("a replay runs only once, so the debugger cannot restart the game. Quit the debugger, \
                 and run your `play` command again");
        }
        let succeed = || Link::succeed(folder(), hello.clone()).ok();
        let link = core().rules.restarts.then(|| keep_asking(LONGEST_HANDOVER, succeed));
        link.flatten().ok_or(error)
    })
}

/// Waits until a game that started this process has left the X server, which has one manager.
pub fn wait_for_turn() {
    static WAITED: OnceLock<Option<()>> = OnceLock::new();
    let has_left = || folder().successor_socket().exists().then_some(());
    let must_wait = birth().is_some() && !super::process::is_connected();
    WAITED.get_or_init(|| must_wait.then(|| keep_asking(LONGEST_HANDOVER, has_left)).flatten());
}

/// In the child of a fork, whether the parent quits before it next waits for anything.
pub fn parent_quits(parent: u32) -> bool {
    let Some(parent) = Probe::of_process(parent as libc::pid_t) else { return true };
    let quits = || parent.is_blocked().map_or(Some(true), |asleep| asleep.then_some(false));
    keep_asking(LONGEST_FAREWELL, quits) == Some(true)
}

/// The host follows the game, and ends it, by its group of processes.
fn stays_in_group() -> bool {
    super::game_or_its_fork().is_some_and(|core| core.rules.restarts)
}

stand_ins! {
    #[unsafe(no_mangle)] real = super::next;

    fn setsid() -> libc::pid_t {
        if stays_in_group() { c::getpid() } else { real() }
    }

    fn daemon(keeps_folder: c_int, keeps_streams: c_int) -> c_int {
        if !stays_in_group() {
            return real();
        }
        // SAFETY: this is what the call does, but for leaving the group and its streams.
        unsafe {
            match libc::fork() {
                0 if keeps_folder == 0 => libc::chdir(c"/".as_ptr()),
                1.. => libc::_exit(0),
                result => result,
            }
        }
    }
}
