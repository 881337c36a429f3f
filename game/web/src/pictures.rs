//! The page's pictures.

use anyhow::{Context, Result};
use png::{Decoder, Transformations};
use retake_events::{Channels, Layout, Size};
use std::io::Cursor;

/// Two pictures of one scene are compared in so many cells across and down.
const CELLS: usize = 16;
/// The most that a cell's brightness may differ, in levels, and all cells' on average. Text and edges
/// are finer at a larger scale.
const CELL_TOLERANCE: usize = 24;
const MEAN_TOLERANCE: usize = 3;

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

    /// Whether another shows the same, at any size.
    pub fn resembles(&self, other: &Self) -> bool {
        let differences =
            Vec::from_iter(self.cells().zip(other.cells()).map(|(a, b)| a.abs_diff(b)));
        differences.iter().all(|&it| it <= CELL_TOLERANCE)
            && differences.iter().sum::<usize>() <= MEAN_TOLERANCE * differences.len()
    }

    fn cells(&self) -> impl Iterator<Item = usize> {
        let (width, height) = (self.layout.size.width as usize, self.layout.size.height as usize);
        let span =
            |place: usize, length: usize| place * length / CELLS..(place + 1) * length / CELLS;
        (0..CELLS * CELLS).map(move |cell| {
            let (across, down) = (span(cell % CELLS, width), span(cell / CELLS, height));
            let count = (3 * across.len() * down.len()).max(1);
            let pixels =
                down.flat_map(|y| &self.pixels.as_chunks::<4>().0[y * width..][across.clone()]);
            pixels
                .map(|&[r, g, b, _]| usize::from(r) + usize::from(g) + usize::from(b))
                .sum::<usize>()
                / count
        })
    }
}
