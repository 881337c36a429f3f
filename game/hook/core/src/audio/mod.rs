//! The game's own sound. Its devices are not real: at the end of each frame, each is asked for
//! exactly that frame's samples.

mod blocks;
mod convert;
mod format;
mod playback;
mod track;

pub use blocks::{dividing_block, frame_block, take_blocks};
pub use convert::{Converter, Spec};
pub use format::Format;
pub use playback::{Phase, Playback};
pub use track::Track;

use crate::Lock;
use retake_events::{Frame, Rate, SampleRate};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Samples a second that a device may have.
pub const RATES: RangeInclusive<u32> = 4000..=384_000;

/// Names a device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeviceId {
    /// The library that opened it.
    pub library: &'static str,
    /// What that library calls it.
    pub number: usize,
}

type Source = Arc<dyn Fn(&mut [f32]) + Send + Sync>;

#[derive(Clone)]
struct Device {
    id: DeviceId,
    rate: SampleRate,
    paused: bool,
    /// While the game holds a lock, its callback must not run.
    locks: u32,
    source: Source,
}

/// The devices that are open, oldest first.
#[derive(Default)]
pub struct Graph {
    devices: Lock<Vec<Device>>,
}

impl Graph {
    /// Opens a device. `source` fills silence with the next samples, left and right in turn.
    pub fn open(
        &self,
        id: DeviceId,
        rate: SampleRate,
        source: impl Fn(&mut [f32]) + Send + Sync + 'static,
    ) {
        self.close(id);
        let source = Arc::new(source);
        self.devices.lock().push(Device { id, rate, paused: false, locks: 0, source });
    }

    /// Closes a device, if it is open.
    pub fn close(&self, id: DeviceId) {
        self.devices.lock().retain(|device| device.id != id);
    }

    /// Closes all that a library opened.
    pub fn close_all(&self, library: &str) {
        self.devices.lock().retain(|device| device.id.library != library);
    }

    /// A device's rate, if it is open.
    pub fn rate_of(&self, id: DeviceId) -> Option<SampleRate> {
        self.with(id, |device| device.rate)
    }

    /// Whether a device is paused, if it is open.
    pub fn is_paused(&self, id: DeviceId) -> Option<bool> {
        self.with(id, |device| device.paused)
    }

    /// Pauses or resumes a device.
    pub fn set_paused(&self, id: DeviceId, paused: bool) {
        self.with(id, |device| device.paused = paused);
    }

    /// Notes that the game took (1) or gave up (-1) a lock on a device.
    pub fn change_locks(&self, id: DeviceId, by: i32) {
        self.with(id, |device| device.locks = device.locks.saturating_add_signed(by));
    }

    /// How many devices are playing.
    pub fn playing(&self) -> usize {
        self.devices.lock().iter().filter(|device| !device.paused).count()
    }

    /// The rate of the mix, which is that of the oldest device.
    pub(crate) fn rate(&self) -> Option<SampleRate> {
        self.devices.lock().first().map(|device| device.rate)
    }

    /// A frame's sound from all devices.
    pub(crate) fn mix(&self, frames: Rate, frame: Frame, rate: SampleRate) -> Vec<f32> {
        let silence = |rate| {
            let start = |frame| frames.sample_of(frame, rate).0;
            vec![0.0; 2 * (start(frame.next()) - start(frame)) as usize]
        };
        let mut mix = silence(rate);
        let ids: Vec<_> = self.devices.lock().iter().map(|device| device.id).collect();
        // One device's callback may close another.
        let devices = ids.into_iter().filter_map(|id| self.with(id, |device| device.clone()));
        for (index, device) in devices.filter(|it| !it.paused && it.locks == 0).enumerate() {
            if index == 0 && device.rate == rate {
                (device.source)(&mut mix);
                // As a sum would: the check tells the two zeros apart.
                mix.iter_mut().for_each(|sample| *sample += 0.0);
            } else {
                let mut samples = silence(device.rate);
                (device.source)(&mut samples);
                add_stretched(&samples, &mut mix);
            }
        }
        mix
    }

    fn with<T>(&self, id: DeviceId, work: impl FnOnce(&mut Device) -> T) -> Option<T> {
        self.devices.lock().iter_mut().find(|device| device.id == id).map(work)
    }
}

/// Adds samples that last as long as `mix` does. At another rate they are interpolated, which is
/// rough, but few games open two devices.
fn add_stretched(samples: &[f32], mix: &mut [f32]) {
    if samples.len() == mix.len() {
        return mix.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample);
    }
    let (from, to) = (samples.as_chunks::<2>().0, mix.as_chunks_mut::<2>().0);
    let (Some(last), step) = (from.last(), from.len() as f32 / to.len() as f32) else { return };
    for (index, sums) in to.iter_mut().enumerate() {
        let at = index as f32 * step;
        let [before, after] = [0, 1].map(|ahead| from.get(at as usize + ahead).unwrap_or(last));
        for side in 0..2 {
            sums[side] += before[side] + (after[side] - before[side]) * at.fract();
        }
    }
}

#[test]
fn a_device_at_half_the_rate_is_stretched_over_the_frame() {
    let mut mix = [1.0; 8];
    add_stretched(&[0.0, 0.0, 0.5, -0.5], &mut mix);
    assert_eq!(mix, [1.0, 1.0, 1.25, 0.75, 1.5, 0.5, 1.5, 0.5]);
}
