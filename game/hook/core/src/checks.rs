//! A hash of what the game asks to have drawn. Unlike a hash of pixels, it is the same on every
//! renderer, and when nothing is drawn at all.

use crate::Lock;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use xxhash_rust::xxh64::xxh64;

/// About how much of one image is hashed. A larger one gives some of its rows, and others the
/// next time.
const IMAGE_BYTES: usize = 64 << 10;

/// The hash of this frame's drawing.
#[derive(Default)]
pub struct DrawHash {
    /// Zero until something is added.
    calls: AtomicU64,
    /// The sum of the images' hashes. The order in which a game updates the parts of its screen
    /// may follow addresses, and changes no picture.
    images: AtomicU64,
    frames: AtomicUsize,
    read_back: AtomicBool,
    /// The state that holds, and the sum of its values.
    settings: Lock<(BTreeMap<u64, u64>, u64)>,
}

impl DrawHash {
    /// Adds a word. A game may do so a million times in a frame, so it is only stirred in.
    pub fn word(&self, word: u64) {
        const ODD: [u64; 2] = [0xC2B2_AE3D_27D4_EB4F, 0x9E37_79B1_85EB_CA87];
        let sum = self.calls.load(Relaxed).wrapping_add(word.wrapping_mul(ODD[0]));
        self.calls.store(sum.rotate_left(31).wrapping_mul(ODD[1]) | 1, Relaxed);
    }

    /// Adds a number.
    pub fn number(&self, number: impl Into<f64>) {
        self.word(number.into().to_bits());
    }

    /// Adds a list, such as a rectangle, a matrix or many points.
    pub fn list<T: bytemuck::NoUninit>(&self, items: &[T]) {
        self.word(xxh64(bytemuck::cast_slice(items), 0));
    }

    /// Changes a piece of state, such as a viewport.
    pub fn set(&self, slot: u64, value: u64) {
        let (values, sum) = &mut *self.settings.lock();
        *sum = sum.wrapping_add(value).wrapping_sub(values.insert(slot, value).unwrap_or(0));
    }

    /// Adds the state that holds, however it came about.
    pub fn add_settings(&self) {
        self.word(self.settings.lock().1);
    }

    /// Adds an image of which `row` gives each row, and gives the image's own hash if it counts.
    /// `unused` has the bits of each four bytes that hold nothing.
    pub fn image<'a>(
        &self,
        rows: usize,
        unused: u32,
        row: impl Fn(usize) -> &'a [u8],
    ) -> Option<u64> {
        let bytes = if rows == 0 { 0 } else { rows * row(0).len() };
        if bytes == 0 || self.has_read_back() {
            return None;
        }
        let _pause = crate::profile::pause();
        let (step, mut masked) = (bytes.div_ceil(IMAGE_BYTES), Vec::new());
        let hash = (self.frames() % step..rows).step_by(step).map(row).fold(0, |hash, row| {
            if unused == 0 {
                return xxh64(row, hash);
            }
            masked.clear();
            masked.extend(row.as_chunks().0.iter().map(|&it| u32::from_ne_bytes(it) & !unused));
            xxh64(bytemuck::cast_slice(&masked), hash)
        });
        self.images.fetch_add(hash, Relaxed);
        Some(hash)
    }

    /// Notes that the game has read what a renderer drew. That differs between renderers, and so
    /// may any image or colour that the game makes from now on.
    pub fn note_read_back(&self) {
        self.read_back.store(true, Relaxed);
    }

    /// Whether it ever has.
    pub fn has_read_back(&self) -> bool {
        self.read_back.load(Relaxed)
    }

    /// In how many frames the game has drawn.
    pub fn frames(&self) -> usize {
        self.frames.load(Relaxed)
    }

    /// The hash of this frame's calls, if there were any.
    pub(crate) fn end_frame(&self) -> Option<u64> {
        let hash = self.calls.swap(0, Relaxed) ^ self.images.swap(0, Relaxed);
        self.frames.fetch_add(usize::from(hash != 0), Relaxed);
        (hash != 0).then_some(hash)
    }
}

/// A hash of the floating-point numbers at these offsets, in any order. Zero is as good as no number.
pub fn hash_numbers(bytes: &[u8], offsets: &[usize]) -> u64 {
    let numbers = offsets.iter().filter_map(|&at| Some((at, bytes.get(at..at + 4)?)));
    let numbers = numbers.filter(|(_, number)| *number != [0; 4]);
    numbers.fold(0, |sum, (at, number)| sum.wrapping_add(xxh64(number, at as u64)))
}

#[test]
fn only_the_state_that_holds_counts() {
    let hash = |changes: &[(u64, u64)]| {
        let drawn = DrawHash::default();
        changes.iter().for_each(|&(slot, value)| drawn.set(slot, value));
        drawn.add_settings();
        drawn.end_frame()
    };
    assert_eq!(hash(&[(1, 10), (2, 20)]), hash(&[(2, 99), (2, 20), (1, 10)]));
    assert_ne!(hash(&[(1, 10), (2, 20)]), hash(&[(1, 10), (2, 21)]));
}
