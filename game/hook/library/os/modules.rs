//! The executable and the libraries that are loaded: whose they are, and what is in them.

use super::{Caller, Handle, Text, bytes_of, items};
use crate::world;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_int};
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// How the file names of drivers begin, and of the libraries that lead to them.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "libSDL2-2", "libSDL2.", "libSDL3-", "libSDL3.", "libc.so", "ld-linux",
    "libGL.", "libGLX", "libGLES", "libGLdispatch", "libEGL", "libOpenGL", "libglapi", "libgallium",
    "libLLVM", "libgbm", "libdrm", "libnvidia", "libvulkan", "libexpat", "libz3",
    "libX", "libxcb", "libxkb", "libxshm", "libwayland", "libdecor", "libdbus", "libibus", "libudev",
    "libsystemd", "libusb", "libasound", "libpulse", "libpipewire", "libspa", "libjack", "libsndio",
    "libopenal", "libfontconfig", "libjemalloc", "libtcmalloc", "libmimalloc",
];

const LOADED: u32 = 1;
const DYNAMIC: u32 = 2;
const NOTES: u32 = 4;

/// `struct dl_phdr_info`.
#[repr(C)]
pub struct Module {
    base: usize,
    path: Text,
    segments: *const Segment,
    segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
struct Segment {
    kind: u32,
    flags: u32,
    offset: usize,
    address: usize,
    physical_address: usize,
    file_size: usize,
    size: usize,
    alignment: usize,
}

/// A library that is loaded already.
#[derive(Clone, Copy)]
pub struct Library(Handle);

/// An answer of [`is_system`], which holds until a library is unloaded.
#[derive(Clone, Copy)]
struct Known {
    start: usize,
    end: usize,
    system: bool,
    unloads: u32,
}

static UNLOADS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static KNOWN: [Cell<Option<Known>>; 16] = const { [const { Cell::new(None) }; 16] };
}

unsafe extern "C" {
    fn dl_iterate_phdr(
        visit: extern "C" fn(&Module, usize, Handle) -> c_int,
        data: Handle,
    ) -> c_int;
    fn dlopen(path: Text, flags: c_int) -> Handle;
    fn dlsym(module: Handle, name: Text) -> Handle;
}

stand_ins! {
    #[unsafe(no_mangle)] real = super::next;

    fn dlclose(library: Handle) -> c_int {
        let result = real();
        UNLOADS.fetch_add(1, Relaxed);
        result
    }
}

/// Whether any module passes a test.
pub fn any(mut test: impl FnMut(&Module) -> bool) -> bool {
    type Test<'a> = &'a mut dyn FnMut(&Module) -> bool;
    extern "C" fn visit(module: &Module, _: usize, test: Handle) -> c_int {
        // SAFETY: this is the pointer that `any` passed, and `any` has not returned.
        unsafe { (*test.cast::<Test>())(module).into() }
    }
    let mut test: Test = &mut test;
    // SAFETY: `visit` has the callback's type.
    unsafe { dl_iterate_phdr(visit, (&raw mut test).cast()) != 0 }
}

/// Whether a call came from a driver or from the hook. It neither locks nor allocates when it
/// knows the answer, as it is asked on every reading of the clock.
pub fn is_system(caller: Caller) -> bool {
    let (address, unloads) = (caller.address(), UNLOADS.load(Relaxed));
    KNOWN.with(|known| {
        let covers = |it: &Known| it.unloads == unloads && (it.start..it.end).contains(&address);
        if let Some(answer) = known.iter().filter_map(Cell::get).find(covers) {
            return answer.system;
        }
        let mut system = false;
        any(|module| {
            let Some(Range { start, end }) = module.segment_with(address) else { return false };
            system = module.is_system();
            if module.has_sdk() {
                world::retire();
            }
            let newest = Some(Known { start, end, system, unloads });
            known.iter().fold(newest, |newer, place| place.replace(newer));
            true
        });
        system
    })
}

impl Module {
    pub fn is_named(&self, beginnings: &[&str]) -> bool {
        let name = self.path().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        beginnings.iter().any(|beginning| name.starts_with(beginning.as_bytes()))
    }

    pub fn is_system(&self) -> bool {
        self.is_named(SYSTEM) || self.path().ends_with(b"_dri.so") || self.is_hook()
    }

    pub fn is_hook(&self) -> bool {
        self.contains((&raw const UNLOADS).addr())
    }

    pub fn contains(&self, address: usize) -> bool {
        self.segment_with(address).is_some()
    }

    /// Whether it carries the note that Retake's SDK leaves.
    pub fn has_sdk(&self) -> bool {
        // A note's type, 1, is followed by its owner.
        self.spans(NOTES).any(|notes| holds(notes, b"\x01\0\0\0Retake\0"))
    }

    /// Whether it defines or uses a symbol.
    pub fn mentions(&self, symbol: &CStr) -> bool {
        const NAMES: usize = 5;
        const NAMES_SIZE: usize = 10;
        self.spans(DYNAMIC).any(|span| {
            // SAFETY: the dynamic segment is mapped, and is pairs of a tag and a value.
            let entries = unsafe { items(span.start as *const [usize; 2], span.len() / 16) };
            let value = |tag| entries.iter().find(|entry| entry[0] == tag).map(|entry| entry[1]);
            value(NAMES).zip(value(NAMES_SIZE)).is_some_and(|(names, size)| {
                self.contains(names) && holds(names..names + size, symbol.to_bytes_with_nul())
            })
        })
    }

    fn path(&self) -> &[u8] {
        // SAFETY: the loader's string lasts as long as the module.
        unsafe { bytes_of(self.path) }
    }

    fn spans(&self, kind: u32) -> impl Iterator<Item = Range<usize>> {
        // SAFETY: the loader's table lasts as long as the module.
        let segments = unsafe { items(self.segments, self.segment_count) };
        segments.iter().filter(move |segment| segment.kind == kind).map(|segment| {
            let start = self.base.wrapping_add(segment.address);
            start..start + segment.size
        })
    }

    fn segment_with(&self, address: usize) -> Option<Range<usize>> {
        self.spans(LOADED).find(|span| span.contains(&address))
    }
}

fn holds(mapped: Range<usize>, wanted: &[u8]) -> bool {
    // SAFETY: callers pass part of a loaded module.
    let bytes = unsafe { items(mapped.start as *const u8, mapped.len()) };
    bytes.windows(wanted.len()).any(|window| window == wanted)
}

impl Library {
    /// The first that passes a test, even if it was renamed and loaded privately, as in a Python
    /// wheel. It then stays loaded.
    pub fn find(test: impl Fn(&Module) -> bool) -> Option<Self> {
        let mut path = None;
        any(|module| {
            path = test(module).then(|| CString::new(module.path()).ok()).flatten();
            path.is_some()
        });
        Self::load(&path?)
    }

    pub fn load(path: &CStr) -> Option<Self> {
        const LAZY: c_int = 1;
        // SAFETY: any path is allowed.
        let handle = unsafe { dlopen(path.as_ptr(), LAZY) };
        (!handle.is_null()).then_some(Self(handle))
    }

    /// A symbol of its own or of a library that it needs, or null.
    pub fn symbol(self, name: &CStr) -> Handle {
        // SAFETY: the handle is never closed.
        unsafe { dlsym(self.0, name.as_ptr()) }
    }
}

/// A symbol of the library whose file name has one of these beginnings, or null.
pub fn symbol_in(beginnings: &[&str], name: &CStr) -> Handle {
    let library = Library::find(|module| module.is_named(beginnings));
    library.map_or(ptr::null_mut(), |library| library.symbol(name))
}
