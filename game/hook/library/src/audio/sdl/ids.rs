//! SDL's numbers for devices.

use crate::os::core;
use retake_hook_core::audio::DeviceId;

pub const LIBRARY: &str = "SDL";

pub fn id(device: u32) -> DeviceId {
    DeviceId { library: LIBRARY, number: device as usize }
}

/// The lowest number from `first` on that is not in use.
pub fn free(first: u32) -> u32 {
    (first..u32::MAX).find(|&device| core().audio.rate_of(id(device)).is_none()).unwrap_or(first)
}
