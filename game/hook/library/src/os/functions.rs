//! Calling C functions that are found at run time, and standing in for them.
//!
//! Every function has its C signature written out. As in an `extern` block, whoever writes one
//! vouches for it; the types of [`super::c_types`] then let most bodies be safe code.

use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// Where a function is.
pub type Address = NonNull<c_void>;

/// A function of ours, with the name of the one that it stands in for.
pub type StandIn = (&'static str, *const c_void);

/// A function that is looked up when it is first needed.
pub struct Symbol {
    /// The first that is found counts.
    names: &'static [&'static str],
    find: fn(&CStr) -> Option<Address>,
    address: AtomicPtr<c_void>,
}

impl Symbol {
    pub const fn new(names: &'static [&'static str], find: fn(&CStr) -> Option<Address>) -> Self {
        Self { names, find, address: AtomicPtr::new(ptr::null_mut()) }
    }

    #[inline]
    pub fn get(&self) -> Option<Address> {
        NonNull::new(self.address.load(Relaxed)).or_else(|| self.look_up())
    }

    /// No result can stand for a function that is not there, so that ends the process.
    #[inline]
    pub fn require(&self) -> Address {
        self.get().unwrap_or_else(|| self.missing())
    }

    /// This does not allocate, as `malloc` is among the functions.
    #[cold]
    fn look_up(&self) -> Option<Address> {
        let address = self.names.iter().find_map(|name| {
            let mut text = [0; 128];
            text[..name.len()].copy_from_slice(name.as_bytes());
            (self.find)(CStr::from_bytes_until_nul(&text).ok()?)
        })?;
        self.address.store(address.as_ptr(), Relaxed);
        Some(address)
    }

    #[cold]
    fn missing(&self) -> ! {
        eprintln!(
            "retake: none of the game's libraries has the function {}, which Retake needs. Give the \
             game a newer version of the library that it belongs to",
            self.names.join(" or ")
        );
        std::process::abort()
    }
}

/// The function that a symbol would mean without the hook.
pub fn next(name: &CStr) -> Option<Address> {
    // glibc keeps an older condition variable too, which `dlsym` may prefer.
    let has_twin =
        name.to_bytes().starts_with(b"pthread_cond_") && name != c"pthread_cond_clockwait";
    // SAFETY: both take any name.
    NonNull::new(unsafe {
        if has_twin {
            libc::dlvsym(libc::RTLD_NEXT, name.as_ptr(), c"GLIBC_2.3.2".as_ptr())
        } else {
            libc::dlsym(libc::RTLD_NEXT, name.as_ptr())
        }
    })
}

/// Ours of this name, if a list has one.
pub fn find_stand_in(list: &[StandIn], name: super::Text) -> Option<Address> {
    NonNull::new(list.iter().find(|(known, _)| known.as_bytes() == name.bytes())?.1.cast_mut())
}

/// Keeps a call from being made twice, which for `free` and its like would not be the same.
pub fn once<T>(call: impl FnOnce() -> T) -> impl FnOnce() -> T {
    call
}

/// Declares a table of C functions that `$find` finds, as an `extern` block would. Each is `safe` or
/// `unsafe`, and may have other names after a `|`. For one that may be missing, ask `NAME::exists()`.
macro_rules! functions {
    (
        $find:path;
        $(
            $(#[$attribute:meta])*
            $safety:ident fn $name:ident $(| $alias:ident)*
                ($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)?;
        )*
    ) => {$(
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        pub enum $name {}

        impl $name {
            fn symbol() -> &'static $crate::os::Symbol {
                static SYMBOL: $crate::os::Symbol =
                    $crate::os::Symbol::new(&[stringify!($name) $(, stringify!($alias))*], $find);
                &SYMBOL
            }

            #[allow(dead_code)]
            pub fn exists() -> bool {
                Self::symbol().get().is_some()
            }
        }

        functions!(@$safety $(#[$attribute])* $name($($argument: $type),*) $(-> $result)? {
            functions!(@call $name::symbol(), ($($argument: $type),*) $(-> $result)?)
        });
    )*};
    (@safe $(#[$attribute:meta])* $name:ident $($rest:tt)*) => {
        $(#[$attribute])* pub fn $name $($rest)*
    };
    (@unsafe $(#[$attribute:meta])* $name:ident $($rest:tt)*) => {
        $(#[$attribute])* pub unsafe fn $name $($rest)*
    };
    (@call $symbol:expr, ($($argument:ident: $type:ty),*) $(-> $result:ty)?) => {{
        type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
        let address = $symbol.require();
        #[allow(clippy::macro_metavars_in_unsafe)]
        // SAFETY: the declaration vouches for the signature, and says whether callers must be
        // `unsafe`. A stand-in passes on the arguments that were meant for this very function.
        unsafe { std::mem::transmute::<$crate::os::Address, Function>(address)($($argument),*) }
    }};
}

/// Defines C functions that stand in for those that `$find` finds, under each of the names before
/// the arguments. In a body, `$real()` makes the call that was meant.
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
        pub const STAND_INS: &[$crate::os::StandIn] =
            &[$($((stringify!($name), $name as *const std::ffi::c_void),)+)*];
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
        unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            #[allow(unused_variables)]
            let $real = stand_ins!(@real $find, $name($($argument: $type),*) $(-> $result)?);
            $body
        }
    };
    (@real $find:path, $name:ident $($signature:tt)*) => {
        $crate::os::once(move || {
            static SYMBOL: $crate::os::Symbol = $crate::os::Symbol::new(&[stringify!($name)], $find);
            functions!(@call SYMBOL, $($signature)*)
        })
    };
}

/// Exports stand-ins for functions of libc, whose bodies have the [`Caller`](super::Caller) too.
///
/// A function with a variable list of arguments is declared with the most that it takes. On x86-64
/// the two are called alike.
macro_rules! with_caller {
    (
        $real:ident, $caller:ident;
        $(fn $($name:ident)|+ ($($arguments:tt)*) -> $result:ty $body:block)*
    ) => {
        $(with_caller!(@names $real $caller [$($name)+] ($($arguments)*) $result $body);)*
    };
    (@names $real:ident $caller:ident [$($name:ident)+] $arguments:tt $result:ty $body:block) => {
        $(with_caller!(@one $real $caller $name $arguments $result $body);)+
    };
    (
        @one $real:ident $caller:ident
        $name:ident ($($argument:ident: $type:ty),* $(,)?) $result:ty $body:block
    ) => {
        const _: () = {
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name() {
                std::arch::naked_asm!("movq xmm0, [rsp]", "jmp {}", sym stand_in)
            }

            #[allow(unused_variables)]
            unsafe extern "C" fn stand_in($caller: $crate::os::Caller, $($argument: $type),*) -> $result {
                let $real =
                    stand_ins!(@real $crate::os::next, $name($($argument: $type),*) -> $result);
                $body
            }
        };
    };
}

/// As [`with_caller!`], but a body runs only for the game's calls, unless it has a name for the
/// answer to that question in brackets.
macro_rules! interpose {
    (
        $real:ident;
        $(fn $([$ours:ident])? $($name:ident)|+ ($($arguments:tt)*) -> $result:ty $body:block)*
    ) => {
        $(interpose!(@one $real [$($ours)?] [$($name)+] ($($arguments)*) $result $body);)*
    };
    (@one $real:ident [] $names:tt $arguments:tt $result:ty $body:block) => {
        interpose!(@one $real [ours] $names $arguments $result { if ours $body else { $real() } });
    };
    (@one $real:ident [$ours:ident] $names:tt $arguments:tt $result:ty $body:block) => {
        with_caller!(@names $real caller $names $arguments $result {
            let $ours = $crate::os::is_game(caller);
            $body
        });
    };
}
