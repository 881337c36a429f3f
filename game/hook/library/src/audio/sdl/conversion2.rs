//! SDL2's ways to convert and mix sound. The original and sdl2-compat give different samples, so the
//! hook does the work itself.

use crate::os::{Opaque, items};
use crate::sdl::api2;
use retake_events::SampleRate;
use retake_hook_core::Lock;
use retake_hook_core::audio::{Converter, Format, Spec};
use std::borrow::Cow;
use std::ffi::c_int;

/// `SDL_AudioCVT`.
#[repr(C, packed)]
struct Conversion {
    needed: c_int,
    encodings: [u16; 2],
    rate_ratio: f64,
    buffer: *mut u8,
    length: c_int,
    converted_length: c_int,
    room_factor: c_int,
    length_ratio: f64,
    /// SDL's own list of filters, which is ours to use: the two numbers of channels, and of rates.
    private: [usize; 10],
    filter_index: c_int,
}

/// What the game has for an `SDL_AudioStream`.
type Stream = Lock<Converter>;

fn spec(encoding: u16, channels: usize, rate: usize) -> Spec {
    (Format { encoding, channels }, SampleRate(rate as u32))
}

fn refuse() -> c_int {
    // SAFETY: the text has no `%`.
    unsafe { api2::SDL_SetError(c"Invalid audio format or stream".into()) }
}

/// # Safety
/// `out` has room for that many bytes.
unsafe fn take(converter: &mut Converter, out: *mut u8, room: usize) -> c_int {
    let length = room.min(converter.output.len());
    let length = length - length % converter.instant_bytes();
    // SAFETY: the caller's promise.
    unsafe { out.copy_from(converter.output.make_contiguous().as_ptr(), length) };
    converter.output.drain(..length);
    length as c_int
}

/// Adds sound to other sound.
///
/// # Safety
/// Each has that many bytes.
pub unsafe fn mix(to: Opaque, from: Opaque, encoding: u16, bytes: u32, volume: c_int) {
    let format = Format { encoding, channels: 1 };
    if format.is_valid() && volume != 0 && !to.is_null() {
        let overlaps = from.address().abs_diff(to.address()) < bytes as usize;
        // SAFETY: the caller's promise. If the two overlap, the source is copied first.
        let (from, to) = unsafe {
            let from = items(from.address() as *const u8, bytes);
            let from = if overlaps { Cow::Owned(from.to_vec()) } else { Cow::Borrowed(from) };
            (from, std::slice::from_raw_parts_mut(to.address() as *mut u8, bytes as usize))
        };
        format.add(&from, volume as i16, to);
    }
}

patches! {
    real;

    fn SDL_BuildAudioCVT(
        out: crate::os::Out<Conversion>, from_encoding: u16, from_channels: u8, from_rate: u32,
        to_encoding: u16, to_channels: u8, to_rate: u32
    ) -> c_int {
        let mut private = [0; 10];
        let numbers = [from_channels.into(), to_channels.into(), from_rate, to_rate];
        private[..4].copy_from_slice(&numbers.map(|number| number as usize));
        let from = spec(from_encoding, private[0], private[2]);
        let to = spec(to_encoding, private[1], private[3]);
        if out.is_null() || !Converter::accepts(from) || !Converter::accepts(to) {
            return refuse();
        }
        let rate_ratio = f64::from(to_rate) / f64::from(from_rate);
        let length_ratio = rate_ratio * to.0.bytes() as f64 / from.0.bytes() as f64;
        out.set(Conversion {
            needed: (from != to).into(),
            encodings: [from_encoding, to_encoding],
            rate_ratio,
            buffer: std::ptr::null_mut(),
            length: 0,
            converted_length: 0,
            room_factor: length_ratio.ceil() as c_int,
            length_ratio,
            private,
            filter_index: 0,
        });
        (from != to).into()
    }

    fn SDL_ConvertAudio(job: *mut Conversion) -> c_int {
        // SAFETY: the caller's struct is null, or was filled in by `SDL_BuildAudioCVT`.
        let Some(job) = (unsafe { job.as_mut() }) else { return refuse() };
        let Conversion { encodings, private, buffer, length, room_factor, .. } = *job;
        let [from, to] = [0, 1].map(|side| spec(encodings[side], private[side], private[side + 2]));
        job.converted_length = length;
        if job.needed == 0 {
            return 0;
        }
        let Some(mut converter) = Converter::new(from, to).filter(|_| !buffer.is_null()) else {
            return refuse();
        };
        // SAFETY: the game has filled in that length, and left room for the factor that it was told.
        unsafe {
            converter.put(items(buffer, length));
            converter.flush();
            let room = length.max(0) as usize * room_factor as usize;
            job.converted_length = take(&mut converter, buffer, room);
        }
        0
    }

    fn SDL_NewAudioStream(
        from_encoding: u16, from_channels: u8, from_rate: u32, to_encoding: u16, to_channels: u8,
        to_rate: u32
    ) -> Option<Box<Stream>> {
        let from = spec(from_encoding, from_channels.into(), from_rate as usize);
        let converter = Converter::new(from, spec(to_encoding, to_channels.into(), to_rate as usize));
        if converter.is_none() {
            refuse();
        }
        converter.map(Lock::new).map(Box::new)
    }

    fn SDL_AudioStreamPut(stream: Option<&Stream>, samples: *const u8, length: c_int) -> c_int {
        let Some(stream) = stream else { return refuse() };
        // SAFETY: the caller has that many.
        stream.lock().put(unsafe { items(samples, length) });
        0
    }

    fn SDL_AudioStreamGet(stream: Option<&Stream>, out: *mut u8, room: c_int) -> c_int {
        let Some(stream) = stream.filter(|_| !out.is_null()) else { return refuse() };
        // SAFETY: the caller has that much room.
        unsafe { take(&mut stream.lock(), out, room.max(0) as usize) }
    }

    fn SDL_AudioStreamAvailable(stream: Option<&Stream>) -> c_int {
        stream.map_or(0, |stream| stream.lock().output.len() as c_int)
    }

    fn SDL_AudioStreamFlush(stream: Option<&Stream>) -> c_int {
        stream.inspect(|stream| stream.lock().flush()).map_or_else(refuse, |_| 0)
    }

    fn SDL_AudioStreamClear(stream: Option<&Stream>) {
        stream.inspect(|stream| stream.lock().clear());
    }

    fn SDL_FreeAudioStream(stream: *mut Stream) {
        if !stream.is_null() {
            // SAFETY: `SDL_NewAudioStream` made the box, and the game is done with it.
            drop(unsafe { Box::from_raw(stream) });
        }
    }

    fn SDL_MixAudioFormat(to: Opaque, from: Opaque, encoding: u16, bytes: u32, volume: c_int) {
        // SAFETY: these are the call's own arguments.
        unsafe { mix(to, from, encoding, bytes, volume) };
    }
}
