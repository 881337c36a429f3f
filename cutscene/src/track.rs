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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    current: Glide,
    /// What led up to `current`, for a picture drawn between two frames.
    previous: Glide,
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

impl Track {
    pub fn still(value: f64) -> Self {
        let glide =
            Glide { from: value, to: value, during: Interval::default(), curve: Curve::default() };
        Self { current: glide, previous: glide }
    }

    pub fn at(&self, time: Duration) -> f64 {
        if time < self.current.during.start {
            self.previous.at(time)
        } else {
            self.current.at(time)
        }
    }

    /// Where it is heading, and when it gets there.
    pub fn goal(&self) -> (f64, Duration) {
        (self.current.to, self.current.during.end)
    }

    /// Goes on from wherever it is then, in place of any glide under way.
    pub fn glide(&mut self, to: f64, during: Interval, curve: Curve) {
        if during.start == during.end {
            *self = Self::still(to);
        } else {
            let from = self.at(during.start);
            *self = Self { previous: self.current, current: Glide { from, to, during, curve } };
        }
    }

    /// Jumps to the end of the glide that lasts `during`, unless another has taken its place.
    pub fn finish(&mut self, during: Interval) {
        if self.current.during == during {
            *self = Self::still(self.current.to);
        }
    }
}
