//! Which instants of a take make which frames of the output.
//!
//! Output frames are numbered from the take's start, whatever the range, and everything is worked
//! out from those numbers in integers. So a range has the same frames as a straight run.

use anyhow::{Context, Result, ensure};
use retake_format::{Frame, Rate};
use retake_mix::Speed;
use std::ops::Range;

/// The most pictures that a game is asked for after one step.
const MAX_DRAWS: u128 = 1 << 16;

/// The instants of an output.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Output frames a second.
    pub fps: Rate,
    pub speed: Speed,
    /// The output frames to make.
    pub frames: Range<u64>,
    /// How many instants each is the average of.
    pub blur: u32,
    shutter: Shutter,
    /// So many frames of the take pass in so many of the output.
    step: (u128, u128),
    take_frames: Frame,
    /// Whether the game can draw between two steps.
    interpolates: bool,
}

/// The part of a frame's time that its instants are spread over, in tenths of a degree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shutter(pub u32);

impl Shutter {
    pub const FULL: Self = Self(3600);
}

/// A picture that the game can be asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instant {
    /// The step after which it is drawn.
    pub frame: Frame,
    /// How far from the state before that step (0) to the state after it (1).
    pub blend: f32,
}

impl Schedule {
    /// Every frame of a take, as it was played.
    pub fn new(rate: Rate, take_frames: Frame, interpolates: bool) -> Self {
        let (speed, frames, shutter) = (Speed::default(), 0..take_frames.0, Shutter::FULL);
        Self { fps: rate, speed, frames, blur: 1, shutter, step: (1, 1), take_frames, interpolates }
    }

    /// The same take at another rate and speed, with `blur` instants in a frame.
    pub fn retimed(self, fps: Rate, speed: Speed, blur: u32, shutter: Shutter) -> Result<Self> {
        let product = |[a, b, c]: [u32; 3]| {
            let product = (u64::from(a) * u64::from(b)).checked_mul(c.into()).map(u128::from);
            product.context("--fps and --speed have too many digits: write them as short fractions")
        };
        let step = (
            product([self.fps.numerator(), speed.numerator(), fps.denominator()])?,
            product([self.fps.denominator(), speed.denominator(), fps.numerator()])?,
        );
        ensure!(
            step.1 * u128::from(blur) <= step.0 * MAX_DRAWS,
            "--fps, --speed and --blur ask for more than {MAX_DRAWS} pictures of each step"
        );
        let mut retimed = Self { fps, speed, blur, shutter, step, ..self };
        retimed.frames.end = retimed.first_at(retimed.take_frames);
        ensure!(
            retimed.frames.end <= Frame::MAX.0,
            "at this --fps and --speed the output would be over {} frames",
            Frame::MAX
        );
        Ok(retimed)
    }

    /// Keeps the frames that start within a range of the take.
    pub fn within(self, range: Range<Frame>) -> Self {
        let frames = self.first_at(range.start)..self.first_at(range.end).min(self.frames.end);
        Self { frames, ..self }
    }

    /// Keeps at most so many frames from the start.
    pub fn first(self, count: u64) -> Self {
        let frames = self.frames.start..self.frames.start + count.min(self.length());
        Self { frames, ..self }
    }

    /// How many frames the output has.
    pub fn length(&self) -> u64 {
        self.frames.end.saturating_sub(self.frames.start)
    }

    /// Up to `count` runs of frames, of nearly equal length, that together are this one.
    pub fn split(&self, count: u64) -> Vec<Self> {
        let Range { start, end } = self.frames;
        let count = count.min(end - start);
        let boundary = |part| start + (end - start) * part / count;
        let part = |part| Self { frames: boundary(part)..boundary(part + 1), ..self.clone() };
        (0..count).map(part).collect()
    }

    /// Whether an output frame lasts longer than a step.
    pub fn skips_steps(&self) -> bool {
        self.step.0 > self.step.1
    }

    /// Whether some pictures are shown twice, for want of any between the steps.
    pub fn repeats_pictures(&self) -> bool {
        !self.interpolates && self.step.0 < self.step.1
    }

    /// The frames of the take that pass while the output lasts.
    pub fn span(&self) -> Range<Frame> {
        let [start, end] =
            [self.frames.start, self.frames.end].map(|it| u128::from(it) * self.step.0);
        let frame = |frame: u128| Frame(frame as u64).min(self.take_frames);
        frame(start / self.step.1)..frame(end.div_ceil(self.step.1))
    }

    /// The first frame of the take after the last that is drawn.
    pub fn end_of_drawing(&self) -> Frame {
        self.instants().next_back().map_or(Frame(0), |last| last.frame.next())
    }

    /// All the instants, in order. Neighbours may be the same.
    pub fn instants(&self) -> Instants {
        let blur = u64::from(self.blur);
        Instants {
            schedule: self.clone(),
            numbers: self.frames.start * blur..self.frames.end * blur,
        }
    }

    /// The first output frame that starts with a frame of the take or after it.
    fn first_at(&self, frame: Frame) -> u64 {
        (u128::from(frame.0) * self.step.1).div_ceil(self.step.0).try_into().unwrap_or(u64::MAX)
    }

    fn instant(&self, number: u64) -> Instant {
        let (number, blur) = (u128::from(number), u128::from(self.blur));
        let ticks_per_frame = blur * u128::from(Shutter::FULL.0);
        let ticks = number / blur * ticks_per_frame + number % blur * u128::from(self.shutter.0);
        let (position, unit) = (ticks * self.step.0, ticks_per_frame * self.step.1);
        let (whole, part) = (Frame((position / unit) as u64), position % unit);
        // Picture n shows the state after step n, so what lies past it is drawn after step n + 1.
        if self.interpolates && part > 0 && whole.next() < self.take_frames {
            Instant { frame: whole.next(), blend: (part as f64 / unit as f64) as f32 }
        } else {
            Instant { frame: whole.min(Frame(self.take_frames.0 - 1)), blend: 1.0 }
        }
    }
}

/// From the first frame of any of the ranges to the last.
pub fn span_of(ranges: impl Iterator<Item = Range<Frame>>) -> Range<Frame> {
    ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

/// The instants of a schedule that are still to come.
#[derive(Clone, Debug)]
pub struct Instants {
    schedule: Schedule,
    numbers: Range<u64>,
}

impl Instants {
    pub fn peek(&self) -> Option<Instant> {
        self.numbers.clone().next().map(|number| self.schedule.instant(number))
    }

    /// Passes the next instant and all that are the same as it. Gives it, and how many they were.
    pub fn next_run(&mut self) -> Option<(Instant, usize)> {
        let (instant, mut count) = (self.next()?, 1);
        while self.peek() == Some(instant) {
            self.next();
            count += 1;
        }
        Some((instant, count))
    }

    /// Passes the instants that are drawn after a frame's step, and lists each blend once.
    pub fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        while self.peek().is_some_and(|instant| instant.frame <= frame) {
            blends.extend(self.next_run().map(|(instant, _)| instant.blend));
        }
    }
}

impl Iterator for Instants {
    type Item = Instant;

    fn next(&mut self) -> Option<Instant> {
        self.numbers.next().map(|number| self.schedule.instant(number))
    }
}

impl DoubleEndedIterator for Instants {
    fn next_back(&mut self) -> Option<Instant> {
        self.numbers.next_back().map(|number| self.schedule.instant(number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A take of 60 a second, retimed.
    fn schedule(
        frames: u64,
        sdk: bool,
        fps: &str,
        speed: &str,
        blur: u32,
        degrees: u32,
    ) -> Schedule {
        Schedule::new(Rate::default(), Frame(frames), sdk)
            .retimed(fps.parse().unwrap(), speed.parse().unwrap(), blur, Shutter(degrees * 10))
            .unwrap()
    }

    fn instants(schedule: &Schedule) -> Vec<(u64, f32)> {
        schedule.instants().map(|instant| (instant.frame.0, instant.blend)).collect()
    }

    #[test]
    fn slow_motion_draws_between_steps_or_else_repeats() {
        let sdk = instants(&schedule(2, true, "60", "0.5", 1, 360));
        assert_eq!(sdk, [(0, 1.0), (1, 0.5), (1, 1.0), (1, 1.0)]);
        let hooked = instants(&schedule(2, false, "120", "1", 1, 360));
        assert_eq!(hooked, [(0, 1.0), (0, 1.0), (1, 1.0), (1, 1.0)]);
    }

    #[test]
    fn blur_spreads_instants_over_the_shutter_from_each_frames_start() {
        let half_open = instants(&schedule(4, true, "30", "1", 2, 180));
        assert_eq!(half_open, [(0, 1.0), (1, 0.5), (2, 1.0), (3, 0.5)]);
        let hooked = instants(&schedule(3, false, "30", "1", 2, 360));
        assert_eq!(hooked, [(0, 1.0), (1, 1.0), (2, 1.0), (2, 1.0)]);
    }

    #[test]
    fn ranges_and_parts_add_up_to_the_straight_run() {
        for (fps, speed, blur) in [("60", "1", 1), ("29.97", "1/3", 3), ("24", "2.5", 2)] {
            let straight = schedule(50, true, fps, speed, blur, 270);
            for cut in (0..=50).map(Frame) {
                let ranges = [Frame(0)..cut, cut..Frame::MAX].map(|it| straight.clone().within(it));
                assert_eq!(ranges.each_ref().map(instants).concat(), instants(&straight));
            }
            let parts: Vec<_> = straight.split(7).iter().flat_map(instants).collect();
            assert_eq!(parts, instants(&straight));
        }
    }

    #[test]
    fn an_hour_at_29_97_ends_on_its_exact_frame() {
        let hour = schedule(216_000, true, "29.97", "1", 1, 360);
        assert_eq!(hour.frames, 0..107_893);
        // 107,892 × 2.002 = 215,999.784
        assert_eq!(hour.span(), Frame(0)..Frame(216_000));
        assert_eq!(
            hour.instants().nth_back(1).unwrap(),
            Instant { frame: Frame(215_998), blend: 0.782 }
        );
    }
}
