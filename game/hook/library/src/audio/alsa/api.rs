//! What the hook uses of libasound, as in `pcm.h` and `pcm_ioplug.h`.

use crate::os::modules::Library;
use crate::os::{Address, Opaque, Out, Text};
use std::cell::Cell;
use std::ffi::{CStr, c_int, c_long, c_uint, c_ulong, c_ushort};

pub const PLAYBACK: c_int = 0;
pub const NONBLOCK: c_int = 1;
pub const DRAINING: c_int = 5;

/// A `snd_pcm_t` that is open. Only a caller or libasound can give one.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pcm(Opaque);

/// A `snd_pcm_sw_params_t`, which only libasound can give.
#[repr(transparent)]
pub struct SoftwareParameters(Opaque);

/// What a plug-in may limit.
#[repr(C)]
pub enum Parameter {
    Access,
    Format,
    Channels,
    Rate,
    PeriodBytes,
    BufferBytes,
    Periods,
}

/// Where one channel's samples are. Both numbers are in bits.
#[repr(C)]
pub struct Area {
    pub start: *const u8,
    pub first: c_uint,
    pub step: c_uint,
}

/// `snd_pcm_ioplug_t`. libasound writes the cells.
#[repr(C)]
#[derive(Default)]
pub struct IoPlug {
    pub version: c_uint,
    pub name: Text<'static>,
    pub flags: c_uint,
    pub poll_fd: c_int,
    pub poll_events: c_uint,
    pub mmap_rw: c_uint,
    pub callbacks: Option<&'static Callbacks>,
    pub private_data: Opaque,
    pub pcm: Cell<Pcm>,
    pub stream: Cell<c_int>,
    pub state: Cell<c_int>,
    pub appl_ptr: Cell<c_ulong>,
    pub hw_ptr: Cell<c_ulong>,
    pub nonblock: Cell<c_int>,
    pub access: Cell<c_uint>,
    pub format: Cell<c_uint>,
    pub channels: Cell<c_uint>,
    pub rate: Cell<c_uint>,
    pub period_size: Cell<c_ulong>,
    pub buffer_size: Cell<c_ulong>,
}

/// A callback that is left to libasound.
type Unused = Option<extern "C" fn()>;

/// `snd_pcm_ioplug_callback_t`, of version 1.0.1.
#[repr(C)]
pub struct Callbacks {
    pub start: extern "C" fn(&IoPlug) -> c_int,
    pub stop: extern "C" fn(&IoPlug) -> c_int,
    pub pointer: extern "C" fn(&IoPlug) -> c_long,
    pub transfer: unsafe extern "C" fn(&IoPlug, *const Area, c_ulong, c_ulong) -> c_long,
    pub close: unsafe extern "C" fn(*mut IoPlug) -> c_int,
    pub hw_params: Unused,
    pub hw_free: Unused,
    pub sw_params: extern "C" fn(&IoPlug, SoftwareParameters) -> c_int,
    pub prepare: extern "C" fn(&IoPlug) -> c_int,
    pub drain: Unused,
    pub pause: extern "C" fn(&IoPlug, c_int) -> c_int,
    pub resume: Unused,
    pub poll_descriptors_count: Unused,
    pub poll_descriptors: Unused,
    pub poll_revents: extern "C" fn(&IoPlug, Opaque, c_uint, Out<c_ushort>) -> c_int,
    pub dump: Unused,
    pub delay: extern "C" fn(&IoPlug, Out<c_long>) -> c_int,
}

pub fn libasound(name: &CStr) -> Option<Address> {
    Library::named(&["libasound.", "libasound-"])?.symbol(name)
}

functions! {
    libasound;
    unsafe fn snd_pcm_ioplug_create(plug: &IoPlug, name: Text, stream: c_int, mode: c_int) -> c_int;
    unsafe fn snd_pcm_ioplug_set_param_list(
        plug: &IoPlug, what: Parameter, count: c_uint, values: *const c_uint,
    ) -> c_int;
    unsafe fn snd_pcm_ioplug_set_param_minmax(
        plug: &IoPlug, what: Parameter, least: c_uint, most: c_uint,
    ) -> c_int;
    safe fn snd_pcm_sw_params_get_avail_min(from: SoftwareParameters, out: Out<c_ulong>) -> c_int;
    safe fn snd_pcm_nonblock(pcm: Pcm, nonblock: c_int) -> c_int;
    safe fn snd_pcm_frames_to_bytes(pcm: Pcm, instants: c_long) -> isize;
}
