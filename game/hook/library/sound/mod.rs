//! The game's own sound. Its devices are not real: at the end of each frame the hook asks each for
//! exactly that frame's samples.

mod format;
mod mixer;
mod openal;

pub use format::Format;

use crate::{Shared, sdl, session, threads, world};
use retake_events::{Frame, SampleRate};
use retake_wire::Report;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Samples a second that a device may have.
pub const RATES: RangeInclusive<u32> = 4000..=384_000;

static DEVICES: Shared<Vec<Device>> = Shared::new(Vec::new());

/// Which device, in the numbering of the library that opened it.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Sdl(u32),
    OpenAl(usize),
}

/// Fills silence with the next samples, left and right in turn.
type Source = Arc<dyn Fn(&mut [f32])>;

#[derive(Clone)]
struct Device {
    kind: Kind,
    rate: SampleRate,
    paused: bool,
    /// While the game holds a lock, its callback must not run.
    locks: u32,
    source: Source,
}

fn with<T>(kind: Kind, work: impl FnOnce(&mut Device) -> T) -> Option<T> {
    DEVICES.lock().iter_mut().find(|device| device.kind == kind).map(work)
}

pub fn open(kind: Kind, rate: SampleRate, source: impl Fn(&mut [f32]) + 'static) {
    close(kind);
    DEVICES.lock().push(Device { kind, rate, paused: false, locks: 0, source: Arc::new(source) });
    session::join();
}

pub fn close(kind: Kind) {
    DEVICES.lock().retain(|device| device.kind != kind);
}

pub fn close_sdl_devices() {
    DEVICES.lock().retain(|device| !matches!(device.kind, Kind::Sdl(_)));
}

pub fn free_sdl_device(first: u32) -> u32 {
    (first..u32::MAX).find(|&device| rate_of(Kind::Sdl(device)).is_none()).unwrap_or(first)
}

pub fn rate_of(kind: Kind) -> Option<SampleRate> {
    with(kind, |device| device.rate)
}

pub fn is_paused(kind: Kind) -> Option<bool> {
    with(kind, |device| device.paused)
}

pub fn set_paused(kind: Kind, paused: bool) {
    with(kind, |device| device.paused = paused);
}

pub fn change_locks(kind: Kind, by: i32) {
    with(kind, |device| device.locks = device.locks.saturating_add_signed(by));
}

/// Reports a frame's sound, at the rate of the device that was opened first.
pub fn pull(frame: Frame) {
    let kinds: Vec<_> = DEVICES.lock().iter().map(|device| device.kind).collect();
    let Some(rate) = kinds.first().copied().and_then(rate_of) else { return };
    let silence = |rate| {
        let start = |frame| world::settings().rate.sample_of(frame, rate).0;
        vec![0.0; 2 * (start(frame.next()) - start(frame)) as usize]
    };
    let mut mix = silence(rate);
    mixer::before_mixing();
    // One device's callback may close another.
    for device in kinds.into_iter().filter_map(|kind| with(kind, |device| device.clone())) {
        if !device.paused && device.locks == 0 {
            let mut samples = silence(device.rate);
            (device.source)(&mut samples);
            add_stretched(&samples, &mut mix);
        }
    }
    mixer::after_mixing();
    threads::settle();
    if world::is_live() {
        sdl::play(rate, &mix);
    }
    session::report(Report::Samples(rate, mix));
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
