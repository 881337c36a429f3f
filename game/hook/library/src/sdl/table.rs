//! SDL's jump table. Every public function of SDL jumps through it, and SDL lets the library named
//! in `SDL_DYNAMIC_API` fill it. That reaches an SDL that was renamed, or loaded late or privately.

use crate::os::modules::{self, Library, Module, Owner};
use crate::os::{Address, StandIn, items};
use std::ffi::{CStr, CString};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

type Entry = unsafe extern "C" fn(u32, *mut usize, u32) -> i32;

static PATCHED: OnceLock<Table> = OnceLock::new();

/// Which SDL a table belongs to, by the table's own number.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Sdl2 = 1,
    Sdl3 = 2,
}

/// A table that SDL has filled.
pub struct Table {
    library: Library,
    pub version: Version,
    is_compat: bool,
    start: usize,
    /// The entries as SDL filled them in.
    originals: Vec<usize>,
}

fn is_sdl2_compat(module: &Module) -> bool {
    module.is_named(&["libSDL2-2", "libSDL2."]) && module.holds(b"libSDL3.so")
}

impl Table {
    /// Has SDL fill a table.
    ///
    /// # Safety
    /// The arguments are those of a call of `SDL_DYNAPI_entry`.
    pub unsafe fn fill(number: u32, start: *mut usize, bytes: u32) -> Option<Self> {
        let version = if number == Version::Sdl3 as u32 { Version::Sdl3 } else { Version::Sdl2 };
        let (library, entry) = find_sdl(version, start.addr())?;
        // SAFETY: SDL's function of this name has that type, and those are the arguments that were
        // meant for it. The table is that many bytes.
        let originals = unsafe {
            (std::mem::transmute::<Address, Entry>(entry)(number, start, bytes) >= 0)
                .then(|| items(start, bytes as usize / size_of::<usize>()).to_vec())?
        };
        let is_compat = modules::any(|it| it.contains(entry.addr().get()) && is_sdl2_compat(it));
        Some(Self { library, version, is_compat, start: start.expose_provenance(), originals })
    }

    /// Has the hook call an SDL2 that it has loaded for itself, and patches nothing.
    pub fn adopt(library: Library) {
        let (version, originals) = (Version::Sdl2, Vec::new());
        PATCHED.get_or_init(|| Self { library, version, is_compat: false, start: 0, originals });
    }

    /// Whether this is the SDL3 that sdl2-compat calls.
    pub fn is_below_compat(&self) -> bool {
        self.version == Version::Sdl3 && modules::any(is_sdl2_compat)
    }

    /// Puts stand-ins in the table, and says whether it did. Only one table is ever patched.
    ///
    /// # Safety
    /// SDL is still waiting for the table, and each stand-in has its original's signature.
    pub unsafe fn patch(self, stand_ins: impl Iterator<Item = StandIn>) -> bool {
        let Some(table) = PATCHED.set(self).ok().and(PATCHED.get()) else { return false };
        for (name, stand_in) in stand_ins {
            if let Some(slot) = CString::new(name).ok().and_then(|name| table.slot(&name)) {
                let entries = ptr::with_exposed_provenance_mut::<usize>(table.start);
                // SAFETY: the slot is in the table, which nothing calls through yet.
                unsafe { entries.add(slot).write(stand_in.expose_provenance()) };
            }
        }
        true
    }

    /// No header lists the slots, but each exported function is a stub that loads its own.
    fn slot(&self, name: &CStr) -> Option<usize> {
        self.originals.first()?;
        let stub = self.library.symbol(name)?.as_ptr().cast::<u8>();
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

/// The SDL that owns a table, and its function that fills one. An SDL that is linked into the game
/// hides its symbols, so the system's takes its place, which is what the table is for.
fn find_sdl(version: Version, table: usize) -> Option<(Library, Address)> {
    let with_entry = |library: Library| {
        let entry = library.symbol(c"SDL_DYNAPI_entry")?;
        let ours = modules::any(|it| it.contains(entry.addr().get()) && it.owner() == Owner::Hook);
        (!ours).then_some((library, entry))
    };
    let system = if version == Version::Sdl3 { c"libSDL3.so.0" } else { c"libSDL2-2.0.so.0" };
    let own = Library::find(|module| module.contains(table)).and_then(with_entry);
    own.or_else(|| with_entry(Library::load(system)?))
}

/// SDL's own function of this name.
pub fn original(name: &CStr) -> Option<Address> {
    let table = PATCHED.get()?;
    match table.slot(name) {
        Some(slot) => NonNull::new(ptr::with_exposed_provenance_mut(table.originals[slot])),
        None => table.library.symbol(name),
    }
}

pub fn is_sdl3() -> bool {
    PATCHED.get().is_some_and(|table| table.version == Version::Sdl3)
}

/// Whether the SDL2 that the hook stands in for is sdl2-compat.
pub fn is_compat() -> bool {
    PATCHED.get().is_some_and(|table| table.is_compat)
}
