//! Motion blur: the mean light of several instants.

use super::light::Light;
use anyhow::Result;
use retake_format::Size;
use retake_frames::try_resize;

/// A frame on which light is still falling.
pub struct Exposure {
    sums: Vec<[u32; 3]>,
    instants: u32,
    seen: u32,
}

impl Exposure {
    pub fn new(size: Size, instants: u32) -> Result<Self> {
        let mut sums = Vec::new();
        try_resize(&mut sums, size.pixels())?;
        Ok(Self { sums, instants, seen: 0 })
    }

    /// Adds an instant. If it is a frame's last, this fills `frame` and returns `true`.
    pub fn add(&mut self, rgba: &[u8], frame: &mut [u8]) -> bool {
        let light = Light::tables();
        for (&pixel, sum) in rgba.as_chunks().0.iter().zip(&mut self.sums) {
            light.add(pixel, sum);
        }
        self.seen = (self.seen + 1) % self.instants;
        if self.seen == 0 {
            light.take_means(&mut self.sums, self.instants, frame);
        }
        self.seen == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_blended_with_white_is_188() {
        let (mut exposure, mut frame) = (Exposure::new(Size::new(1, 1), 2).unwrap(), [0; 4]);
        for _ in 0..2 {
            assert!(!exposure.add(&[0, 255, 0, 0], &mut frame));
            assert!(exposure.add(&[255, 0, 0, 0], &mut frame));
            assert_eq!(frame, [188, 188, 0, 255]);
        }
    }

    #[test]
    fn what_stands_still_keeps_every_level() {
        let greys: Vec<_> = (0..=255).flat_map(|level| [level, level, level, 255]).collect();
        for instants in [2, 3, 7, 255, 256] {
            let (mut exposure, mut frame) =
                (Exposure::new(Size::new(256, 1), instants).unwrap(), vec![0; greys.len()]);
            while !exposure.add(&greys, &mut frame) {}
            assert_eq!(frame, greys);
        }
    }
}
