//! Taking over a C symbol, and calling the function that it used to mean.

use super::{Handle, Text};
use std::ffi::CStr;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

unsafe extern "C" {
    fn dlsym(module: Handle, name: Text) -> Handle;
    fn dlvsym(module: Handle, name: Text, version: Text) -> Handle;
}

/// Where a call came from. It travels in the first floating-point register, which leaves every
/// integer argument where it was.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Caller(f64);

impl Caller {
    pub fn address(self) -> usize {
        self.0.to_bits() as usize
    }
}

/// A function that is looked up by name when it is first needed.
pub struct Symbol {
    name: &'static CStr,
    address: AtomicPtr<std::ffi::c_void>,
}

impl Symbol {
    /// `name` ends in a zero.
    pub const fn new(name: &'static str) -> Self {
        let Ok(name) = CStr::from_bytes_with_nul(name.as_bytes()) else { panic!("no final zero") };
        Self { name, address: AtomicPtr::new(ptr::null_mut()) }
    }

    pub fn address(&self, find: fn(&CStr) -> Handle) -> Handle {
        if self.address.load(Relaxed).is_null() {
            self.address.store(find(self.name), Relaxed);
        }
        self.address.load(Relaxed)
    }
}

/// The function that a symbol would mean without the hook.
pub fn next(name: &CStr) -> Handle {
    const NEXT: Handle = ptr::without_provenance_mut(usize::MAX);
    // SAFETY: both take any name.
    unsafe {
        // glibc keeps an older condition variable too, which `dlsym` may prefer.
        let newer =
            name.to_bytes().starts_with(b"pthread_cond_") && name != c"pthread_cond_clockwait";
        if newer {
            dlvsym(NEXT, name.as_ptr(), c"GLIBC_2.3.2".as_ptr())
        } else {
            dlsym(NEXT, name.as_ptr())
        }
    }
}

/// Calls the C function that `$find` finds by name, as in `call!(next, close(file) -> c_int)`. The
/// arguments must have its C types. If there is no such function, the result is zero.
macro_rules! call {
    (@any $argument:expr) => { _ };
    ($find:path, $name:ident($($argument:expr),* $(,)?)) => {
        call!($find, $name($($argument),*) -> ())
    };
    ($find:path, $name:ident($($argument:expr),* $(,)?) -> $result:ty) => {{
        static SYMBOL: $crate::os::Symbol =
            $crate::os::Symbol::new(concat!(stringify!($name), "\0"));
        let address = SYMBOL.address($find);
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        // SAFETY: each use follows the function's C declaration, and zero is a value of every C type.
        unsafe {
            match std::mem::transmute::<
                $crate::os::Handle,
                Option<unsafe extern "C" fn($(call!(@any $argument)),*) -> $result>,
            >(address) {
                Some(function) => function($($argument),*),
                None => std::mem::zeroed::<$result>(),
            }
        }
    }};
}

/// Defines C functions that stand in for those that `$find` finds, under each of the names before
/// the arguments. In a body, `$real()` makes the call that was meant. A body may trust the
/// arguments as far as the real function does.
///
/// `$attribute` goes on each, and the module's `STAND_INS` lists them all.
macro_rules! stand_ins {
    (
        #[$attribute:meta] $real:ident = $find:path;
        $(fn $($name:ident)|+ ($($arguments:tt)*) $(-> $result:ty)? $body:block)*
    ) => {
        $(stand_ins!(
            @names #[$attribute] $real $find, [$($name)+] ($($arguments)*) ($($result)?) $body
        );)*

        #[allow(dead_code)]
        pub const STAND_INS: &[(&str, $crate::os::Handle)] =
            &[$($((stringify!($name), $name as $crate::os::Handle),)+)*];
    };
    (
        @names #[$attribute:meta] $real:ident $find:path,
        [$($name:ident)+] $arguments:tt $result:tt $body:block
    ) => {
        $(stand_ins!(@one #[$attribute] $real $find, $name $arguments $result $body);)+
    };
    (
        @one #[$attribute:meta] $real:ident $find:path,
        $name:ident ($($argument:ident: $type:ty),* $(,)?) ($($result:ty)?) $body:block
    ) => {
        #[$attribute]
        #[allow(unused_unsafe, unused_variables)]
        unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            let $real = || call!($find, $name($($argument),*) $(-> $result)?);
            // SAFETY: the caller keeps the contract of the function that this stands in for.
            unsafe { $body }
        }
    };
}

/// Exports stand-ins for functions of libc. A body runs only for the game's calls, unless it has a
/// name for the answer to that question in brackets; `$real()` is as in [`stand_ins!`].
macro_rules! interpose {
    (
       $real:ident; $(fn $([$ours:ident])? $($name:ident)|+ ($($arguments:tt)*
   ) -> $result:ty $body:block)*) => {
        $(interpose!(@names $real [$($ours)?] [$($name)+] ($($arguments)*) $result $body);)*
    };
    (@names $real:ident $ours:tt [$($name:ident)+] $arguments:tt $result:ty $body:block) => {
        $(interpose!(@one $real $ours $name $arguments $result $body);)+
    };
    (@one $real:ident [] $name:ident $arguments:tt $result:ty $body:block) => {
        interpose!(@one $real [ours] $name $arguments $result { if ours $body else { $real() } });
    };
    (
        @one $real:ident [$ours:ident]
        $name:ident ($($argument:ident: $type:ty),* $(,)?) $result:ty $body:block
    ) => {
        const _: () = {
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name() {
                std::arch::naked_asm!("movq xmm0, [rsp]", "jmp {}", sym stand_in)
            }

            #[allow(unused_unsafe)]
            unsafe extern "C" fn stand_in(
                caller: $crate::os::Caller, $($argument: $type),*
            ) -> $result {
                let $real = || call!($crate::os::next, $name($($argument),*) -> $result);
                let $ours = $crate::world::is_game(caller);
                // SAFETY: the caller keeps the contract of the function that this stands in for.
                unsafe { $body }
            }
        };
    };
}
