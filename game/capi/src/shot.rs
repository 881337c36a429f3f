//! What a draw reads and hands over.

use crate::boundary::{Array, Strings, Text, Versioned, present};
use crate::status::{misuse, quiet};
use retake_sdk::{self as sdk, Channels, Shot, Size};
use std::ffi::c_void;

const CHANNELS: [Channels; 6] =
    [Channels::Rgba, Channels::Bgra, Channels::Argb, Channels::Abgr, Channels::Rgb, Channels::Bgr];

pub struct ShotHandle<'a, 'b> {
    pub shot: &'a mut Shot<'b>,
    pub strings: &'a Strings,
}

type Handle<'h, 'a, 'b> = Option<&'h mut ShotHandle<'a, 'b>>;

#[repr(C)]
pub struct Picture {
    size: usize,
    pixels: Array<u8>,
    width: u32,
    height: u32,
    stride: usize,
    channels: i32,
    bottom_up: bool,
}

#[repr(C)]
pub struct Cost {
    size: usize,
    track: Text,
    scenario: Text,
    distance: f32,
    percent: f32,
    cpu_ms: f32,
    gpu_ms: f32,
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_blend(shot: Handle) -> f32 {
    quiet(|| Ok(present(shot)?.shot.blend()))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_size(shot: Handle, width: Option<&mut u32>, height: Option<&mut u32>) {
    quiet(|| {
        if let Some(size) = present(shot)?.shot.size() {
            (*present(width)?, *present(height)?) = (size.width, size.height);
        }
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_option(shot: Handle, name: Text) -> Text {
    quiet(|| {
        let ShotHandle { shot, strings } = present(shot)?;
        Ok(shot.option(&name.read()).map(|value| strings.get(value)).unwrap_or_default())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_is_shown(shot: Handle) -> bool {
    quiet(|| Ok(present(shot)?.shot.is_shown()))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_is_wanted(shot: Handle) -> bool {
    quiet(|| Ok(present(shot)?.shot.is_wanted()))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_submit(shot: Handle, picture: Versioned<Picture>) {
    quiet(|| {
        let Picture { ref pixels, width, height, stride, channels, bottom_up, .. } =
            *picture.read()?;
        let known = usize::try_from(channels).ok().and_then(|index| CHANNELS.get(index));
        let channels = *known.ok_or_else(|| {
            misuse(format!("a picture's `channels` is {channels}: use one such as RETAKE_RGBA"))
        })?;
        let row = (width as usize).saturating_mul(channels.bytes());
        let stride = if stride == 0 { row } else { stride };
        let count = stride.saturating_mul(height.saturating_sub(1) as usize).saturating_add(row);
        let size = Size::new(width, height);
        let picture = sdk::Picture::new(pixels.read(count)?, size, channels).stride(stride);
        present(shot)?.shot.submit(if bottom_up { picture.bottom_up() } else { picture });
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_submit_in_place(
    shot: Handle,
    width: u32,
    height: u32,
    paint: Option<extern "C" fn(*mut c_void, *mut u8)>,
    context: *mut c_void,
) {
    quiet(|| {
        let paint =
            paint.ok_or_else(|| misuse("retake_submit_in_place needs a `paint` function"))?;
        let size = Size::new(width, height);
        present(shot)?.shot.submit_in_place(size, |pixels| paint(context, pixels.as_mut_ptr()));
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_profile(shot: Handle, cost: Versioned<Cost>) {
    quiet(|| {
        let Cost { track, scenario, distance, percent, cpu_ms, gpu_ms, .. } = *cost.read()?;
        let (track, scenario) = (track.read(), scenario.read());
        let cost = sdk::Cost::new(&track, distance, cpu_ms, gpu_ms).scenario(&scenario);
        present(shot)?.shot.profile(if percent == 0.0 { cost } else { cost.percent(percent) });
        Ok(())
    });
}
