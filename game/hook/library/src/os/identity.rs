//! The user and the machine, which are the same for a game wherever it runs.

use super::{Opaque, Out, Text, core, fail, is_game_process};
use libc::{cpu_set_t, passwd, pid_t, uid_t};
use std::ffi::{CStr, c_char, c_int, c_long};
use std::sync::OnceLock;

pub const USER: &CStr = c"player";
/// A name that a game can look up on any machine.
pub const HOST: &CStr = c"localhost";
const USER_ID: uid_t = 1000;
/// A game that keeps one processor for itself still has a worker.
pub const PROCESSORS: c_int = 2;

mod c {
    functions! {
        crate::os::next;
        safe fn getuid() -> libc::uid_t;
    }
}

/// Whether the names of the user and the machine are pinned.
fn pins_names() -> bool {
    core().rules.pinned_world
}

/// Whether the ids of the user and the process, the count of processors and files' times are pinned.
/// That is only for the game itself, since a launcher may act on them.
pub fn pins_numbers() -> bool {
    pins_names() && is_game_process()
}

/// What the game is told for a user's number.
pub fn shown_user(user: uid_t) -> uid_t {
    if user == c::getuid() && pins_numbers() { USER_ID } else { user }
}

fn home() -> *mut c_char {
    // SAFETY: the name is a C string.
    unsafe { libc::getenv(c"HOME".as_ptr()) }
}

fn is_player(user: uid_t) -> bool {
    pins_names() && [c::getuid(), shown_user(c::getuid())].contains(&user)
}

fn player() -> passwd {
    let text = |text: &CStr| text.as_ptr().cast_mut();
    passwd {
        pw_name: text(USER),
        pw_passwd: text(c"x"),
        pw_uid: shown_user(c::getuid()),
        // SAFETY: this takes no pointer.
        pw_gid: unsafe { libc::getgid() },
        pw_gecos: text(c"Player"),
        pw_dir: if home().is_null() { text(c"/") } else { home() },
        pw_shell: text(c"/bin/sh"),
    }
}

/// As in libc, each call overwrites the answer of the last.
fn lasting_player() -> *mut passwd {
    static PLACE: OnceLock<usize> = OnceLock::new();
    let place = *PLACE.get_or_init(|| Box::into_raw(Box::new(player())).expose_provenance());
    let place = std::ptr::with_exposed_provenance_mut::<passwd>(place);
    // SAFETY: the box is never freed.
    unsafe { place.write(player()) };
    place
}

/// Some games look for the home in the list of users, and not in `HOME`.
///
/// # Safety
/// The account is libc's answer, which is null or may be changed.
unsafe fn rehome(account: *mut passwd) -> *mut passwd {
    // SAFETY: the caller's promise.
    if let Some(account) = unsafe { account.as_mut() }
        && account.pw_uid == c::getuid()
        && !home().is_null()
    {
        account.pw_dir = home();
    }
    account
}

/// # Safety
/// `account` has room for one, and `real` sets `found` as `getpwuid_r` does.
unsafe fn look_up(
    is_player: bool,
    account: *mut passwd,
    found: Out<*mut passwd>,
    real: impl FnOnce() -> c_int,
) -> c_int {
    if is_player {
        // SAFETY: the caller has room for an account.
        unsafe { account.write(player()) };
        found.set(account);
        return 0;
    }
    let error = real();
    // SAFETY: libc has set it, to the account or to null.
    unsafe { found.get().map(|account| rehome(account)) };
    error
}

/// # Safety
/// `out` has that much room.
unsafe fn copy_name(name: &CStr, out: *mut c_char, room: usize) -> bool {
    let length = name.count_bytes() + 1;
    // SAFETY: the caller's promise.
    (length <= room).then(|| unsafe { out.copy_from(name.as_ptr(), length) }).is_some()
}

/// # Safety
/// `set` has that many bytes.
unsafe fn give_processors(set: *mut cpu_set_t, bytes: usize) -> c_int {
    // SAFETY: the caller's promise.
    unsafe {
        set.cast::<u8>().write_bytes(0, bytes);
        set.cast::<u8>().write_bytes((1 << PROCESSORS) - 1, bytes.min(1));
    }
    0
}

interpose! {
    real;

    fn getpwuid(user: uid_t) -> *mut passwd {
        // SAFETY: this is libc's answer.
        if is_player(user) { lasting_player() } else { unsafe { rehome(real()) } }
    }

    fn getpwnam(name: Text) -> *mut passwd {
        let is_player = pins_names() && name.get() == Some(USER);
        // SAFETY: this is libc's answer.
        if is_player { lasting_player() } else { unsafe { rehome(real()) } }
    }

    fn getpwuid_r(user: uid_t, account: *mut passwd, room: Opaque, size: usize, found: Out<*mut passwd>) -> c_int {
        // SAFETY: these are the call's own arguments.
        unsafe { look_up(is_player(user), account, found, real) }
    }

    fn getpwnam_r(name: Text, account: *mut passwd, room: Opaque, size: usize, found: Out<*mut passwd>) -> c_int {
        // SAFETY: these are the call's own arguments.
        unsafe { look_up(pins_names() && name.get() == Some(USER), account, found, real) }
    }

    fn getlogin() -> Text<'static> {
        if pins_names() { USER.into() } else { real() }
    }

    fn getlogin_r | __getlogin_r_chk(out: *mut c_char, room: usize, whole_room: usize) -> c_int {
        if !pins_names() {
            return real();
        }
        // SAFETY: these are the call's own arguments.
        if unsafe { copy_name(USER, out, room) } { 0 } else { libc::ERANGE }
    }

    fn getuid | geteuid() -> uid_t {
        shown_user(real())
    }

    fn getresuid(user: Out<uid_t>, effective: Out<uid_t>, saved: Out<uid_t>) -> c_int {
        if !pins_numbers() {
            return real();
        }
        [user, effective, saved].iter().for_each(|place| place.set(USER_ID));
        0
    }

    // A game that gives up its privileges names the user that it was told it is.
    fn setuid | seteuid | setreuid | setresuid(user: uid_t, effective: uid_t, saved: uid_t) -> c_int {
        if pins_numbers() { 0 } else { real() }
    }

    fn gethostname | __gethostname_chk(out: *mut c_char, room: usize, whole_room: usize) -> c_int {
        if !pins_names() {
            return real();
        }
        // SAFETY: these are the call's own arguments.
        if unsafe { copy_name(HOST, out, room) } { 0 } else { fail(libc::ENAMETOOLONG) }
    }

    fn gethostid() -> c_long {
        if pins_names() { 0x007f_0100 } else { real() }
    }

    fn uname(out: *mut libc::utsname) -> c_int {
        let result = real();
        if result == 0 && pins_names() {
            // SAFETY: the call has filled it in.
            unsafe {
                (*out).nodename.fill(0);
                copy_name(HOST, (*out).nodename.as_mut_ptr(), (*out).nodename.len());
            }
        }
        result
    }

    fn sysconf(name: c_int) -> c_long {
        let counts = [libc::_SC_NPROCESSORS_CONF, libc::_SC_NPROCESSORS_ONLN].contains(&name);
        if counts && pins_numbers() { PROCESSORS.into() } else { real() }
    }

    fn get_nprocs | get_nprocs_conf() -> c_int {
        if pins_numbers() { PROCESSORS } else { real() }
    }

    fn sched_getcpu() -> c_int {
        if pins_numbers() { 0 } else { real() }
    }

    fn sched_getaffinity(process: pid_t, bytes: usize, set: *mut cpu_set_t) -> c_int {
        // SAFETY: these are the call's own arguments.
        if pins_numbers() { unsafe { give_processors(set, bytes) } } else { real() }
    }

    fn pthread_getaffinity_np(thread: Opaque, bytes: usize, set: *mut cpu_set_t) -> c_int {
        // SAFETY: these are the call's own arguments.
        if pins_numbers() { unsafe { give_processors(set, bytes) } } else { real() }
    }

    // The processors that the game knows of need not be there.
    fn sched_setaffinity | pthread_setaffinity_np(whose: Opaque, bytes: usize, set: Opaque) -> c_int {
        if pins_numbers() { 0 } else { real() }
    }
}
