//! One draw.

use crate::{Channels, Error, Game, Name, Picture, Result, Setup, Size};
use retake_wire::{Layout, ProfileRow, Yardstick};
use std::cell::OnceCell;
use std::mem;

/// How many draws late a picture may be.
const MAX_PICTURES_OWED: usize = 16;

/// What [`Game::draw`](crate::Game::draw) is to draw, and where its picture goes.
pub struct Shot<'a> {
    renderer: &'a mut Renderer,
    sink: Option<&'a mut dyn PictureSink>,
    blend: f32,
    shown: bool,
    fault: OnceCell<Error>,
}

/// Where a game was in a frame and what the frame cost, for `play --profile`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Cost<'a> {
    track: &'a str,
    scenario: &'a str,
    distance: f32,
    percent: f32,
    cpu_ms: f32,
    gpu_ms: f32,
}

/// Where captured pictures go.
pub trait PictureSink {
    /// Takes the next picture, which `fill` writes in this layout.
    fn picture(&mut self, layout: Layout, fill: &mut dyn FnMut(&mut [u8])) -> Result<()>;

    /// Takes a row of the profile.
    fn profile(&mut self, _row: &dyn Fn() -> ProfileRow) {}
}

/// Asks a game for pictures, and counts those that it still owes.
#[derive(Debug, Default)]
pub struct Renderer {
    size: Option<Size>,
    /// Every declared option, with its value if it has one.
    options: Vec<(Name, Option<String>)>,
    owed: usize,
}

impl Shot<'_> {
    /// How far the picture is from the state before the last step (0) to the state after it (1).
    /// Drawing in between is what makes slow motion and motion blur smooth.
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// The size to draw at, if it is not the game's own choice.
    pub fn size(&self) -> Option<Size> {
        self.renderer.size
    }

    /// The value of a declared option, if it was given one.
    pub fn option(&self, name: &str) -> Option<&str> {
        let Some((_, value)) = self.renderer.options.iter().find(|(known, _)| **known == *name)
        else {
            self.fault.get_or_init(|| Error::undeclared("option", name));
            return None;
        };
        value.as_deref()
    }

    /// Whether the picture is for the player's screen.
    pub fn is_shown(&self) -> bool {
        self.shown
    }

    /// Whether the picture is wanted for a video, and so must be submitted.
    pub fn is_wanted(&self) -> bool {
        self.sink.is_some()
    }

    /// Hands over the oldest picture that is still wanted: this draw's, or that of one of the 16
    /// before it. If none is wanted, this does nothing.
    pub fn submit(&mut self, picture: Picture<'_>) {
        self.hand_over(|sink| send(picture, sink));
    }

    /// Like [`submit`](Self::submit), but `draw` makes the picture where it is wanted, which saves
    /// copying it. It must set every pixel: RGBA with no gaps, top row first. If no picture is
    /// wanted, it is not called.
    pub fn submit_in_place(&mut self, size: Size, mut draw: impl FnMut(&mut [u8])) {
        self.hand_over(|sink| {
            if !size.is_valid() {
                let longest = Size::MAX_SIDE;
                return Err(Error::Misuse(format!(
                    "a picture of {size} needs sides from 1 to {longest}"
                )));
            }
            sink.picture(Layout::packed(size, Channels::Rgba), &mut draw)
        });
    }

    fn hand_over(&mut self, send: impl FnOnce(&mut dyn PictureSink) -> Result<()>) {
        let Some(sink) = self.sink.as_mut().filter(|_| self.renderer.owed > 0) else { return };
        self.renderer.owed -= 1;
        if let Err(error) = send(*sink) {
            self.fault.get_or_init(|| error);
        }
    }

    /// Reports what the frame cost. Unless a profile is being made, this does nothing.
    pub fn profile(&mut self, cost: Cost<'_>) {
        let Cost { track, scenario, distance, percent, cpu_ms, gpu_ms } = cost;
        if let Some(sink) = &mut self.sink {
            sink.profile(&|| {
                let (track, scenario) = (track.into(), scenario.into());
                let yardstick = Yardstick::measure();
                ProfileRow { track, scenario, distance, percent, cpu_ms, gpu_ms, yardstick }
            });
        }
    }
}

impl<'a> Cost<'a> {
    /// A frame at full resolution, `distance` metres along a track, that took so many
    /// milliseconds of work on the CPU and on the GPU.
    pub fn new(track: &'a str, distance: f32, cpu_ms: f32, gpu_ms: f32) -> Self {
        Self { track, scenario: "", distance, percent: 100.0, cpu_ms, gpu_ms }
    }

    /// Sets the resolution that it was drawn at, as a percentage along one axis.
    pub fn percent(self, percent: f32) -> Self {
        Self { percent, ..self }
    }

    /// Names the load, such as `alone`.
    pub fn scenario(self, scenario: &'a str) -> Self {
        Self { scenario, ..self }
    }
}

impl Renderer {
    /// A renderer for a game with this setup. It fails if an option is not among the game's.
    pub fn new(
        setup: &Setup,
        size: Option<Size>,
        options: impl IntoIterator<Item = (Name, String)>,
    ) -> Result<Self> {
        let mut declared: Vec<_> = setup.options.iter().map(|name| (name.clone(), None)).collect();
        for (name, value) in options {
            let found = declared.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(&name));
            let unknown = || {
                Error::Misuse(format!(
                    "the game has no option {name:?}: it has {:?}",
                    setup.options
                ))
            };
            found.ok_or_else(unknown)?.1 = Some(value);
        }
        Ok(Self { size, options: declared, owed: 0 })
    }

    /// Asks for another size from now on.
    pub fn resize(&mut self, size: Size) {
        self.size = Some(size);
    }

    /// Has the game draw for the player alone.
    pub fn show(&mut self, game: &mut dyn Game, blend: f32) -> Result<()> {
        self.with_shot(None, blend, true, |shot| game.draw(shot))
    }

    /// Has the game draw a picture for the sink, which the player may be `shown` too.
    pub fn capture(
        &mut self,
        game: &mut dyn Game,
        sink: &mut dyn PictureSink,
        blend: f32,
        shown: bool,
    ) -> Result<()> {
        self.owed += 1;
        self.with_shot(Some(sink), blend, shown, |shot| game.draw(shot))?;
        self.owes_at_most(MAX_PICTURES_OWED)
    }

    /// Collects the pictures that are still on their way.
    pub fn flush(&mut self, game: &mut dyn Game, sink: &mut dyn PictureSink) -> Result<()> {
        if self.owed > 0 {
            self.with_shot(Some(sink), 1.0, false, |shot| game.flush(shot))?;
        }
        self.owes_at_most(0)
    }

    /// Has the game give up the pictures that are still on their way, which would otherwise pass
    /// for the first of the next video.
    pub fn discard(&mut self, game: &mut dyn Game) -> Result<()> {
        match mem::take(&mut self.owed) {
            0 => Ok(()),
            _ => self.with_shot(None, 1.0, false, |shot| game.flush(shot)),
        }
    }

    fn with_shot<'a>(
        &'a mut self,
        sink: Option<&'a mut dyn PictureSink>,
        blend: f32,
        shown: bool,
        call: impl FnOnce(&mut Shot<'a>),
    ) -> Result<()> {
        let mut shot = Shot { renderer: self, sink, blend, shown, fault: OnceCell::new() };
        call(&mut shot);
        shot.fault.into_inner().map_or(Ok(()), Err)
    }

    fn owes_at_most(&self, limit: usize) -> Result<()> {
        if self.owed <= limit {
            return Ok(());
        }
        Err(Error::Misuse(format!(
            "the game still owes {} pictures: call `submit` once for each `draw` whose shot \
             `is_wanted`, and submit any late pictures in `flush`",
            self.owed
        )))
    }
}

/// A sink takes packed RGBA and BGRA, which most games' rows are copied to as they are.
fn send(picture: Picture<'_>, sink: &mut dyn PictureSink) -> Result<()> {
    let Layout { size, stride, channels, .. } = picture.layout;
    if !picture.is_valid() {
        return Err(Error::Misuse(format!(
            "{} bytes in rows of {stride} are not a picture of {size}, with sides up to {}",
            picture.bytes.len(),
            Size::MAX_SIDE
        )));
    }
    let sent = if channels == Channels::Bgra { channels } else { Channels::Rgba };
    sink.picture(Layout::packed(size, sent), &mut |out| {
        for (y, row) in (0..).zip(out.chunks_exact_mut(size.width as usize * 4)) {
            if sent == channels {
                row.copy_from_slice(picture.row(y));
            } else {
                picture.copy_row(y, row);
            }
        }
    })
}
