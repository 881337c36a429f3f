//! `malloc` and its like. The game's own calls are served from [its own heap](Heap).
//!
//! Small blocks hold zeros, whichever heap they are from. A game that reads a field before it sets
//! it would otherwise see what a driver left there, which differs between renderers.

use super::modules::{self, Owner};
use super::{Caller, Out, active, core, may_be_game, next, python};
use retake_hook_core::heap::{ArenaId, Heap, Pages};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Enough for objects. Larger blocks are buffers, which would cost time to clear.
const LARGEST_CLEARED: usize = 64 << 10;
const ALIGNMENT: usize = 16;

static HEAP: Heap = Heap::new();

thread_local! {
    static ARENA: Cell<Option<ArenaId>> = const { Cell::new(None) };
    static ARENA_GUARD: ArenaGuard = const { ArenaGuard };
}

/// Gives a thread's arena up as the thread ends.
struct ArenaGuard;

impl Drop for ArenaGuard {
    fn drop(&mut self) {
        ARENA.take().inspect(|&id| HEAP.close_arena(id));
    }
}

mod system {
    functions! {
        super::next;
        safe fn malloc(size: usize) -> *mut u8;
        unsafe fn free(block: *mut u8);
    }
}

struct Mmap;

impl Pages for Mmap {
    fn map(&self, start: usize, length: usize) -> bool {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED_NOREPLACE;
        let (start, access) = (start as *mut c_void, libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: with those flags it fails rather than disturb a mapping that is there.
        unsafe { libc::mmap(start, length, access, flags, -1, 0) == start }
    }

    fn discard(&self, start: usize, length: usize) {
        // SAFETY: the heap passes a block that the game has freed.
        unsafe { libc::madvise(start as *mut c_void, length, libc::MADV_DONTNEED) };
    }
}

/// Whether `malloc` is libc's. An allocator that the game brings must not be handed our blocks.
fn is_libcs() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    let is_from = |address: *mut c_void, test: fn(&modules::Module) -> bool| {
        modules::any(|module| module.contains(address.addr()) && test(module))
    };
    *ANSWER.get_or_init(|| {
        // SAFETY: the name is a C string.
        let first = unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"free".as_ptr()) };
        let second = next(c"free").map_or(ptr::null_mut(), |it| it.as_ptr());
        (is_from(first, |it| it.owner() == Owner::Hook) || is_only_a_stub(first))
            && is_from(second, |it| it.is_named(&["libc.so"]))
    })
}

/// A program at a fixed address has a stub of its own for each function whose address it takes.
fn is_only_a_stub(function: *mut c_void) -> bool {
    const RTLD_DL_SYMENT: c_int = 1;
    let (mut info, mut symbol) = (std::mem::MaybeUninit::uninit(), ptr::null_mut());
    // SAFETY: both results have a place to go, and that flag makes the second a symbol or null.
    unsafe {
        libc::dladdr1(function, info.as_mut_ptr(), &raw mut symbol, RTLD_DL_SYMENT);
        symbol
            .cast::<libc::Elf64_Sym>()
            .as_ref()
            .is_some_and(|it| it.st_shndx == elf::abi::SHN_UNDEF)
    }
}

/// Gives the main thread its arena.
pub fn start() {
    ARENA.set(is_libcs().then(|| HEAP.open_arena()).flatten());
}

/// Gives the calling thread addresses that owe nothing to how the game started.
pub fn start_afresh() {
    if core().rules.pinned_memory {
        python::forget_start();
        ARENA.set(ARENA.get().map(|_| ArenaId::JOINED));
    }
}

/// Where the game's own call is to map so many bytes.
pub fn place_for_mapping(caller: Caller, bytes: usize) -> Option<usize> {
    HEAP.place_for_mapping(arena_of(caller).filter(|_| core().rules.pinned_memory)?, bytes)
}

/// An arena for a thread that is being created. Its creator asks, so that the order is no race.
pub fn arena_for_new_thread() -> Option<ArenaId> {
    ARENA.get().and_then(|_| HEAP.open_arena())
}

/// Gives the calling thread an arena, until it ends.
pub fn move_into(arena: Option<ArenaId>) {
    ARENA.set(arena);
    ARENA_GUARD.with(|_| ());
}

/// The calling thread's arena, if this is the game's own call.
fn arena_of(caller: Caller) -> Option<ArenaId> {
    // The loader allocates in order to reach a thread's variables, so it must not need them.
    let core = active().filter(|core| core.rules.own_heap && !caller.is_loader())?;
    core.workers.note_allocation();
    ARENA.get().filter(|_| may_be_game() && caller.owner() == Owner::Game)
}

/// A block from the game's heap, of which the first `cleared` bytes are zeros.
fn allocate(caller: Caller, size: usize, alignment: usize, cleared: usize) -> Option<*mut u8> {
    let own = arena_of(caller)?;
    let arena = if python::is_set_aside(caller, size) { ArenaId::ASIDE } else { own };
    let block = HEAP.allocate(arena, size, alignment, active()?.clock.now(), &Mmap)?;
    let start = block.address as *mut u8;
    // SAFETY: the block is new, and no smaller than that.
    unsafe { start.write_bytes(0, if block.is_fresh { 0 } else { cleared }) };
    Some(start)
}

fn allocate_anywhere(caller: Caller, size: usize) -> *mut u8 {
    let cleared = if size <= LARGEST_CLEARED && active().is_some() { size } else { 0 };
    allocate(caller, size, ALIGNMENT, cleared).unwrap_or_else(|| {
        let block = system::malloc(size);
        // SAFETY: the block is new, and no smaller than that.
        unsafe { block.write_bytes(0, if block.is_null() { 0 } else { cleared }) };
        block
    })
}

fn allocate_aligned(caller: Caller, alignment: usize, size: usize) -> Option<*mut u8> {
    let cleared = if size <= LARGEST_CLEARED { size } else { 0 };
    allocate(caller, size, Some(alignment).filter(|it| it.is_power_of_two())?, cleared)
}

/// Looking a function up frees the loader's last error, so the lookup of `free` must not need itself.
fn has_found_free() -> bool {
    static LOOKING: AtomicBool = AtomicBool::new(false);
    static FOUND: AtomicBool = AtomicBool::new(false);
    if !FOUND.load(Relaxed) && !LOOKING.swap(true, Relaxed) {
        FOUND.store(system::free::exists(), Relaxed);
    }
    FOUND.load(Relaxed)
}

fn release(block: *mut u8) {
    // In the child of a fork, an arena's lock may be held for ever.
    if let Some(core) = active() {
        let is_aside = ArenaId::of(block.addr()) == ArenaId::ASIDE && python::sets_text_aside();
        let by =
            if is_aside { Some(ArenaId::ASIDE) } else { ARENA.get().filter(|_| may_be_game()) };
        HEAP.free(by, block.addr(), core.clock.now(), &Mmap);
    }
}

/// # Safety
/// The block is null, or one that has not been freed.
unsafe fn resize(
    caller: Caller,
    block: *mut u8,
    size: usize,
    real: impl FnOnce() -> *mut u8,
) -> *mut u8 {
    if arena_of(caller).is_some() {
        python::note_growth(caller);
    }
    if block.is_null() && active().is_some_and(|core| core.rules.own_heap) {
        return allocate_anywhere(caller, size);
    }
    if !Heap::holds(block.addr()) {
        return real();
    }
    let room = HEAP.room_in(block.addr());
    if size > room / 2 && size <= room {
        return block;
    }
    let moved = if size == 0 { ptr::null_mut() } else { allocate_anywhere(caller, size) };
    if !moved.is_null() {
        // SAFETY: each has room for that much.
        unsafe { moved.copy_from_nonoverlapping(block, room.min(size)) };
    }
    if size == 0 || !moved.is_null() {
        release(block);
    }
    moved
}

with_caller! {
    real, caller;

    fn malloc(size: usize) -> *mut u8 {
        allocate_anywhere(caller, size)
    }

    fn calloc(count: usize, each: usize) -> *mut u8 {
        let size = count.checked_mul(each);
        size.and_then(|size| allocate(caller, size, ALIGNMENT, size)).unwrap_or_else(real)
    }

    fn realloc(block: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: it is the caller's block.
        unsafe { resize(caller, block, size, real) }
    }

    fn memalign | aligned_alloc(alignment: usize, size: usize) -> *mut u8 {
        allocate_aligned(caller, alignment, size).unwrap_or_else(real)
    }

    fn posix_memalign(out: Out<*mut u8>, alignment: usize, size: usize) -> c_int {
        allocate_aligned(caller, alignment, size).inspect(|&it| out.set(it)).map_or_else(real, |_| 0)
    }

    // C++'s `new` and `new[]`, which would otherwise seem to be called by its library. That may be
    // loaded where it cannot be found, so it is asked only if it must throw or has its own heap.
    fn _Znwm | _Znam(size: usize) -> *mut u8 {
        if !is_libcs() && next(c"_Znwm").is_some() {
            return real();
        }
        Some(allocate_anywhere(caller, size)).filter(|it| !it.is_null()).unwrap_or_else(real)
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = next;

    fn free(block: *mut u8) {
        if Heap::holds(block.addr()) {
            release(block);
        } else if has_found_free() {
            // SAFETY: the caller is done with the block, which is the system's.
            unsafe { system::free(block) };
        }
    }

    fn malloc_usable_size(block: *mut u8) -> usize {
        if Heap::holds(block.addr()) { HEAP.room_in(block.addr()) } else { real() }
    }
}
