//! OpenAL, by way of OpenAL Soft's loopback device, which mixes only when it is asked to.

use crate::os::modules::Library;
use crate::os::{Address, Opaque, Text, active, core, find_stand_in};
use retake_events::SampleRate;
use retake_hook_core::audio::DeviceId;
use retake_hook_core::thread::as_system;
use std::ffi::{CStr, c_int};

const RATE: SampleRate = SampleRate(48_000);
/// `ALC_FREQUENCY`, then `ALC_FORMAT_CHANNELS_SOFT` of stereo and `ALC_FORMAT_TYPE_SOFT` of float.
const FORMAT: [[c_int; 2]; 3] = [[0x1007, RATE.0 as c_int], [0x1990, 0x1501], [0x1991, 0x1406]];

/// A name and a value. A list of them ends in a lone zero.
type Attribute = [c_int; 2];

fn openal(name: &CStr) -> Option<Address> {
    Library::named(&["libopenal", "libOpenAL"])?.symbol(name)
}

mod al {
    use super::{Address, Attribute, Opaque, Text, c_int, openal};

    functions! {
        openal;
        safe fn alcLoopbackOpenDeviceSOFT(name: Text) -> Opaque;
        unsafe fn alcCreateContext(device: Opaque, attributes: *const Attribute) -> Opaque;
        unsafe fn alcRenderSamplesSOFT(device: Opaque, out: *mut f32, instants: c_int);
        safe fn alcGetProcAddress(device: Opaque, name: Text) -> Option<Address>;
    }

    functions! {
        super::extension;
        unsafe fn alcResetDeviceSOFT(device: Opaque, attributes: *const Attribute) -> u8;
    }
}

fn id(device: Opaque) -> DeviceId {
    DeviceId { library: "OpenAL", number: device.address() }
}

/// # Safety
/// The list is null, or has its end.
unsafe fn with_our_format(mut next: *const Attribute) -> Vec<Attribute> {
    let mut list = Vec::new();
    // SAFETY: the caller's promise.
    unsafe {
        while !next.is_null() && *next.cast::<c_int>() != 0 {
            list.push(*next);
            next = next.add(1);
        }
    }
    list.retain(|it| FORMAT.iter().all(|ours| ours[0] != it[0]));
    list.extend(FORMAT.into_iter().chain([[0, 0]]));
    list
}

/// What a game looks up to manage its device, which a loopback device would refuse.
mod extensions {
    use super::{Attribute, Opaque, Text, al, as_system, core, id, with_our_format};

    /// # Safety
    /// The device is open, and the list is null or has its end.
    unsafe fn reset(device: Opaque, attributes: *const Attribute) -> u8 {
        // SAFETY: the caller's promise.
        as_system(|| unsafe {
            al::alcResetDeviceSOFT(device, with_our_format(attributes).as_ptr())
        })
    }

    stand_ins! {
        #[inline(never)] real = super::openal;

        fn alcDevicePauseSOFT(device: Opaque) {
            core().audio.set_paused(id(device), true);
        }

        fn alcDeviceResumeSOFT(device: Opaque) {
            core().audio.set_paused(id(device), false);
        }

        fn alcResetDeviceSOFT(device: Opaque, attributes: *const Attribute) -> u8 {
            // SAFETY: these are the call's own arguments.
            unsafe { reset(device, attributes) }
        }

        fn alcReopenDeviceSOFT(device: Opaque, name: Text, attributes: *const Attribute) -> u8 {
            // SAFETY: these are the call's own arguments.
            unsafe { reset(device, attributes) }
        }
    }
}

/// Some versions of the library have these only for those who look them up.
fn extension(name: &CStr) -> Option<Address> {
    openal(name).or_else(|| al::alcGetProcAddress(Opaque::NULL, name.into()))
}

stand_ins! {
    #[unsafe(no_mangle)] real = openal;

    fn alcOpenDevice(name: Text) -> Opaque {
        if active().is_none() {
            return real();
        }
        as_system(|| al::alcLoopbackOpenDeviceSOFT(Text::default()))
    }

    fn alcCreateContext(device: Opaque, attributes: *const Attribute) -> Opaque {
        if active().is_none() {
            return real();
        }
        // SAFETY: the caller gives such a list.
        let list = unsafe { with_our_format(attributes) };
        // SAFETY: the device is the caller's, and the list has its end.
        let context = as_system(|| unsafe { al::alcCreateContext(device, list.as_ptr()) });
        if !context.is_null() {
            // SAFETY: closing the device ends this, and its format is pairs of floats.
            super::open(id(device), RATE, move |out| unsafe {
                al::alcRenderSamplesSOFT(device, out.as_mut_ptr(), (out.len() / 2) as c_int);
            });
        }
        context
    }

    fn alcGetProcAddress(device: Opaque, name: Text) -> Option<Address> {
        let ours = [STAND_INS, extensions::STAND_INS].iter().find_map(|it| find_stand_in(it, name));
        let ours = ours.filter(|_| active().is_some_and(|core| core.rules.private_devices));
        real().map(|real| ours.unwrap_or(real))
    }

    fn alcDestroyContext(context: Opaque) {
        as_system(real);
    }

    fn alcCloseDevice(device: Opaque) -> u8 {
        active().inspect(|core| core.audio.close(id(device)));
        as_system(real)
    }
}
