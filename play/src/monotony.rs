//! Noticing a video in which nothing ever changes. It passes every check, and is seldom what the
//! player saw.

use retake_format::{Picture, Size};
use retake_shell::note;
use std::sync::{Arc, Mutex, PoisonError};

/// Fewer frames may be alike in any game.
const FEWEST_FRAMES: u64 = 10;
/// How far from the mouse a change may be the cursor, which moves over a dead picture too.
const CURSOR_PIXELS: u32 = 32;
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Where the mouse is, once it has moved.
pub type Mouse = Option<(i32, i32)>;

/// Watches the pictures of one output. Its copies are one watcher, for parts that are made side by
/// side.
#[derive(Clone, Default)]
pub struct Monotony(Arc<Mutex<Seen>>);

#[derive(Default)]
struct Seen {
    /// Until another differs from it.
    first: Option<First>,
    has_changed: bool,
    frames: u64,
}

struct First {
    size: Size,
    rgba: Vec<u8>,
    mouse: Mouse,
}

impl Monotony {
    /// Takes in a picture, where `None` is the same as the last.
    pub fn see(&self, picture: Option<Picture>, mouse: Mouse) {
        let seen = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        seen.frames += 1;
        let Some(picture) = picture.filter(|_| !seen.has_changed) else { return };
        let size = picture.layout.size;
        if let Some(first) = &seen.first {
            if size != first.size || first.differs(mouse, |y, row| picture.copy_row(y, row)) {
                (seen.first, seen.has_changed) = (None, true);
            }
            return;
        }
        let mut rgba = Vec::new();
        // With no memory to spare, the warning can be done without.
        seen.has_changed = retake_frames::try_resize(&mut rgba, 4 * size.pixels()).is_err();
        if !seen.has_changed {
            picture.copy_over(&mut rgba);
            seen.first = Some(First { size, rgba, mouse });
        }
    }

    /// Tells the user, if there is anything to tell.
    pub fn report(&self) {
        let seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(first) = seen.first.as_ref().filter(|_| seen.frames >= FEWEST_FRAMES) else {
            return;
        };
        if first.differs(None, |_, row| row.as_chunks_mut().0.fill(BLACK)) {
            note("the picture is still throughout: the game may be waiting for input");
        } else {
            note("the picture is black throughout: the game may have failed to start its graphics");
        }
    }
}

impl First {
    /// Whether another picture, whose rows `fill` writes, differs by more than a cursor.
    fn differs(&self, mouse: Mouse, fill: impl Fn(u32, &mut [u8])) -> bool {
        let mut other = vec![0; 4 * self.size.width as usize];
        self.rgba.chunks_exact(other.len()).zip(0..).any(|(row, y)| {
            fill(y as u32, &mut other);
            let is_near =
                |x: i32, at: &(i32, i32)| x.abs_diff(at.0).max(at.1.abs_diff(y)) <= CURSOR_PIXELS;
            let counts = |x| !self.mouse.iter().chain(&mouse).any(|at| is_near(x, at));
            let mut pixels = row.chunks_exact(4).zip(other.chunks_exact(4)).zip(0..);
            row != other && pixels.any(|((one, other), x)| one != other && counts(x))
        })
    }
}
