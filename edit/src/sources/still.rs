//! A PNG or JPEG that stays on the screen.

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use retake_format::Size;
use retake_frames::require_memory;
use std::path::{Path, PathBuf};

/// A file that has been read once without fault.
pub struct Still(PathBuf);

/// Whether a file that starts like this is one.
pub fn is_still(start: &[u8]) -> bool {
    matches!(image::guess_format(start), Ok(ImageFormat::Png | ImageFormat::Jpeg))
}

impl Still {
    pub fn open(path: &Path) -> Result<Self> {
        let still = Self(path.to_owned());
        still.read().map(|_| still)
    }

    pub fn read(&self) -> Result<RgbaImage> {
        self.decode().with_context(|| format!("cannot read {}", self.0.display()))
    }

    fn decode(&self) -> Result<RgbaImage> {
        let mut decoder = ImageReader::open(&self.0)?.with_guessed_format()?.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let size = Size::new(width, height);
        ensure!(size.is_valid(), "{size} is over the limit of {} a side", Size::MAX_SIDE);
        require_memory(decoder.total_bytes() as usize + size.pixels() * 4)?;
        // A camera stores a photograph as its sensor lay.
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image.into_rgba8())
    }
}
