//! Taking a page's pictures. Each is a screenshot, or the last one with a canvas's new pixels in it.

use crate::inbox::Inbox;
use crate::page::Page;
use crate::pictures::Picture;
use anyhow::Result;
use serde::Deserialize;
use serde_json::json;
use std::rc::Rc;
use std::sync::Arc;

/// A canvas that turns out not to be what the page shows is left alone for so many pictures.
const REST: u32 = 60;

/// The answer of `postCanvas`. The place is in the device's pixels.
#[derive(Deserialize, PartialEq)]
struct Canvas {
    x: i64,
    y: i64,
    width: usize,
    height: usize,
    format: String,
    scene: String,
}

pub struct Capture {
    /// A page from another server has none.
    inbox: Option<Arc<Inbox>>,
    picture: Rc<Picture>,
    /// The canvas that the last screenshot was seen to show exactly.
    shown: Option<Canvas>,
    rest: u32,
}

impl Capture {
    pub fn new(inbox: Option<Arc<Inbox>>) -> Self {
        Self { inbox, picture: Rc::default(), shown: None, rest: 0 }
    }

    /// It reuses the last one's memory, if nobody holds that any more.
    pub fn picture_of(&mut self, page: &mut Page) -> Result<Rc<Picture>> {
        self.rest = self.rest.saturating_sub(1);
        let canvas: Option<Canvas> = match self.inbox.as_ref().filter(|_| self.rest == 0) {
            Some(inbox) => page.call("postCanvas", json!(inbox.address()))?,
            None => None,
        };
        let picture = Rc::make_mut(&mut self.picture);
        let paste = |picture: &mut Picture| {
            let (canvas, inbox) = canvas.as_ref().zip(self.inbox.as_ref())?;
            canvas.paste(&inbox.bytes(), picture)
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
}

impl Canvas {
    /// Puts the part that shows into a picture. It fails if the page would show through.
    fn paste(&self, pixels: &[u8], picture: &mut Picture) -> Option<()> {
        let (order, alpha) = self.format.split_at_checked(3)?;
        let is_known = ["RGB", "BGR"].contains(&order);
        (is_known && pixels.len() == 4 * self.width * self.height).then_some(())?;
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
