//! The frame counter is the clock: every time is computed from a frame's number, in integers.

use crate::SampleRate;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

records! {
    /// A step of virtual time, counted from 0. Also how many frames lie before that one.
    #[derive(Copy, Default, Eq, Hash, PartialOrd, Ord)]
    pub struct Frame(pub u64);
}

/// A position in sound, counted from 0 for one channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sample(pub u64);

/// Frames a second, as an exact fraction. As text it is `60`, `12.5` or `30000/1001`; `29.97`
/// and its kin mean the NTSC fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rate {
    numerator: u32,
    denominator: u32,
}

/// A point in time or a length, as people type it: a frame (`120`) or a time (`2.5s`, `250ms`,
/// `1:30`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// So many frames.
    Frame(Frame),
    /// So much time.
    Time(Duration),
}

/// Text that does not spell what it should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    text: String,
    expected: &'static str,
}

impl Frame {
    /// The most frames that a take may have: over two years at 60 a second.
    pub const MAX: Self = Self(u32::MAX as u64);

    /// The frame after this one.
    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Rate {
    /// The most frames a second that there may be. The fewest is one in as many seconds.
    pub const MAX_FPS: u32 = 1000;

    /// `numerator` frames in `denominator` seconds, if that is within the limits.
    pub fn new(numerator: u64, denominator: u64) -> Option<Self> {
        let within = |a: u64, b: u64| a > 0 && a <= b.saturating_mul(Self::MAX_FPS.into());
        if !within(numerator, denominator) || !within(denominator, numerator) {
            return None;
        }
        let common = gcd(numerator, denominator);
        Some(Self {
            numerator: (numerator / common).try_into().ok()?,
            denominator: (denominator / common).try_into().ok()?,
        })
    }

    /// The top of the fraction in its lowest terms.
    pub const fn numerator(self) -> u32 {
        self.numerator
    }

    /// The bottom of the fraction in its lowest terms.
    pub const fn denominator(self) -> u32 {
        self.denominator
    }

    /// Frames a second, rounded to a float.
    pub fn fps(self) -> f64 {
        f64::from(self.numerator) / f64::from(self.denominator)
    }

    /// The whole number of frames that is nearest to a second, and at least 1.
    pub fn frames_in_a_second(self) -> u32 {
        (self.fps().round() as u32).max(1)
    }

    /// When a frame starts, rounded down to the nanosecond.
    pub fn time_of(self, frame: Frame) -> Duration {
        let nanos = u128::from(frame.0) * u128::from(self.denominator) * NANOS_PER_SECOND
            / u128::from(self.numerator);
        Duration::new(saturate(nanos / NANOS_PER_SECOND), (nanos % NANOS_PER_SECOND) as u32)
    }

    /// The first frame that starts at or after a time.
    pub fn frame_at(self, time: Duration) -> Frame {
        let scaled = time.as_nanos() * u128::from(self.numerator);
        Frame(saturate(scaled.div_ceil(u128::from(self.denominator) * NANOS_PER_SECOND)))
    }

    /// The sample on which a frame starts: the nearest, with halves going up.
    pub fn sample_of(self, frame: Frame, sample_rate: SampleRate) -> Sample {
        let scaled = u128::from(frame.0) * u128::from(sample_rate.0) * u128::from(self.denominator);
        Sample(divide_to_nearest(scaled, self.numerator.into()))
    }
}

impl Default for Rate {
    fn default() -> Self {
        Self { numerator: 60, denominator: 1 }
    }
}

impl Moment {
    /// The first frame at or after this moment.
    pub fn frame(self, rate: Rate) -> Frame {
        match self {
            Self::Frame(frame) => frame,
            Self::Time(time) => rate.frame_at(time),
        }
    }

    /// The sample nearest to this moment. A time is not rounded to a frame first.
    pub fn sample(self, rate: Rate, sample_rate: SampleRate) -> Sample {
        match self {
            Self::Frame(frame) => rate.sample_of(frame, sample_rate),
            Self::Time(time) => {
                let scaled = time.as_nanos() * u128::from(sample_rate.0);
                Sample(divide_to_nearest(scaled, NANOS_PER_SECOND))
            }
        }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            _ => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}

impl FromStr for Rate {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let rate = match text.split_once('/') {
            Some((top, bottom)) => {
                whole(top).zip(whole(bottom)).and_then(|(top, bottom)| Self::new(top, bottom))
            }
            None => billionths(text).and_then(|billionths| {
                ntsc(billionths).or_else(|| Self::new(billionths, NANOS_PER_SECOND as u64))
            }),
        };
        rate.ok_or_else(|| {
            ParseError::new(text, "a rate such as 60, 29.97 or 30000/1001, up to 1000")
        })
    }
}

impl FromStr for Moment {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lower = text.trim().to_ascii_lowercase();
        let time = |nanos: Option<u64>| nanos.map(Duration::from_nanos).map(Self::Time);
        let moment = if let Some(millis) = lower.strip_suffix("ms") {
            time(billionths(millis).map(|billionths| billionths / 1000))
        } else if let Some(seconds) = lower.strip_suffix('s') {
            time(billionths(seconds))
        } else if lower.contains(':') {
            time(clock_nanos(&lower))
        } else {
            whole(&lower).map(Frame).filter(|&frame| frame <= Frame::MAX).map(Self::Frame)
        };
        moment.ok_or_else(|| ParseError::new(text, "a frame (120) or a time (2.5s, 250ms, 1:30)"))
    }
}

impl ParseError {
    #[doc(hidden)]
    pub fn new(text: &str, expected: &'static str) -> Self {
        Self { text: text.to_owned(), expected }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not {}", self.text, self.expected)
    }
}

impl std::error::Error for ParseError {}

#[cfg(feature = "serde")]
impl serde::Serialize for Rate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Rate {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

fn saturate(number: u128) -> u64 {
    number.try_into().unwrap_or(u64::MAX)
}

fn divide_to_nearest(top: u128, bottom: u128) -> u64 {
    saturate((top + bottom / 2) / bottom)
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn whole(text: &str) -> Option<u64> {
    text.trim().parse().ok()
}

/// A decimal number times 10⁹, with no detour through a float. Further digits are dropped.
fn billionths(text: &str) -> Option<u64> {
    let text = text.trim();
    let (units, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let digits = || units.bytes().chain(decimals.bytes());
    if digits().next().is_none() || !digits().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    format!("{units}{decimals:0<9.9}").parse().ok()
}

/// `m:ss` or `h:mm:ss`, with any decimals on the seconds.
fn clock_nanos(text: &str) -> Option<u64> {
    const MINUTE: u64 = 60 * NANOS_PER_SECOND as u64;
    let (minutes, seconds) = text.rsplit_once(':')?;
    let minutes = match minutes.split_once(':') {
        Some((hours, minutes)) => {
            let minutes = whole(minutes).filter(|&minutes| minutes < 60)?;
            whole(hours)?.checked_mul(60)?.checked_add(minutes)?
        }
        None => whole(minutes)?,
    };
    minutes.checked_mul(MINUTE)?.checked_add(billionths(seconds).filter(|&nanos| nanos < MINUTE)?)
}

/// The NTSC rate that a decimal abbreviates, if it is within 0.005 of one.
fn ntsc(billionths: u64) -> Option<Rate> {
    [24, 30, 48, 60, 120, 240]
        .into_iter()
        .find(|fps| billionths.abs_diff(fps * 1_000_000_000_000 / 1001) < 5_000_000)
        .and_then(|fps| Rate::new(fps * 1000, 1001))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(text: &str) -> Rate {
        text.parse().unwrap()
    }

    #[test]
    fn rates_are_exact_fractions() {
        for (typed, exact) in [
            ("60", "60"),
            ("120/2", "60"),
            ("12.5", "25/2"),
            ("29.97", "30000/1001"),
            ("29,970", "30000/1001"),
            ("23.976", "24000/1001"),
            ("23.98", "24000/1001"),
            ("59.94", "60000/1001"),
            ("59.9", "599/10"),
        ] {
            assert_eq!(rate(typed).to_string(), exact);
        }
    }

    #[test]
    fn impossible_rates_are_refused() {
        for typed in ["", "0", "-5", "1/0", "0/0", "1001", "1/1001", "nan", "1e2", "."] {
            assert!(typed.parse::<Rate>().is_err(), "{typed}");
        }
    }

    #[test]
    fn a_frame_an_hour_in_starts_on_its_exact_sample() {
        // 215,784 × 48,000 × 1,001 / 60,000 = 172,799,827.2
        let sample = rate("59.94").sample_of(Frame(215_784), SampleRate(48_000));
        assert_eq!(sample, Sample(172_799_827));
        // 44,100 / 24 = 1,837.5
        assert_eq!(rate("24").sample_of(Frame(1), SampleRate(44_100)), Sample(1838));
    }

    #[test]
    fn a_moment_is_the_first_frame_at_or_after_it() {
        for (typed, frame) in [
            ("120", 120),
            ("2s", 120),
            ("2.5S", 150),
            ("2,5s", 150),
            ("100ms", 6),
            ("0.101s", 7),
            ("1:30", 5400),
            ("1:00:00.5", 216_030),
        ] {
            assert_eq!(typed.parse::<Moment>().unwrap().frame(rate("60")), Frame(frame), "{typed}");
        }
        for typed in ["", "2.5", "-1", "s", "1:60", "1:2:3:4", "99999999999999999999s"] {
            assert!(typed.parse::<Moment>().is_err(), "{typed}");
        }
    }

    #[test]
    fn the_time_of_a_frame_leads_back_to_it() {
        for rate in ["60", "29.97", "35", "1000"].map(rate) {
            for frame in [0, 1, 2, 1001, 215_784, Frame::MAX.0].map(Frame) {
                assert_eq!(rate.frame_at(rate.time_of(frame)), frame);
            }
        }
    }
}
