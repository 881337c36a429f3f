//! Finding out whether a hooked game can draw larger than it was recorded, and how. Each way is tried
//! on a few frames, which must show what they show at the recorded size.

mod grid;
mod sample;

pub use grid::Grid;

use crate::{Cursor, GameArgs, ReplayOptions, Viewer, replay};
use anyhow::{Result, ensure};
use retake_format::{Frame, Picture, Size};
use retake_shell::TakeFile;
use retake_wire::{Redraw, Scale, Way};
use sample::{Likeness, Sample};
use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::ops::Range;

/// How many frames are compared: one for so many seconds, within these limits.
const SECONDS_APART: u64 = 2;
const SAMPLES: [u64; 2] = [4, 12];
/// Each of many ranges has one, up to this.
const MOST_SAMPLES: usize = 32;
/// After so many pictures that cannot be redrawn, the rest are not waited for.
const HOPELESS: usize = 2;

/// How a game comes to a picture of the size that is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharpness {
    /// It is told the size, or its own is large enough.
    Own,
    /// It is a page, which gets a device scale and makes a trial of its own.
    Page,
    /// It is made to draw at that size.
    Redrawn(Redraw, Size),
    /// Likewise, but the result has no more detail than an enlargement.
    NoFiner(Redraw, Size),
    /// Its picture is enlarged, because it works out the pixels itself.
    OwnPixels,
    /// Its picture is enlarged, because no way gave the same one. The last failed at this frame.
    Unlike(Frame),
    /// Its picture is enlarged, because there is none at the recorded size to compare with.
    Untried,
}

impl Sharpness {
    /// Tries the ways to draw some ranges of a take at `options.size`.
    pub fn find(
        take: &TakeFile,
        game: &GameArgs,
        options: &ReplayOptions,
        ranges: &[Range<Frame>],
    ) -> Result<Self> {
        let Some(size) = options.size.filter(|_| take.header().hook.is_some()) else {
            return Ok(Self::Own);
        };
        let window = take.remarks().main_window(take.header().rate);
        let frames = spread(take, ranges);
        if frames.is_empty() || window.is_some_and(|it| scale_of(it, size) <= 1.0) {
            return Ok(Self::Own);
        } else if take.remarks().is_page {
            return Ok(Self::Page);
        } else if game.is_debugged() {
            return Ok(Self::Untried);
        }
        let game = GameArgs { quiet: true, ..game.clone() };
        let options =
            ReplayOptions { draws: true, cursor: Some(Cursor::Off), size: None, ..options.clone() };
        let trial = Trial { take, game, options, frames };

        let mut small = Collector { plan: trial.plan(), ..Collector::default() };
        let is_checked = trial.run(&trial.options, &mut small) || small.is_hopeless();
        trial.game.cancel.check()?;
        // A replay that fails here fails again in earnest, with all of its checks, and says why.
        let last = small.samples.last().filter(|_| is_checked);
        let Some(own) = last.map(|it| window.unwrap_or(it.1.size)) else {
            return Ok(Self::Untried);
        };
        let scale = scale_of(own, size);
        if scale <= 1.0 {
            return Ok(Self::Own);
        }
        let mut best = Self::OwnPixels;
        for &way in &small.all_ways {
            // A game that sees the scale gets a whole one, so that its mouse stays on its pixels.
            let redraw =
                Redraw { way, scale: Scale(if way.is_seen() { scale.ceil() } else { scale }) };
            match trial.try_way(redraw, redraw.scale.size(own), &small.samples) {
                found @ Self::Redrawn(..) => return Ok(found),
                found if !matches!(best, Self::NoFiner(..)) => best = found,
                _ => {}
            }
            trial.game.cancel.check()?;
        }
        Ok(best)
    }

    /// Has a replay draw so.
    pub fn apply(self, options: &mut ReplayOptions) {
        if let Self::Redrawn(redraw, size) | Self::NoFiner(redraw, size) = self {
            (options.redraw, options.size) = (Some(redraw), Some(size));
        }
    }

    /// Whether the picture is all that was asked for.
    pub fn is_full(self) -> bool {
        matches!(self, Self::Own | Self::Page | Self::Redrawn(..))
    }
}

impl fmt::Display for Sharpness {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Own => write!(f, "the game draws at that size"),
            Self::Page => {
                write!(
                    f,
                    "the page gets a higher devicePixelRatio; a canvas of fixed size is enlarged"
                )
            }
            Self::Untried => {
                write!(f, "the picture is enlarged: Retake could not test drawing at that size")
            }
            Self::Redrawn(Redraw { way, .. }, _) => {
                let how = match way {
                    Way::Window => "in a larger window",
                    Way::Dpi => "as on a high-DPI display",
                    Way::OpenGl => "on larger buffers of OpenGL",
                };
                write!(f, "the game draws at that size, {how}")
            }
            Self::NoFiner(..) => {
                write!(f, "the game draws at that size, but only by enlarging its own pixels")
            }
            Self::OwnPixels => write!(f, "the picture is enlarged: the game draws its own pixels"),
            Self::Unlike(frame) => write!(
                f,
                "the picture is enlarged: drawn at that size, frame {frame} did not match the take"
            ),
        }
    }
}

/// How many times `own` fits into `size`.
fn scale_of(own: Size, size: Size) -> f64 {
    let times = |side: u32, own: u32| f64::from(side) / f64::from(own);
    times(size.width, own.width).min(times(size.height, own.height))
}

/// Frames at even distances in each range, up to its last.
fn spread(take: &TakeFile, ranges: &[Range<Frame>]) -> Vec<Frame> {
    let apart = SECONDS_APART * u64::from(take.header().rate.frames_in_a_second());
    let [fewest, most] = SAMPLES.map(|count| count.div_ceil(ranges.len().max(1) as u64));
    let within = |range: &Range<Frame>| {
        let (start, length) = (range.start.0, range.end.0.saturating_sub(range.start.0));
        let count = (length / apart).clamp(fewest, most).min(length);
        (1..=count).map(move |nth| Frame(start + nth * length / count - 1))
    };
    let all = BTreeSet::from_iter(ranges.iter().flat_map(within));
    let mut some =
        Vec::from_iter(all.iter().copied().rev().step_by(all.len().div_ceil(MOST_SAMPLES).max(1)));
    some.reverse();
    some
}

struct Trial<'a> {
    take: &'a TakeFile,
    game: GameArgs,
    options: ReplayOptions,
    frames: Vec<Frame>,
}

impl Trial<'_> {
    fn plan(&self) -> Plan {
        Plan { frames: self.frames.clone(), owed: VecDeque::new() }
    }

    /// Says whether the replay kept to the take. A viewer that knows enough ends it with an error.
    fn run(&self, options: &ReplayOptions, viewer: &mut dyn Viewer) -> bool {
        let (from, to) = (self.frames[0], self.frames.last().map(|last| last.next()));
        let options = ReplayOptions { from, to, ..options.clone() };
        replay(self.take, &self.game, &options, viewer).is_ok_and(|verdict| verdict.is_usable())
    }

    fn try_way(&self, redraw: Redraw, size: Size, samples: &[(Frame, Sample)]) -> Sharpness {
        let frames = samples.iter().map(|it| it.0).collect();
        let trial =
            Trial { game: self.game.clone(), options: self.options.clone(), frames, ..*self };
        let mut judge = Judge { plan: trial.plan(), redraw, samples, likeness: Likeness::Same };
        let options =
            ReplayOptions { redraw: Some(redraw), size: Some(size), ..trial.options.clone() };
        let is_usable = size.is_valid() && trial.run(&options, &mut judge);
        match (judge.samples.first(), judge.likeness) {
            (Some(&(frame, _)), _) => Sharpness::Unlike(frame),
            _ if !is_usable => Sharpness::Unlike(trial.frames[samples.len() - 1]),
            (None, Likeness::Finer) => Sharpness::Redrawn(redraw, size),
            (None, _) => Sharpness::NoFiner(redraw, size),
        }
    }
}

/// The frames to draw, and those whose pictures are yet to come.
#[derive(Default)]
struct Plan {
    frames: Vec<Frame>,
    owed: VecDeque<Frame>,
}

impl Plan {
    fn order(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        if self.frames.contains(&frame) {
            self.owed.push_back(frame);
            blends.push(1.0);
        }
    }
}

/// Takes samples at the recorded size.
#[derive(Default)]
struct Collector {
    plan: Plan,
    samples: Vec<(Frame, Sample)>,
    /// Those of all pictures, the best first.
    all_ways: Vec<Way>,
}

impl Collector {
    fn is_hopeless(&self) -> bool {
        self.samples.len() >= HOPELESS && self.all_ways.is_empty()
    }
}

impl Viewer for Collector {
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        self.plan.order(frame, blends);
    }

    fn may_redraw(&mut self, ways: &[Way]) {
        let new = Vec::from_iter(ways.iter().filter(|way| !self.all_ways.contains(way)));
        self.all_ways.extend(new);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        self.samples.extend(self.plan.owed.pop_front().zip(picture.map(Sample::of)));
        ensure!(!self.is_hopeless(), "the game cannot draw larger");
        Ok(())
    }
}

/// Compares larger pictures with the samples, up to the first that differs.
struct Judge<'a> {
    plan: Plan,
    redraw: Redraw,
    /// Those that have not been matched.
    samples: &'a [(Frame, Sample)],
    likeness: Likeness,
}

impl Viewer for Judge<'_> {
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        self.plan.order(frame, blends);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        let Some(((_, sample), rest)) = self.samples.split_first() else { return Ok(()) };
        // A game that drew no new picture here did in the take, or there would be no sample.
        let likeness = picture.map_or(Likeness::Other, |it| sample.compare(it, self.redraw.scale));
        ensure!(likeness != Likeness::Other, "the pictures differ");
        (self.samples, self.likeness) = (rest, self.likeness.max(likeness));
        Ok(())
    }
}
