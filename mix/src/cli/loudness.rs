//! Finding the gain that gives a loudness, by EBU R 128.

use super::input::Input;
use crate::{Options, Sounds};
use anyhow::Result;
use ebur128::{EbuR128, Mode};
use retake_format::SampleRate;
use retake_shell::{interrupt, note};

/// In loudness units, which are decibels.
const TOLERANCE: f64 = 0.1;
const MAX_PASSES: usize = 8;
const MAX_GAIN_DECIBELS: f64 = 80.0;

pub(super) fn linear(decibels: f64) -> f32 {
    10f64.powf(decibels / 20.0) as f32
}

/// The gain that brings the mix of an input to a loudness.
pub(super) fn gain_for(
    target: f64,
    input: &Input,
    options: &Options,
    sounds: &Sounds,
) -> Result<f32> {
    search(target, options.sample_rate, |gain, hear| {
        input
            .play(&Options { gain, ..options.clone() }, sounds, |slice| hear(slice.samples()))
            .map(drop)
    })
}

/// The same for any sound, which `play` gives out at a gain. The limiter takes back some of any
/// gain, so this measures what comes out, and tries again.
pub(super) fn search(
    target: f64,
    rate: SampleRate,
    play: impl Fn(f32, &mut dyn FnMut(&[f32]) -> Result<()>) -> Result<()>,
) -> Result<f32> {
    let at = |decibels| {
        // A histogram keeps memory level, however long the sound is.
        let mut meter = EbuR128::new(2, rate.0, Mode::I | Mode::HISTOGRAM)?;
        play(linear(decibels), &mut |samples| {
            interrupt::check()?;
            Ok(meter.add_frames_f32(samples)?)
        })?;
        anyhow::Ok(meter.loudness_global()?)
    };
    let (mut decibels, mut loudness) = (0.0, at(0.0)?);
    if !loudness.is_finite() {
        note("--lufs has no effect: the sound is silent, or shorter than 0.4 s");
        return Ok(1.0);
    }
    // How much louder the output gets for each decibel more.
    let mut response = 1.0;
    for _ in 1..MAX_PASSES {
        if (target - loudness).abs() <= TOLERANCE || decibels == MAX_GAIN_DECIBELS {
            break;
        }
        let next = MAX_GAIN_DECIBELS.min(decibels + (target - loudness) / response);
        let measured = at(next)?;
        if !measured.is_finite() {
            break;
        }
        response = ((measured - loudness) / (next - decibels)).clamp(0.25, 1.0);
        (decibels, loudness) = (next, measured);
    }
    if (target - loudness).abs() > TOLERANCE {
        note(format_args!(
            "the sound reaches {loudness:.1} LUFS, not {target}: its peaks are limited"
        ));
    }
    Ok(linear(decibels))
}
