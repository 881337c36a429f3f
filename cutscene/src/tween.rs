//! A value that changes over time, and can be read at any instant.

use crate::ease::Curve;
use std::time::Duration;

/// When a step starts and ends, from the start of its scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
    pub start: Duration,
    pub end: Duration,
}

#[derive(Clone, Copy, Debug)]
struct Glide {
    from: f64,
    to: f64,
    during: Interval,
    curve: Curve,
}

/// A number. Reading it never changes it, so the frame rate cannot either.
#[derive(Clone, Debug)]
pub(crate) struct Tween(Course);

/// Most numbers of a cast never change, so those are kept small.
#[derive(Clone, Debug)]
enum Course {
    Still(f64),
    /// What led up to the latest glide, for a picture drawn between two frames, and then that one.
    Gliding(Box<[Glide; 2]>),
}

impl Glide {
    fn at(&self, time: Duration) -> f64 {
        let Interval { start, end } = self.during;
        if time >= end || start == end {
            return self.to;
        }
        let done = time.saturating_sub(start).div_duration_f64(end - start);
        self.from + (self.to - self.from) * self.curve.at(done)
    }
}

impl Tween {
    pub fn still(value: f64) -> Self {
        Self(Course::Still(value))
    }

    pub fn at(&self, time: Duration) -> f64 {
        match &self.0 {
            Course::Still(value) => *value,
            Course::Gliding(glides) => glides[usize::from(time >= glides[1].during.start)].at(time),
        }
    }

    /// Where it is heading, and when it gets there.
    pub fn goal(&self) -> (f64, Duration) {
        let Glide { to, during, .. } = self.latest();
        (to, during.end)
    }

    /// Goes on from wherever it is then, in place of any glide under way.
    pub fn glide(&mut self, to: f64, during: Interval, curve: Curve) {
        self.0 = if during.start == during.end {
            Course::Still(to)
        } else {
            let from = self.at(during.start);
            Course::Gliding(Box::new([self.latest(), Glide { from, to, during, curve }]))
        };
    }

    /// Jumps to the end of the glide that lasts `during`, unless another has taken its place.
    pub fn finish(&mut self, during: Interval) {
        let latest = self.latest();
        if latest.during == during {
            *self = Self::still(latest.to);
        }
    }

    fn latest(&self) -> Glide {
        match self.0 {
            Course::Still(to) => {
                Glide { from: to, to, during: Interval::default(), curve: Curve::default() }
            }
            Course::Gliding(ref glides) => glides[1],
        }
    }
}
