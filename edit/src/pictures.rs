//! The output's pictures: each shot's fitted and captioned, and blended where they overlap.

use crate::caption::{Caption, Typeface};
use crate::clip::ClipReader;
use crate::replays::Clips;
use crate::shots::Shot;
use crate::sources::{Source, VideoReader};
use crate::timeline::{self, Fade};
use anyhow::{Context, Result};
use image::RgbaImage;
use retake_ffmpeg::Ffmpeg;
use retake_format::{Frame, Picture, Size};
use retake_frames::try_resize;
use retake_play::compositor::Fitter;

pub struct Pictures<'a> {
    pub shots: &'a [Shot],
    pub clips: &'a Clips,
    pub typeface: &'a Typeface,
    pub ffmpeg: &'a Ffmpeg,
}

/// A shot's pictures, at their own size.
enum Reader {
    Clip(ClipReader),
    Video(Box<VideoReader>),
    /// Until it has been read.
    Still(Option<RgbaImage>),
}

/// A shot that is on the screen.
struct Layer<'a> {
    shot: &'a Shot,
    reader: Reader,
    fitter: Fitter,
    caption: Option<Caption>,
    size: Size,
    /// Its latest frame.
    rgba: Vec<u8>,
}

impl Pictures<'_> {
    /// The output's size, where none is asked for.
    pub fn own_size(&self) -> Result<Size> {
        let leader = Source::leader(self.shots.iter().map(|shot| &*shot.source));
        let (index, _) = leader.context("there are no shots")?;
        let first = self.reader(index)?.read()?.context("the first shot has no picture")?;
        Ok(Size::new(first.width(), first.height()))
    }

    /// Gives `show` each frame, or `None` for one that is the same as the last.
    pub fn join(
        &self,
        size: Size,
        mut show: impl FnMut(Frame, Option<Picture>) -> Result<()>,
    ) -> Result<()> {
        let (mut blended, mut was_fading) = (Vec::new(), false);
        let open = |index| self.layer(index, size);
        timeline::walk(self.shots, open, |frame, layer, fade| {
            let has_changed = layer.advance()? | std::mem::replace(&mut was_fading, fade.is_some());
            let Some(Fade { outgoing, frames }) = fade else {
                return show(frame, has_changed.then(|| Picture::rgba(size, &layer.rgba)));
            };
            try_resize(&mut blended, layer.rgba.len())?;
            match outgoing {
                Some(outgoing) => {
                    outgoing.advance()?;
                    blended.copy_from_slice(&outgoing.rgba);
                }
                None => blended.fill(0),
            }
            // As far as the sound has faded by the middle of the frame.
            let share =
                ((frame.0 - frames.start.0) as f32 + 0.5) / (frames.end.0 - frames.start.0) as f32;
            dissolve(&mut blended, &layer.rgba, share);
            show(frame, Some(Picture::rgba(size, &blended)))
        })
    }

    fn layer(&self, index: usize, size: Size) -> Result<Layer<'_>> {
        let shot = &self.shots[index];
        Ok(Layer {
            shot,
            reader: self.reader(index).with_context(|| shot.row.place.clone())?,
            fitter: Fitter::new(size, shot.pictures.fit, shot.pictures.crop),
            caption: Caption::new(&shot.row.text, self.typeface, size)?,
            size,
            rgba: Vec::new(),
        })
    }

    fn reader(&self, index: usize) -> Result<Reader> {
        let shot = &self.shots[index];
        Ok(match &*shot.source {
            Source::Take(_) => {
                let clip = self.clips[index].as_ref().expect("each take has been replayed");
                Reader::Clip(ClipReader::open(clip.folder())?)
            }
            Source::Video(video) => {
                Reader::Video(Box::new(video.read(self.ffmpeg, &shot.schedule)?))
            }
            Source::Still(still) => Reader::Still(Some(still.read()?)),
        })
    }
}

impl Reader {
    /// The next picture, unless it is the same as the last.
    fn read(&mut self) -> Result<Option<RgbaImage>> {
        let picture = match self {
            Self::Clip(clip) => return clip.read(),
            Self::Video(video) => video.read()?,
            Self::Still(still) => still.take(),
        };
        Ok(picture.map(on_black))
    }
}

impl Layer<'_> {
    /// Moves on by a frame, and says whether that differs from the last.
    fn advance(&mut self) -> Result<bool> {
        let picture = self.reader.read().with_context(|| self.shot.row.place.clone())?;
        let Some(picture) = picture else { return Ok(false) };
        let size = Size::new(picture.width(), picture.height());
        if size == self.size {
            self.rgba = picture.into_raw();
        } else {
            self.fitter.fit(Picture::rgba(size, &picture), &mut self.rgba)?;
        }
        if let Some(caption) = &self.caption {
            caption.draw(&mut self.rgba, self.size);
        }
        Ok(true)
    }
}

/// What is transparent may have any colour, which must not show.
fn on_black(mut picture: RgbaImage) -> RgbaImage {
    for pixel in picture.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        let alpha = u16::from(pixel[3]);
        *pixel = pixel.map(|level| ((u16::from(level) * alpha + 127) / 255) as u8);
    }
    picture
}

/// Mixes levels, as editors do. In linear light, the brighter shot would take over at once.
fn dissolve(old: &mut [u8], new: &[u8], share: f32) {
    let share = (share * 256.0).round() as u16;
    for (old, &new) in old.iter_mut().zip(new) {
        *old = ((u16::from(*old) * (256 - share) + u16::from(new) * share + 128) >> 8) as u8;
    }
}
