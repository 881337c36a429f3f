//! System calls that do not go by their own function of libc: those of `syscall`, and those that a
//! game makes inline, as Rust's `rustix` does. Linux turns the inline ones into a signal.

use super::c_types::duration;
use super::descriptors::{Kind, kind_of, mark};
use super::modules::{self, Module, Owner};
use super::signals::{Mask, with_mask};
use super::{Caller, Opaque, Out, active, core, entropy, file_waits, kernel_timers, threads};
use super::{files, gamepads};
use libc::{REG_R8, REG_R9, REG_R10, REG_RAX, REG_RDI, REG_RDX, REG_RIP, REG_RSI, SIGSYS};
use libc::{sigset_t, timespec};
use std::ffi::{c_int, c_long, c_void};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::{io, ptr};

const PR_SET_SYSCALL_USER_DISPATCH: c_int = 59;

/// The code whose system calls go straight to Linux.
static EXEMPT: OnceLock<Range<usize>> = OnceLock::new();

mod c {
    use super::{c_int, c_long, sigset_t};
    use crate::os::Opaque;

    functions! {
        crate::os::next;
        unsafe fn syscall(
            number: c_long, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize,
        ) -> c_long;
        unsafe fn pthread_sigmask(how: c_int, set: Option<&sigset_t>, old: Opaque) -> c_int;
    }
}

/// Makes one of the game's system calls, and fails as libc does.
///
/// # Safety
/// The arguments are valid for that call.
unsafe fn dispatch(number: c_long, arguments: [usize; 6]) -> c_long {
    let [a, b, c, d, e, f] = arguments;
    let file = a as c_int;
    // SAFETY: the caller's promise. Each arm reads the arguments as its call does.
    unsafe {
        let real = || c::syscall(number, a, b, c, d, e, f);
        let real_int = || real() as c_int;
        let time = |address| (address as *const timespec).as_ref();
        let mask = |address| (address as *const Mask).as_ref();
        let opaque = std::mem::transmute::<usize, Opaque>;
        let after = |result, then: &dyn Fn()| {
            then();
            result
        };
        match number {
            libc::SYS_getrandom => entropy::fill(a as *mut u8, b) as c_long,
            libc::SYS_futex => {
                let operation = b as c_int & libc::FUTEX_CMD_MASK;
                let waits = matches!(operation, libc::FUTEX_WAIT | libc::FUTEX_WAIT_BITSET);
                let limit = if waits { time(d) } else { None };
                threads::futex(
                    AtomicU32::from_ptr(a as *mut u32),
                    b as c_int,
                    c as u32,
                    limit,
                    real,
                )
            }
            _ if !core().rules.every_wait => real(),
            libc::SYS_poll => {
                let limit = file_waits::millis(c as c_int);
                file_waits::poll_files(a as *mut _, b as _, limit, real_int).into()
            }
            libc::SYS_ppoll => {
                let limit = time(c).map(duration);
                let wait = || file_waits::poll_files(a as *mut _, b as _, limit, real_int);
                with_mask(mask(d), wait).into()
            }
            libc::SYS_pselect6 => {
                let (sets, limit) = ([b, c, d].map(|set| set as *mut _), time(e).map(duration));
                let wait = || file_waits::select_files(file, sets, limit, real_int);
                // With no register left, the mask's address is the first of a pair.
                let mask = (f as *const usize).as_ref().and_then(|&address| mask(address));
                with_mask(mask, wait).into()
            }
            libc::SYS_epoll_wait | libc::SYS_epoll_pwait | libc::SYS_epoll_pwait2 => {
                let limit = match number {
                    libc::SYS_epoll_pwait2 => time(d).map(duration),
                    _ => file_waits::millis(d as c_int),
                };
                let wait = || file_waits::poll_epoll(file, opaque(b), c as c_int, limit, real_int);
                with_mask(mask(if number == libc::SYS_epoll_wait { 0 } else { e }), wait).into()
            }
            libc::SYS_timerfd_create => kernel_timers::create(b as c_int).into(),
            libc::SYS_timerfd_settime if kind_of(file) == Kind::Timer && c != 0 => {
                let old = (d as *mut libc::itimerspec).as_mut().map_or(Out::NULL, Out::from);
                kernel_timers::set(file, b as c_int, &*(c as *const _), old).into()
            }
            libc::SYS_timerfd_gettime if kind_of(file) == Kind::Timer && b != 0 => {
                (b as *mut libc::itimerspec).write(kernel_timers::get(file));
                0
            }
            libc::SYS_eventfd2 => {
                let file = real();
                after(file, &|| mark(file as c_int, Kind::Wakeup))
            }
            libc::SYS_read => {
                file_waits::before_read(file);
                let count = entropy::after_read(file, b as *mut u8, c, real() as isize);
                gamepads::after_read(file, count) as c_long
            }
            libc::SYS_ioctl => {
                gamepads::requests::answer(file, b as _, c as _).map_or_else(real, c_long::from)
            }
            _ if files::takes_path(number) => files::call_with_path(number, arguments),
            libc::SYS_write | libc::SYS_writev | libc::SYS_sendmsg | libc::SYS_sendto => {
                after(real(), &|| file_waits::after_write(file))
            }
            libc::SYS_close => {
                file_waits::before_close(file);
                real()
            }
            libc::SYS_nanosleep if a != 0 => {
                after(0, &|| core().sleep(duration(&*(a as *const _))))
            }
            libc::SYS_clock_nanosleep if c != 0 => {
                after(0, &|| super::clocks::sleep_on_clock(b as c_int, &*(c as *const _)))
            }
            libc::SYS_clock_gettime if b != 0 => {
                (b as *mut timespec).write(super::clocks::read(file));
                0
            }
            libc::SYS_sched_yield => after(real(), &|| core().idle()),
            _ => real(),
        }
    }
}

extern "C" fn on_inline_call(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    /// These act on the thread's own stack or signals, which here are the handler's.
    const BEYOND_A_HANDLER: [c_long; 7] = [
        libc::SYS_clone,
        libc::SYS_clone3,
        libc::SYS_fork,
        libc::SYS_vfork,
        libc::SYS_rt_sigprocmask,
        libc::SYS_rt_sigreturn,
        libc::SYS_sigaltstack,
    ];
    const INSTRUCTION_BYTES: i64 = 2;
    // SAFETY: Linux passes the interrupted thread's registers, to be read and changed.
    let registers = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
    let number = registers[REG_RAX as usize];
    if BEYOND_A_HANDLER.contains(&number) {
        set_trap(None);
        registers[REG_RIP as usize] -= INSTRUCTION_BYTES;
        return;
    }
    let arguments = [REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9];
    let arguments @ [a, b, c, d, e, f] = arguments.map(|it| registers[it as usize] as usize);
    let caller = Caller::at(registers[REG_RIP as usize] as usize);
    let is_games = !caller.is_loader() && super::is_game(caller);
    registers[REG_RAX as usize] = super::keeping_errno(|| {
        // SAFETY: this is the call that the thread was making.
        let result = unsafe {
            if is_games {
                dispatch(number, arguments)
            } else {
                c::syscall(number, a, b, c, d, e, f)
            }
        };
        let error = || io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL);
        if result == -1 { (-error()).into() } else { result }
    });
}

/// Has the calling thread's system calls turned into signals, but for those made in a range of code.
fn set_trap(exempt: Option<&Range<usize>>) {
    let (on, start, length) = exempt.map_or((0usize, 0, 0), |it| (1, it.start, it.len()));
    // SAFETY: this takes no pointer. Linux before 5.11 refuses, and then such calls stay real.
    unsafe { libc::prctl(PR_SET_SYSCALL_USER_DISPATCH, on, start, length, 0usize) };
}

/// Begins to catch the inline calls of the main thread.
pub fn start() {
    let mut libc = None;
    modules::any(|module| {
        libc = module.is_named(&["libc.so"]).then(|| module.code()).flatten();
        libc.is_some()
    });
    let Some(libc) = libc else { return };
    // Above libc lie the loader and the libraries that the game names, which make no such calls of
    // their own unless they are written in Rust.
    let has_rust_libraries = modules::any(|it: &Module| it.is_named(&["libstd-"]));
    EXEMPT.get_or_init(|| if has_rust_libraries { libc } else { libc.start..1 << 47 });
    // SAFETY: all zeros is an action, and the handler has the signature that its flags say.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_inline_call as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_NODEFER;
        libc::sigaction(SIGSYS, &raw const action, ptr::null_mut());
    }
    // It must not be looked up in the handler.
    c::syscall::exists();
    trap_this_thread();
}

/// Begins to catch those of the calling thread.
pub fn trap_this_thread() {
    if let Some(exempt) = EXEMPT.get() {
        // SAFETY: all zeros is an empty set.
        unsafe {
            let mut set: sigset_t = std::mem::zeroed();
            libc::sigaddset(&raw mut set, SIGSYS);
            c::pthread_sigmask(libc::SIG_UNBLOCK, Some(&set), Opaque::NULL);
        }
        set_trap(Some(exempt));
    }
}

with_caller! {
    real, caller;

    fn syscall(number: c_long, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> c_long {
        if super::is_game(caller) {
            // SAFETY: these are the call's own arguments.
            return unsafe { dispatch(number, [a, b, c, d, e, f]) };
        }
        threads::maybe_in_driver(caller, real)
    }

    // Linux ends a process that has the signal blocked when it comes.
    fn pthread_sigmask | sigprocmask(how: c_int, set: *const sigset_t, old: Opaque) -> c_int {
        let result = real();
        if !set.is_null() && how != libc::SIG_UNBLOCK && super::is_games_thread() {
            super::keeping_errno(trap_this_thread);
        }
        result
    }

    // A game that catches every signal must not take this one.
    fn sigaction(signal: c_int, action: Opaque, old: Opaque) -> c_int {
        let is_kept = signal == SIGSYS && EXEMPT.get().is_some() && active().is_some();
        if is_kept && !action.is_null() && caller.owner() != Owner::Hook { 0 } else { real() }
    }

    fn signal(signal: c_int, handler: usize) -> usize {
        if signal == SIGSYS && EXEMPT.get().is_some() && active().is_some() { 0 } else { real() }
    }
}
