//! The main thread's stack: where it is, and what a variable that was never set finds there.

use super::{Address, Symbol, active, is_game_process, next};
use std::arch::{asm, naked_asm};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// The environment lies above the stack. Rounding down to this hides its size, up to 188 KiB.
const GRAIN_BYTES: usize = 256 << 10;
/// What the loader and the constructors may have used.
const USED_BYTES: usize = 64 << 10;
/// How far down the main thread's stack is sure to reach.
const ROOM_BYTES: usize = 4 << 20;
/// How much is cleared after any call, and after one in which a driver or the hook did real work.
const SHALLOW_BYTES: usize = 1 << 10;
const DEEP_BYTES: usize = 32 << 10;

/// Where the main thread's stack begins, once it has been moved.
static BASE: AtomicUsize = AtomicUsize::new(0);

fn pointer() -> usize {
    let pointer;
    // SAFETY: this only reads a register.
    unsafe { asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

fn has_room() -> bool {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the answer has a place to go.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &raw mut limit) };
    limit.rlim_cur > (ROOM_BYTES + 4 * GRAIN_BYTES) as u64
}

/// How a program goes on from its first call.
#[repr(C)]
struct Start {
    /// libc's function.
    real: Address,
    /// Where the stack is to be, or zero to leave it alone.
    base: usize,
}

extern "C" fn prepare() -> Start {
    static REAL: Symbol = Symbol::new(&["__libc_start_main"], next);
    if let Some(core) = active().filter(|core| core.rules.pinned_memory && has_room()) {
        BASE.store((pointer() - USED_BYTES) & !(GRAIN_BYTES - 1), Relaxed);
        if is_game_process() {
            // Each guarded function leaves this word behind, and Linux drew it at random.
            // SAFETY: no function that has a copy of the old one will return.
            unsafe { asm!("mov fs:[0x28], {}", in(reg) core.entropy.for_game() << 8) };
        }
    }
    Start { real: REAL.require(), base: BASE.load(Relaxed) }
}

/// A program's first call, which leads to its `main` and never returns. Its seventh argument is on
/// the stack, and moves with it. A return address of zero ends any backtrace.
#[rustfmt::skip]
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn __libc_start_main() {

    naked_asm!(
        "push rdi", "push rsi", "push rdx", "push rcx", "push r8", "push r9", "push rax",
        "call {prepare}",
        "mov r10, rdx",
        "pop r9", "pop r9", "pop r8", "pop rcx", "pop rdx", "pop rsi", "pop rdi",
        "test r10, r10",
        "jz 2f",
        "mov r11, [rsp + 8]",
        "mov rsp, r10", "push r11", "push r11", "push 0",
        "xor ebx, ebx", "xor r12d, r12d", "xor r13d, r13d", "xor r14d, r14d", "xor r15d, r15d",
        "2: jmp rax",
        prepare = sym prepare,
    );
}

/// Does a call's work, and then clears the stack that it used. What is left there differs between
/// live play and a replay, and the game's next function would have it in its variables.
///
/// The work must be `#[inline(never)]`, so that all of its variables lie below the caller's.
#[inline(always)]
pub fn leaving_no_trace<T>(work: impl FnOnce() -> T) -> T {
    let (before, result) = (now(), work());
    // SAFETY: the compiler keeps nothing below the stack pointer across this, and there is room.
    unsafe {
        asm!(
            "mov rdi, rsp", "sub rdi, rcx", "rep stosb",
            inout("rcx") bytes_used_since(before) => _, out("rdi") _, in("al") 0u8,
        );
    }
    result
}

#[inline(never)]
fn now() -> Duration {
    active().map(|core| core.clock.now()).unwrap_or_default()
}

#[inline(never)]
fn bytes_used_since(before: Duration) -> usize {
    match BASE.load(Relaxed) {
        0 => 0,
        // Another thread's stack, or a coroutine's, may be small.
        base if base.wrapping_sub(pointer()) > ROOM_BYTES => SHALLOW_BYTES,
        _ if before.is_zero() || before != now() => DEEP_BYTES,
        _ => SHALLOW_BYTES,
    }
}
