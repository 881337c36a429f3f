//! The page's pictures.

use anyhow::{Context, Result};
use png::{Decoder, Transformations};
use retake_events::{Channels, Layout, Size};
use retake_host::Grid;
use retake_wire::Scale;
use std::io::Cursor;

/// It is coarse, because a page lays its text out a little differently at each scale.
const GRID: Grid = Grid { cells: [16, 16], cell_tolerance: 24, mean_tolerance: 3 };

/// Rows of RGBA.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub layout: Layout,
    pub pixels: Vec<u8>,
}

impl Default for Picture {
    fn default() -> Self {
        Self { layout: Layout::packed(Size::new(0, 0), Channels::Rgba), pixels: Vec::new() }
    }
}

impl Picture {
    /// Becomes that of a PNG. It keeps its memory, since fresh memory is slow.
    pub fn decode(&mut self, png: &[u8]) -> Result<()> {
        let mut decoder = Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::ALPHA);
        decoder.ignore_checksums(true);
        let mut reader = decoder.read_info()?;
        self.pixels.resize(reader.output_buffer_size().context("the page is too large")?, 0);
        let frame = reader.next_frame(&mut self.pixels)?;
        self.layout = Layout::packed(Size::new(frame.width, frame.height), Channels::Rgba);
        Ok(())
    }

    /// Whether it shows what a picture at the recorded size does.
    pub fn resembles(&self, plain: &Self, scale: Scale) -> bool {
        let means = |it: &Self, scale| {
            let picture = retake_events::Picture { layout: it.layout, bytes: &it.pixels };
            GRID.means(picture, plain.layout.size, scale)
        };
        GRID.agree(&means(plain, Scale::ONE), &means(self, scale))
    }
}
