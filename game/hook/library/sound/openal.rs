//! OpenAL, by way of OpenAL Soft's loopback device, which mixes only when it is asked to.

use super::Kind;
use crate::os::{Handle, Text, modules};
use crate::world::{self, as_system};
use retake_events::SampleRate;
use std::ffi::{CStr, c_int};

const RATE: SampleRate = SampleRate(48_000);
/// `ALC_FREQUENCY`, then `ALC_FORMAT_CHANNELS_SOFT` of stereo and `ALC_FORMAT_TYPE_SOFT` of float.
const FORMAT: [[c_int; 2]; 3] = [[0x1007, RATE.0 as c_int], [0x1990, 0x1501], [0x1991, 0x1406]];

fn openal(name: &CStr) -> Handle {
    modules::symbol_in(&["libopenal", "libOpenAL"], name)
}

stand_ins! {
    #[unsafe(no_mangle)] real = openal;

    fn alcOpenDevice(name: Text) -> Handle {
        if !world::is_active() {
            return real();
        }
        as_system(|| call!(openal, alcLoopbackOpenDeviceSOFT(0usize) -> Handle))
    }

    fn alcCreateContext(device: Handle, attributes: *const [c_int; 2]) -> Handle {
        if !world::is_active() {
            return real();
        }
        // Pairs of a name and a value, up to a lone zero.
        let given = (0..).map(|index| attributes.wrapping_add(index));
        let given = given.take_while(|&pair| !attributes.is_null() && *pair.cast::<c_int>() != 0);
        let kept = given.map(|pair| *pair).filter(|it| FORMAT.iter().all(|ours| ours[0] != it[0]));
        let all: Vec<_> = kept.chain(FORMAT).chain([[0, 0]]).collect();
        let context = as_system(|| call!(openal, alcCreateContext(device, all.as_ptr()) -> Handle));
        if !context.is_null() {
            super::open(Kind::OpenAl(device.addr()), RATE, move |out| {
                call!(openal, alcRenderSamplesSOFT(device, out.as_mut_ptr(), out.len() / 2));
            });
        }
        context
    }

    fn alcDestroyContext(context: Handle) {
        as_system(real);
    }

    fn alcCloseDevice(device: Handle) -> bool {
        super::close(Kind::OpenAl(device.addr()));
        as_system(real)
    }
}
