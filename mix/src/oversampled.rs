//! A short loop, filtered once for each range of pitches, so that playing it takes 8 taps.
//!
//! A [`Kernel`] takes 48 taps a sample, times the pitch, and an engine's loop meets the same one
//! lap after lap. What a kernel reads is smooth, so it is kept at a few points for each sample of
//! output, and a short filter reads between those. Points are worked out when they are first
//! needed, and depend on nothing but the clip.

use crate::sinc::{FRACTION_BITS, KERNELS, Kernel, ONE, REACH, sinc};
use crate::sounds::Clip;
use std::array;
use std::sync::{Arc, LazyLock, OnceLock};
use wide::f32x4;

/// Points for each sample of output, at a kernel's highest step.
const DENSITY: f64 = 4.5;
/// At that density these are good to 130 dB, over all that a kernel lets through unchanged.
const TAPS: usize = 8;
/// The share of the points' band that the weights are fitted to.
const BAND: f64 = 0.88 / DENSITY;
const PHASE_BITS: u32 = 9;
const PHASES: usize = 1 << PHASE_BITS;
const PAGE_POINTS: usize = 2048;

/// The weights of the points, at evenly spaced places between the middle two.
static WEIGHTS: LazyLock<[[f32x4; 2]; PHASES + 1]> = LazyLock::new(|| {
    array::from_fn(|phase| {
        let weights = fit_weights(phase as f64 / PHASES as f64);
        [0, 4].map(|first| f32x4::new(array::from_fn(|tap| weights[first + tap] as f32)))
    })
});

/// A channel's points in one page, with those that the taps reach outside it.
type Points = [f32; PAGE_POINTS + TAPS];

/// The points of one clip, which all voices that play it share.
pub(crate) struct Oversampled {
    clip: Arc<Clip>,
    /// For each kernel, each page's channels.
    pages: [OnceLock<Vec<OnceLock<Vec<Points>>>>; KERNELS],
}

/// A stretch of a clip, as one kernel reads it.
pub(crate) struct Page<'a, const CHANNELS: usize> {
    channels: [&'a Points; CHANNELS],
    weights: &'static [[f32x4; 2]; PHASES + 1],
    /// Points for each sample of the clip, in fixed point.
    scale: u64,
    /// The first position that is past it.
    pub end: u64,
}

impl Oversampled {
    /// The longest clip for this, in fixed point. The points of an octave take 26 times the clip's
    /// own memory.
    pub const LONGEST: u64 = ONE << 17;
    /// Filtering a lap costs as much as playing this many, so only later ones use the points.
    pub const FIRST_LAP: u128 = 4;

    pub fn new(clip: Arc<Clip>) -> Self {
        Self { clip, pages: [const { OnceLock::new() }; KERNELS] }
    }

    /// The page that holds a position within the clip.
    pub fn page<const CHANNELS: usize>(
        &self,
        kernel: &Kernel,
        position: u64,
    ) -> Page<'_, CHANNELS> {
        let scale = (DENSITY / kernel.stretch() * ONE as f64) as u128;
        let page_of = |position| ((u128::from(position) * scale) >> 64) as usize / PAGE_POINTS;
        let pages = self.pages[kernel.index()]
            .get_or_init(|| vec![OnceLock::new(); page_of(self.clip.period) + 1]);
        let page = page_of(position);
        let channels = pages[page].get_or_init(|| {
            let first = (page * PAGE_POINTS) as i128 - (TAPS / 2 - 1) as i128;
            let sides = self.clip.sides();
            sides[..CHANNELS].iter().map(|side| self.filter(side, kernel, scale, first)).collect()
        });
        let end = (((page + 1) * PAGE_POINTS) as u128) << 64;
        Page {
            channels: array::from_fn(|channel| &channels[channel]),
            weights: &WEIGHTS,
            scale: scale as u64,
            end: end.div_ceil(scale) as u64,
        }
    }

    /// The points from number `first` on. Those outside the clip come from the laps beside it.
    fn filter(&self, samples: &[f32], kernel: &Kernel, scale: u128, first: i128) -> Points {
        // With twice the bits of a position, so that its error does not add up.
        let spacing = (1 << (3 * FRACTION_BITS)) / scale.cast_signed();
        array::from_fn(|point| {
            let position = ((first + point as i128) * spacing) >> FRACTION_BITS;
            let position = (position as i64).rem_euclid(self.clip.period.cast_signed());
            kernel.read([samples], position.cast_unsigned() + REACH as u64 * ONE)[0]
        })
    }
}

impl<const CHANNELS: usize> Page<'_, CHANNELS> {
    /// Each channel's value at a position in this page.
    #[inline(always)]
    pub fn read(&self, position: u64) -> [f32; CHANNELS] {
        let place = ((u128::from(position) * u128::from(self.scale)) >> FRACTION_BITS) as u64;
        let (point, fraction) = ((place >> FRACTION_BITS) as usize % PAGE_POINTS, place as u32);
        let phase = (fraction >> (FRACTION_BITS - PHASE_BITS)) as usize;
        let blend = f32x4::splat((fraction << PHASE_BITS) as f32 / ONE as f32);
        let (before, after) = (self.weights[phase], self.weights[phase + 1]);
        let early = before[0] + (after[0] - before[0]) * blend;
        let late = before[1] + (after[1] - before[1]) * blend;
        // `map` would not be inlined.
        let mut values = [0.0; CHANNELS];
        for (value, points) in values.iter_mut().zip(self.channels) {
            let fours = points[point..point + TAPS].as_chunks().0;
            let [a, b, c, d] =
                (early * f32x4::new(fours[0]) + late * f32x4::new(fours[1])).to_array();
            *value = (a + c) + (b + d);
        }
        values
    }
}

/// The weights with the least squared error over the [`BAND`], by Gauss-Jordan elimination. The
/// matrix is positive definite, so it needs no pivoting.
fn fit_weights(fraction: f64) -> [f64; TAPS] {
    let wanted = (TAPS / 2 - 1) as f64 + fraction;
    let mut rows: [[f64; TAPS + 1]; TAPS] = array::from_fn(|row| {
        let place = |column| if column == TAPS { wanted } else { column as f64 };
        array::from_fn(|column| sinc(BAND * (row as f64 - place(column))))
    });
    for pivot in 0..TAPS {
        let unit = rows[pivot].map(|value| value / rows[pivot][pivot]);
        rows = rows.map(|row| array::from_fn(|column| row[column] - row[pivot] * unit[column]));
        rows[pivot] = unit;
    }
    rows.map(|row| row[TAPS])
}
