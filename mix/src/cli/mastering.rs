//! The loudness and the limiter of a mix, for sound that was put together elsewhere.

use super::loudness;
use crate::limiter::{Gains, Limiter};
use anyhow::Result;
use retake_format::SampleRate;

/// Gives `write` a sound at a loudness, if one is asked for, and with no sample that would clip.
/// `open` starts it anew, as a function that gives so many more samples of each channel.
pub fn master<R: FnMut(usize) -> Result<Vec<f32>>>(
    open: impl Fn() -> Result<R>,
    rate: SampleRate,
    lufs: Option<f64>,
    mut write: impl FnMut(&[f32]) -> Result<()>,
) -> Result<()> {
    let play = |gain: f32, write: &mut dyn FnMut(&[f32]) -> Result<()>| {
        let (mut read, mut limiter) = (open()?, Limiter::new());
        let mut next = || {
            let mut cell = read(Limiter::cell(rate).max(1))?;
            cell.iter_mut().for_each(|sample| *sample *= gain);
            // It looks only for the peak, so the channels need not be apart.
            anyhow::Ok((limiter.hear(&cell, &cell), cell))
        };
        let (_, mut cell) = next()?;
        while !cell.is_empty() {
            let (Gains(first, last), after) = next()?;
            let slope = (last - first) / (cell.len() / 2) as f32;
            for (index, sample) in cell.iter_mut().enumerate() {
                *sample *= first + slope * (index / 2) as f32;
            }
            write(&std::mem::replace(&mut cell, after))?;
        }
        Ok(())
    };
    let gain = lufs.map_or(Ok(1.0), |target| loudness::search(target, rate, play))?;
    play(gain, &mut write)
}
