//! Between sRGB's levels and linear light, in which pictures can be averaged.

use std::sync::LazyLock;

/// Tables for both directions. Sixteen bits of light keep all 256 levels apart.
pub struct Light {
    of_level: [u16; 256],
    level_of: Box<[u8; 1 << 16]>,
}

impl Light {
    pub fn tables() -> &'static Self {
        static TABLES: LazyLock<Light> = LazyLock::new(Light::new);
        &TABLES
    }

    fn new() -> Self {
        let light = |level: f64| match level / 255.0 {
            level @ ..=0.04045 => level / 12.92 * 65_535.0,
            level => ((level + 0.055) / 1.055).powf(2.4) * 65_535.0,
        };
        let mut level_of = Box::new([0; 1 << 16]);
        for level in 1..=255 {
            level_of[light(f64::from(level) - 0.5).ceil() as usize..].fill(level);
        }
        Self { of_level: std::array::from_fn(|level| light(level as f64).round() as u16), level_of }
    }

    /// The light of a pixel's first three bytes.
    #[inline]
    pub fn of(&self, [red, green, blue, _]: [u8; 4]) -> [u16; 3] {
        let of = |level| self.of_level[usize::from(level)];
        [of(red), of(green), of(blue)]
    }

    /// The opaque pixel with this light.
    #[inline]
    pub fn pixel(&self, [red, green, blue]: [u16; 3]) -> [u8; 4] {
        let level = |light| self.level_of[usize::from(light)];
        [level(red), level(green), level(blue), u8::MAX]
    }

    /// Adds a pixel's light to a sum.
    #[inline]
    pub fn add(&self, pixel: [u8; 4], sum: &mut [u32; 3]) {
        sum.iter_mut().zip(self.of(pixel)).for_each(|(sum, light)| *sum += u32::from(light));
    }

    /// Makes each pixel of `rgba` the mean of a sum of `count`, and empties the sums.
    pub fn take_means(&self, sums: &mut [[u32; 3]], count: u32, rgba: &mut [u8]) {
        // Multiplying is several times as fast as dividing, and as good to within a unit.
        let share = (1 << 32) / u64::from(count);
        let mean = |sum: u32| ((u64::from(sum) * share + (1 << 31)) >> 32) as u16;
        for (pixel, sum) in rgba.as_chunks_mut().0.iter_mut().zip(sums) {
            let [red, green, blue] = std::mem::take(sum);
            *pixel = self.pixel([mean(red), mean(green), mean(blue)]);
        }
    }
}
