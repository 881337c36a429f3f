//! Memory that a game maps for itself, as an interpreter with its own allocator does. Linux would
//! put it below the drivers' libraries and buffers, which differ from run to run.

use super::{fail, heap};
use libc::{MAP_32BIT, MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_FIXED_NOREPLACE};
use retake_hook_core::heap::Heap;
use std::ffi::{c_int, c_void};

/// How many places to try, when the game has grown one mapping over the next.
const TRIES: usize = 64;

/// This goes to Linux itself. An allocator maps memory as it is first used, and looking libc's
/// function up may need that allocator.
///
/// # Safety
/// As for `mmap`.
unsafe fn map(
    at: usize,
    length: usize,
    [access, flags, file]: [c_int; 3],
    offset: i64,
) -> *mut c_void {
    const ERRORS: std::ops::Range<i64> = -4095..0;
    let result: i64;
    // SAFETY: the caller's promise, and those are the registers of a system call.
    unsafe {
        std::arch::asm!(
            "syscall",
            inout("rax") libc::SYS_mmap => result, in("rdi") at, in("rsi") length,
            in("rdx") i64::from(access), in("r10") i64::from(flags), in("r8") i64::from(file),
            in("r9") offset, out("rcx") _, out("r11") _,
            options(nostack),
        );
    }
    (if ERRORS.contains(&result) { fail(-result as c_int).into() } else { result }) as *mut c_void
}

with_caller! {
    real, caller;

    fn mmap | mmap64(hint: usize, length: usize, access: c_int, flags: c_int, file: c_int, offset: i64) -> *mut c_void {
        // SAFETY: these are the call's own arguments, or else a place where it disturbs nothing.
        let map = |at, flags| unsafe { map(at, length, [access, flags, file], offset) };
        if super::active().is_none() {
            return map(hint, flags);
        }
        let placement = flags & (MAP_ANONYMOUS | MAP_FIXED | MAP_FIXED_NOREPLACE | MAP_32BIT);
        if placement != MAP_ANONYMOUS || hint != 0 && !Heap::is_for_mappings(hint) {
            return real();
        }
        let places = std::iter::from_fn(|| heap::place_for_mapping(caller, length)).take(TRIES);
        let mut mapped = places.map(|at| map(at, flags | MAP_FIXED_NOREPLACE));
        mapped.find(|&it| it != MAP_FAILED).unwrap_or_else(real)
    }
}
