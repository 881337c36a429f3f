//! What a piece costs to draw at any resolution: time = fixed + k × pixels.

/// Measurements whose pixel counts are closer than this say too little about the slope.
const NEAREST_PIXEL_RATIO: f64 = 0.92;

/// A piece's time at one percentage.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub percent: f32,
    pub ms: f32,
    pub frames: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    fixed_ms: f64,
    /// What all the pixels of 100% add.
    pixels_ms: f64,
}

impl Cost {
    /// The least-squares line, if the percentages differ enough for one.
    pub fn fitted(measurements: &[Measurement]) -> Option<Self> {
        let shares = || measurements.iter().map(|m| pixel_share(m.percent));
        if shares().reduce(f64::min)? > shares().reduce(f64::max)? * NEAREST_PIXEL_RATIO {
            return None;
        }
        let (share, ms) = (mean(measurements, |share, _| share), mean(measurements, |_, ms| ms));
        let slope = mean(measurements, |x, y| (x - share) * (y - ms))
            / mean(measurements, |x, _| (x - share).powi(2));
        // Noise must not make pixels a gain, nor promise more than the square law.
        let pixels_ms = slope.max(0.0);
        let fixed_ms = ms - pixels_ms * share;
        if fixed_ms < 0.0 {
            let steepest = measurements.iter().map(|m| f64::from(m.ms) / pixel_share(m.percent));
            return Some(Self { fixed_ms: 0.0, pixels_ms: steepest.reduce(f64::max)? });
        }
        Some(Self { fixed_ms, pixels_ms })
    }

    /// The line on which `fixed_share` of the time at 100% is fixed.
    pub fn assumed(measurements: &[Measurement], fixed_share: f64) -> Self {
        let full_ms =
            mean(measurements, |share, ms| ms / (fixed_share + (1.0 - fixed_share) * share));
        Self { fixed_ms: full_ms * fixed_share, pixels_ms: full_ms * (1.0 - fixed_share) }
    }

    pub fn ms_at(self, percent: u8) -> f32 {
        (self.fixed_ms + self.pixels_ms * pixel_share(percent.into())) as f32
    }
}

fn pixel_share(percent: f32) -> f64 {
    (f64::from(percent) / 100.0).powi(2)
}

/// The mean over all frames of a function of pixel share and time.
fn mean(measurements: &[Measurement], of: impl Fn(f64, f64) -> f64) -> f64 {
    let weighted = |m: &Measurement| m.frames as f64 * of(pixel_share(m.percent), m.ms.into());
    let frames: usize = measurements.iter().map(|m| m.frames).sum();
    measurements.iter().map(weighted).sum::<f64>() / frames as f64
}
