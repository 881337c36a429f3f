//! The executable and the libraries that are loaded: whose they are, and what is in them.

use super::{Address, Opaque, items};
use elf::abi::{DT_STRSZ, DT_STRTAB};
use elf::dynamic::DynamicTable;
use elf::endian::NativeEndian;
use elf::file::Class;
use libc::{PF_R, PT_DYNAMIC, PT_LOAD, PT_NOTE, dl_phdr_info};
use memchr::memmem;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_int, c_void};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

/// How the file names begin of graphics drivers, and of the libraries that lead to them.
#[rustfmt::skip]
const DRIVERS: &[&str] = &[
    "libGL.", "libGLX", "libGLES", "libGLdispatch", "libEGL", "libOpenGL", "libglapi", "libgallium",
    "libLLVM", "libgbm", "libdrm", "libnvidia", "libvulkan",
];
/// See [`Owner::Client`].
const CLIENTS: &[&str] = &["libX", "libxcb", "libasound"];
/// See [`Owner::System`].
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "libSDL2-2", "libSDL2.", "libSDL3-", "libSDL3.", "libc.so", "ld-linux", "libexpat", "libz3",
    "libxkb", "libxshm", "libwayland", "libdecor", "libdbus", "libibus", "libudev", "libsystemd",
    "libusb", "libpulse", "libpipewire", "libspa", "libjack", "libsndio", "libopenal",
    "libfontconfig", "libjemalloc", "libtcmalloc", "libmimalloc",
];
/// See [`Owner::Shared`].
#[rustfmt::skip]
const SHARED: &[&str] = &[
    "libstdc++", "libc++", "libgcc_s", "libz.", "libzstd", "liblzma", "libelf", "libffi", "libxml2",
    "libicu", "libtinfo", "libedit", "libsensors", "libSPIRV", "libVkLayer", "libdisplay-info",
];

/// Where a call came from. It travels in the first floating-point register, which leaves every
/// integer argument where it was.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Caller(f64);

/// Whose a module is.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Game,
    /// A game's that has Retake's SDK, and so needs no hook.
    SdkGame,
    /// A library's that both the game and the drivers use. Its calls are the game's, but its blocks
    /// of memory are not.
    Shared,
    /// A graphics driver's.
    Driver,
    /// A library's through which a game waits for input or for its sound device.
    Client,
    /// Any other library's of the system, whose calls vary from run to run.
    System,
    Hook,
}

/// The executable or a library.
#[repr(transparent)]
pub struct Module(dl_phdr_info);

/// A library that stays loaded.
#[derive(Clone, Copy)]
pub struct Library(usize);

/// An answer of [`Caller::owner`], which holds until a library is unloaded.
#[derive(Clone, Copy)]
struct Known {
    start: usize,
    end: usize,
    owner: Owner,
    unloads: u32,
}

static UNLOADS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static KNOWN: [Cell<Option<Known>>; 32] = const { [const { Cell::new(None) }; 32] };
}

stand_ins! {
    #[unsafe(no_mangle)] real = super::next;

    fn dlclose(library: Opaque) -> c_int {
        let result = real();
        UNLOADS.fetch_add(1, Relaxed);
        result
    }
}

/// Whether any module passes a test.
pub fn any(mut test: impl FnMut(&Module) -> bool) -> bool {
    type Test<'a> = &'a mut dyn FnMut(&Module) -> bool;
    unsafe extern "C" fn visit(module: *mut dl_phdr_info, _: usize, test: *mut c_void) -> c_int {
        // SAFETY: the loader passes a module and the pointer that `any` gave it, which still runs.
        unsafe { (*test.cast::<Test>())(&*module.cast()).into() }
    }
    let mut test: Test = &mut test;
    // SAFETY: `visit` expects that pointer.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut test).cast()) != 0 }
}

impl Caller {
    /// No module has this address, so it counts as the game's.
    pub const GAME: Self = Self(f64::from_bits(1 << 47));

    pub fn at(address: usize) -> Self {
        Self(f64::from_bits(address as u64))
    }

    pub fn address(self) -> usize {
        self.0.to_bits() as usize
    }

    /// Whether it is the loader. This needs no thread's variables.
    pub fn is_loader(self) -> bool {
        /// More than the loader's size, and less than the gap to any library above it.
        const LOADER_BYTES: usize = 256 << 10;
        static START: AtomicUsize = AtomicUsize::new(0);
        if START.load(Relaxed) == 0 {
            // SAFETY: this takes no pointer.
            START.store(unsafe { libc::getauxval(libc::AT_BASE) } as usize, Relaxed);
        }
        (self.0.to_bits() as usize).wrapping_sub(START.load(Relaxed)) < LOADER_BYTES
    }

    /// Whether its module's file name has one of these beginnings.
    pub fn is_named(self, beginnings: &[&str]) -> bool {
        any(|module| module.contains(self.address()) && module.is_named(beginnings))
    }

    /// It neither locks nor allocates when it knows the answer, as it is asked on every reading of
    /// the clock. Code that is in no module was made by the game.
    pub fn owner(self) -> Owner {
        let (address, unloads) = (self.0.to_bits() as usize, UNLOADS.load(Relaxed));
        KNOWN.with(|known| {
            let covers =
                |it: &Known| it.unloads == unloads && (it.start..it.end).contains(&address);
            if let Some(answer) = known.iter().filter_map(Cell::get).find(covers) {
                return answer.owner;
            }
            let mut owner = Owner::Game;
            any(|module| {
                let Some(Range { start, end }) = module.segment_with(address) else { return false };
                owner = module.owner();
                let newest = Some(Known { start, end, owner, unloads });
                known.iter().fold(newest, |newer, place| place.replace(newer));
                true
            });
            owner
        })
    }
}

impl Module {
    pub fn is_named(&self, beginnings: &[&str]) -> bool {
        let name = self.path().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        beginnings.iter().any(|beginning| name.starts_with(beginning.as_bytes()))
    }

    pub fn owner(&self) -> Owner {
        // The SDK leaves a note, whose type, 1, is followed by its owner.
        const NOTE: &[u8] = b"\x01\0\0\0Retake\0";
        if self.contains((&raw const UNLOADS).addr()) {
            Owner::Hook
        } else if self.is_named(DRIVERS) || self.path().ends_with(b"_dri.so") {
            Owner::Driver
        } else if self.is_named(CLIENTS) {
            Owner::Client
        } else if self.is_named(SYSTEM) {
            Owner::System
        } else if self.is_named(SHARED) {
            Owner::Shared
        } else if self.segments(PT_NOTE).any(|notes| memmem::find(notes, NOTE).is_some()) {
            Owner::SdkGame
        } else {
            Owner::Game
        }
    }

    pub fn contains(&self, address: usize) -> bool {
        self.segment_with(address).is_some()
    }

    /// Where its instructions are.
    pub fn code(&self) -> Option<Range<usize>> {
        self.spans(PT_LOAD, libc::PF_X).next()
    }

    /// Whether these bytes are anywhere in it.
    pub fn holds(&self, bytes: &[u8]) -> bool {
        self.segments(PT_LOAD).any(|segment| memmem::find(segment, bytes).is_some())
    }

    /// Whether it defines or uses a symbol.
    pub fn mentions(&self, symbol: &CStr) -> bool {
        self.segments(PT_DYNAMIC).any(|segment| {
            let table = DynamicTable::new(NativeEndian, Class::ELF64, segment);
            let value = |tag| Some(table.iter().find(|it| it.d_tag == tag)?.d_val() as usize);
            let names = value(DT_STRTAB).filter(|&names| self.contains(names));
            names.zip(value(DT_STRSZ)).is_some_and(|(names, size)| {
                // SAFETY: the loader has mapped the table of names, which has that size.
                let names = unsafe { items(names as *const u8, size) };
                memmem::find(names, symbol.to_bytes_with_nul()).is_some()
            })
        })
    }

    fn path(&self) -> &[u8] {
        // SAFETY: the loader's string lasts as long as the module.
        unsafe { CStr::from_ptr(self.0.dlpi_name).to_bytes() }
    }

    fn spans(&self, kind: u32, flags: u32) -> impl Iterator<Item = Range<usize>> {
        // SAFETY: the loader's table lasts as long as the module.
        let headers = unsafe { items(self.0.dlpi_phdr, self.0.dlpi_phnum) };
        headers.iter().filter(move |it| it.p_type == kind && it.p_flags & flags == flags).map(
            |it| {
                let start = self.0.dlpi_addr.wrapping_add(it.p_vaddr) as usize;
                start..start + it.p_memsz as usize
            },
        )
    }

    fn segments(&self, kind: u32) -> impl Iterator<Item = &[u8]> {
        // SAFETY: the loader has mapped them, readable, for as long as the module lasts.
        self.spans(kind, PF_R).map(|span| unsafe { items(span.start as *const u8, span.len()) })
    }

    fn segment_with(&self, address: usize) -> Option<Range<usize>> {
        self.spans(PT_LOAD, 0).find(|span| span.contains(&address))
    }
}

impl Library {
    /// The first that passes a test, even if it was renamed and loaded privately, as in a Python
    /// wheel.
    pub fn find(test: impl Fn(&Module) -> bool) -> Option<Self> {
        let mut path = None;
        any(|module| {
            path = test(module).then(|| CString::new(module.path()).ok()).flatten();
            path.is_some()
        });
        Self::load(&path?)
    }

    /// The first whose file name has one of these beginnings.
    pub fn named(beginnings: &[&str]) -> Option<Self> {
        Self::find(|module| module.is_named(beginnings))
    }

    pub fn load(path: &CStr) -> Option<Self> {
        // SAFETY: callers name a library that is loaded already, or one of the system's.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) };
        (!handle.is_null()).then(|| Self(handle.expose_provenance()))
    }

    /// The function that a symbol would mean without the hook, even if the game has loaded one of
    /// these libraries only for itself.
    pub fn next_in(beginnings: &[&str], name: &CStr) -> Option<Address> {
        let loaded = |&beginning| Self::named(&[beginning])?.symbol(name);
        super::next(name).or_else(|| beginnings.iter().find_map(loaded))
    }

    /// A symbol of its own or of a library that it needs.
    pub fn symbol(self, name: &CStr) -> Option<Address> {
        // SAFETY: the handle is never closed.
        NonNull::new(unsafe { libc::dlsym(self.0 as *mut c_void, name.as_ptr()) })
    }
}
