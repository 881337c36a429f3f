//! Taking a page's pictures. Each is a screenshot, or the last one with a canvas's new pixels in it.

use crate::page::Page;
use crate::pictures::Picture;
use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::rc::Rc;
use walkdir::WalkDir;

/// How the file begins in which the script writes a canvas's pixels.
const MARK: [u8; 16] = *b"Retake's canvas\n";
/// A canvas that turns out not to be what the page shows is left alone for so many pictures.
const REST: u32 = 60;

/// The answer of `writeCanvas`. The place is in the device's pixels.
#[derive(Deserialize, PartialEq)]
struct Canvas {
    x: i64,
    y: i64,
    width: usize,
    height: usize,
    format: String,
    scene: String,
}

#[derive(Default)]
pub struct Capture {
    file: Option<File>,
    pixels: Vec<u8>,
    picture: Rc<Picture>,
    /// The canvas that the last screenshot was seen to show exactly.
    shown: Option<Canvas>,
    rest: u32,
}

impl Capture {
    /// It reuses the last one's memory, if nobody holds that any more.
    pub fn picture_of(&mut self, page: &mut Page) -> Result<Rc<Picture>> {
        self.rest = self.rest.saturating_sub(1);
        let canvas: Option<Canvas> =
            if self.rest == 0 { page.call("writeCanvas", Value::Null)? } else { None };
        let is_read = canvas.as_ref().and_then(|canvas| self.read(canvas, page)).is_some();
        let picture = Rc::make_mut(&mut self.picture);
        let paste = |picture: &mut Picture| {
            canvas.as_ref().filter(|_| is_read)?.paste(&self.pixels, picture)
        };
        if canvas != self.shown || paste(picture).is_none() {
            picture.decode(&page.screenshot()?)?;
            let mut pasted = canvas.as_ref().map(|_| picture.clone());
            let agrees = pasted.as_mut().is_some_and(|it| paste(it).is_some() && it == picture);
            // A scene that changes all the time would cost both ways.
            if canvas.is_some() && (!agrees || self.shown.is_some()) {
                self.rest = REST;
            }
            self.shown = canvas.filter(|_| self.rest == 0);
        }
        Ok(self.picture.clone())
    }

    fn read(&mut self, canvas: &Canvas, page: &Page) -> Option<()> {
        self.file = self.file.take().or_else(|| marked_file(page));
        let file = self.file.as_mut()?;
        self.pixels.resize(4 * canvas.width * canvas.height, 0);
        file.seek(SeekFrom::Start(MARK.len() as u64)).ok()?;
        file.read_exact(&mut self.pixels).ok()
    }
}

/// The browser gives a page's files names of its own.
fn marked_file(page: &Page) -> Option<File> {
    let entries = WalkDir::new(page.buckets()).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).find_map(|entry| {
        let (mut file, mut start) = (File::open(entry.path()).ok()?, [0; MARK.len()]);
        (file.read_exact(&mut start).is_ok() && start == MARK).then_some(file)
    })
}

impl Canvas {
    /// Puts the part that shows into a picture. It fails if the page would show through.
    fn paste(&self, pixels: &[u8], picture: &mut Picture) -> Option<()> {
        let (order, alpha) = self.format.split_at_checked(3)?;
        ["RGB", "BGR"].contains(&order).then_some(())?;
        let unused = u32::from_le_bytes([0, 0, 0, if alpha == "X" { 255 } else { 0 }]);
        let is_swapped = order == "BGR";
        let cut = |place: i64| (place.max(0) as usize, (-place).max(0) as usize);
        let ((left, hidden_columns), (top, hidden_rows)) = (cut(self.x), cut(self.y));
        let rows = picture.pixels.as_chunks_mut::<4>().0;
        let rows = rows.chunks_mut(picture.layout.size.width as usize).skip(top);
        let mut common = u32::MAX;
        for (row, own) in rows.zip(pixels.as_chunks().0.chunks(self.width).skip(hidden_rows)) {
            for (pixel, own) in row.get_mut(left..)?.iter_mut().zip(own.get(hidden_columns..)?) {
                let own = u32::from_le_bytes(*own) | unused;
                let swapped = own & 0xff00_ff00 | (own & 0x00ff_00ff).rotate_left(16);
                *pixel = if is_swapped { swapped } else { own }.to_le_bytes();
                common &= own;
            }
        }
        (common.to_le_bytes()[3] == 255).then_some(())
    }
}
