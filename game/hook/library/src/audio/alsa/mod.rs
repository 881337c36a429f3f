//! ALSA. Whichever device a game asks for, it gets the hook's own. SDL, which plays live sound under
//! `as_system`, gets the real ones.

mod api;
mod plugin;
mod stream;
mod writes;

use crate::os::{Opaque, Out, Text, core, has_private_devices};
use api::{Pcm, libasound};
use std::ffi::{CStr, c_char, c_int, c_long, c_ulong};

/// The only device, as libasound keeps one in a list.
const HINT: &CStr = c"NAMEdefault|DESCRetake|IOIDOutput";

fn open(out: Out<Pcm>, name: Text, direction: c_int, mode: c_int) -> c_int {
    if direction != api::PLAYBACK {
        return -libc::ENOENT;
    }
    plugin::open(name, mode).map(|pcm| out.set(pcm)).err().unwrap_or(0)
}

stand_ins! {
    #[unsafe(no_mangle)] real = libasound;

    fn snd_pcm_open(out: Out<Pcm>, name: Text, direction: c_int, mode: c_int) -> c_int {
        if has_private_devices() { open(out, name, direction, mode) } else { real() }
    }

    fn snd_pcm_open_lconf(
        out: Out<Pcm>, name: Text, direction: c_int, mode: c_int, configuration: Opaque
    ) -> c_int {
        if has_private_devices() { open(out, name, direction, mode) } else { real() }
    }

    fn snd_pcm_writei(pcm: Pcm, samples: *const u8, count: c_ulong) -> c_long {
        let Some(stream) = plugin::stream_of(pcm) else { return real() };
        // SAFETY: these are the call's own arguments.
        let written = unsafe { writes::write(pcm, &stream, samples, count, real) };
        // Some games try again at once, for as long as it takes.
        let is_early = written == writes::TRY_AGAIN;
        if is_early {
            core().idle();
        }
        let next = stream.with(|state| (!state.is_ready()).then_some(state.next_question));
        core().expect_nothing_until(next.filter(|_| is_early).unwrap_or_default());
        written
    }

    fn snd_device_name_hint(card: c_int, interface: Text, out: Out<*mut *mut c_char>) -> c_int {
        if !has_private_devices() {
            return real();
        }
        // SAFETY: the list has room for one hint and its end. libasound frees both with `free`.
        unsafe {
            let list = libc::calloc(2, size_of::<*mut c_char>()).cast::<*mut c_char>();
            if list.is_null() {
                return -libc::ENOMEM;
            }
            if interface.bytes() == b"pcm" {
                list.write(libc::strdup(HINT.as_ptr()));
            }
            out.set(list);
        }
        0
    }
}
