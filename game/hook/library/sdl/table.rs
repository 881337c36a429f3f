//! SDL's jump table. Every public function of SDL jumps through it, and SDL lets the library named
//! in `SDL_DYNAMIC_API` fill it. That reaches an SDL that was renamed, or loaded late or privately.

use super::{SHARED, three, two};
use crate::os::modules::Library;
use crate::os::{Handle, items};
use crate::world;
use std::ffi::{CStr, CString};
use std::sync::OnceLock;
use std::{ptr, slice};

type Entry = unsafe extern "C" fn(u32, *mut usize, u32) -> i32;

const ENTRY: &CStr = c"SDL_DYNAPI_entry";
/// The version of SDL3's table; SDL2's is 1.
const SDL3: u32 = 2;

static TABLE: OnceLock<Table> = OnceLock::new();

struct Table {
    library: Library,
    version: u32,
    start: usize,
    /// The entries as SDL filled them in.
    originals: Vec<usize>,
}

// SAFETY: a library's handle is good on any thread.
unsafe impl Send for Table {}
// SAFETY: as above.
unsafe impl Sync for Table {}

#[unsafe(no_mangle)]
unsafe extern "C" fn SDL_DYNAPI_entry(version: u32, start: *mut usize, bytes: u32) -> i32 {
    world::start();
    let Some((library, entry)) = find_sdl(version, start.addr()) else { return -1 };
    // sdl2-compat calls SDL3 from within, and only the layer nearest to the game is patched.
    static FIRST: OnceLock<usize> = OnceLock::new();
    let first = *FIRST.get_or_init(|| start.addr()) == start.addr();
    // SAFETY: these are the arguments that SDL meant for it.
    let result = unsafe { entry(version, start, bytes) };
    if result < 0 || !first || !world::is_active() {
        return result;
    }
    // SAFETY: SDL passed its table and that table's size, and calls nothing until this returns.
    let entries = unsafe { slice::from_raw_parts_mut(start, bytes as usize / size_of::<usize>()) };
    let originals = entries.to_vec();
    let table = TABLE.get_or_init(|| Table { library, version, start: start.addr(), originals });
    let own = if version == SDL3 { &three::PATCHES[..] } else { &two::PATCHES };
    for (name, stand_in) in SHARED.iter().chain(own).copied().flatten() {
        if let Some(slot) = CString::new(*name).ok().and_then(|name| table.slot(&name)) {
            entries[slot] = stand_in.expose_provenance();
        }
    }
    three::seed_generator(0);
    result
}

/// The SDL that owns a table. One that is linked into the game hides its symbols, so the system's
/// takes its place, which is what the table is for.
fn find_sdl(version: u32, table: usize) -> Option<(Library, Entry)> {
    let with_entry = |library: Library| {
        let entry = library.symbol(ENTRY);
        // SAFETY: that is the type of SDL's function of this name.
        let function = unsafe { std::mem::transmute::<Handle, Option<Entry>>(entry) }?;
        let ours = crate::os::modules::any(|it| it.contains(entry.addr()) && it.is_hook());
        (!ours).then_some((library, function))
    };
    let system = if version == SDL3 { c"libSDL3.so.0" } else { c"libSDL2-2.0.so.0" };
    let own = Library::find(|module| module.contains(table)).and_then(with_entry);
    own.or_else(|| with_entry(Library::load(system)?))
}

impl Table {
    /// No header lists the slots, but each exported function is a stub that loads its own.
    fn slot(&self, name: &CStr) -> Option<usize> {
        let stub = self.library.symbol(name).cast::<u8>();
        // SAFETY: a stub has more code after it.
        let code = unsafe { items(stub, 96) };
        let address = code.windows(6).enumerate().find_map(|(at, instruction)| {
            // `jmp`, `call` or `mov` of an operand that is relative to the next instruction.
            let [0xff | 0x8b, operand, offset @ ..] = instruction else { return None };
            let offset = i32::from_le_bytes(offset.try_into().ok()?) as isize;
            let address = (stub.addr() + at + 6).wrapping_add_signed(offset);
            (operand & 0xc7 == 0x05 && address.is_multiple_of(8)).then_some(address)
        })?;
        let slot = address.wrapping_sub(self.start) / size_of::<usize>();
        if slot < self.originals.len() {
            return Some(slot);
        }
        // SAFETY: the stub reads the same address, in the table of the SDL that filled ours.
        let function = unsafe { ptr::with_exposed_provenance::<usize>(address).read() };
        self.originals.iter().position(|&original| original == function)
    }
}

/// SDL's own function of this name, or null.
pub fn original(name: &CStr) -> Handle {
    let Some(table) = TABLE.get() else { return ptr::null_mut() };
    match table.slot(name) {
        Some(slot) => ptr::with_exposed_provenance_mut(table.originals[slot]),
        None => table.library.symbol(name),
    }
}

pub fn is_sdl3() -> bool {
    TABLE.get().is_some_and(|table| table.version == SDL3)
}
