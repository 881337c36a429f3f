//! From the pictures that a game draws to the frames of the output.

mod blur;
mod crop;
mod fit;
mod light;
mod overlay;

pub use crop::{Focus, covering};
pub use fit::{Fit, Fitter};
pub use overlay::Captions;

use anyhow::Result;
use blur::Exposure;
use overlay::Overlay;
use retake_format::{Picture, Size};
use retake_frames::try_resize;
use retake_shell::note;

/// What is done to the pictures.
#[derive(Clone, Copy, Debug, Default)]
pub struct PictureOptions {
    /// The output's size, if not that of the first picture.
    pub size: Option<Size>,
    pub fit: Fit,
    /// Where to crop, if pictures are to fill the size.
    pub crop: Option<Focus>,
    pub overlay: bool,
}

/// Makes frames of one size. A picture that needs nothing done is passed on as it lies.
pub struct Compositor {
    size: Size,
    fitter: Fitter,
    exposure: Option<Exposure>,
    overlay: Option<Overlay>,
    /// The latest picture at the output's size, unless it went straight through.
    still: Vec<u8>,
    /// A frame that is more than its still.
    frame: Vec<u8>,
    /// The size of the latest picture.
    source: Option<Size>,
    has_noted_resize: bool,
    has_sent: bool,
}

/// What came of an instant's picture.
pub enum Composed<'a> {
    /// The frame needs more instants.
    NotYet,
    /// A frame that is the same as the last.
    Same,
    Frame(Picture<'a>),
}

impl Compositor {
    pub fn new(size: Size, options: &PictureOptions, blur: u32) -> Result<Self> {
        Ok(Self {
            size,
            fitter: Fitter::new(size, options.fit, options.crop),
            exposure: (blur > 1).then(|| Exposure::new(size, blur)).transpose()?,
            overlay: options.overlay.then(Overlay::new),
            still: Vec::new(),
            frame: Vec::new(),
            source: None,
            has_noted_resize: false,
            has_sent: false,
        })
    }

    /// Takes an instant's picture, where `None` is the same as the last, or black before the first.
    /// A frame that it completes has the caption.
    pub fn add<'a>(
        &'a mut self,
        picture: Option<Picture<'a>>,
        caption: impl FnOnce() -> String,
    ) -> Result<Composed<'a>> {
        let is_plain = self.exposure.is_none() && self.overlay.is_none();
        let has_sent = std::mem::replace(&mut self.has_sent, true);
        match picture.inspect(|picture| self.watch_size(picture.layout.size)) {
            Some(picture) if is_plain && let Some(unscaled) = self.fitter.unscaled(picture) => {
                return Ok(Composed::Frame(unscaled));
            }
            None if is_plain && has_sent => return Ok(Composed::Same),
            Some(picture) => self.fitter.fit(picture, &mut self.still)?,
            None => try_resize(&mut self.still, self.size.pixels() * 4)?,
        }
        if !is_plain {
            try_resize(&mut self.frame, self.still.len())?;
        }

        if let Some(exposure) = &mut self.exposure {
            if !exposure.add(&self.still, &mut self.frame) {
                return Ok(Composed::NotYet);
            }
        } else if !is_plain {
            self.frame.copy_from_slice(&self.still);
        }
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(&caption(), &mut self.frame, self.size);
        }
        let rgba = if is_plain { &self.still } else { &self.frame };
        Ok(Composed::Frame(Picture::rgba(self.size, rgba)))
    }

    /// Whether the game has drawn anything.
    pub fn has_seen_a_picture(&self) -> bool {
        self.source.is_some()
    }

    fn watch_size(&mut self, now: Size) {
        if let Some(before) = self.source.replace(now).filter(|&before| before == self.size)
            && before != now
            && !std::mem::replace(&mut self.has_noted_resize, true)
        {
            note(format_args!("the picture changed to {now}, and is scaled to fit {before}"));
        }
    }
}
