//! Telling a game that works out every pixel by itself, and has a renderer only show them. Nothing
//! can draw such a picture any sharper.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// An image that is smaller may be a glyph or a sprite.
const FEWEST_PIXELS: u64 = 160 * 100;
/// Showing an image may take a few passes, and bars beside it.
const MOST_CALLS: u32 = 6;

/// Whether the game's pictures are only its own pixels.
#[derive(Default)]
pub struct OwnPixels {
    calls: AtomicU32,
    has_new_image: AtomicBool,
    /// Whether the last picture that had a new image, or many calls, was only that image.
    is_own_pixels: AtomicBool,
}

impl OwnPixels {
    /// Notes a call that draws something.
    pub fn note_call(&self) {
        self.calls.store(self.calls.load(Relaxed).saturating_add(1), Relaxed);
    }

    /// Notes that the game has changed so many pixels of a texture that it had already.
    pub fn note_update(&self, width: i32, height: i32) {
        if u64::from(width.unsigned_abs()) * u64::from(height.unsigned_abs()) >= FEWEST_PIXELS {
            self.has_new_image.store(true, Relaxed);
        }
    }

    pub(crate) fn end_picture(&self) {
        let is_simple = self.calls.swap(0, Relaxed) <= MOST_CALLS;
        if self.has_new_image.swap(false, Relaxed) || !is_simple {
            self.is_own_pixels.store(is_simple, Relaxed);
        }
    }

    pub(crate) fn are_shown(&self) -> bool {
        self.is_own_pixels.load(Relaxed)
    }
}

#[test]
fn a_new_image_with_few_calls_is_the_games_own_pixels_until_it_draws_more() {
    let own_pixels = OwnPixels::default();
    let pictures = [(0, 1), (320, 2), (0, 2), (320, 40), (16, 1)].map(|(side, calls)| {
        own_pixels.note_update(side, side);
        (0..calls).for_each(|_| own_pixels.note_call());
        own_pixels.end_picture();
        own_pixels.are_shown()
    });
    assert_eq!(pictures, [false, true, true, false, false]);
}
