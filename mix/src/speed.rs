//! How fast a take is played.

use retake_format::{ParseError, Rate};
use std::fmt;
use std::str::FromStr;

/// A speed from 1/100 to 100, as an exact fraction. As text it is `2`, `0.25` or `1/3`.
///
/// Sound follows as on tape: at half speed it lasts twice as long and is an octave lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(Rate);

impl Speed {
    const MOST: u64 = 100;

    /// `numerator` seconds of the take in `denominator` of output, if that is within the limits.
    pub fn new(numerator: u32, denominator: u32) -> Option<Self> {
        let (top, bottom) = (u64::from(numerator), u64::from(denominator));
        let within = top <= bottom * Self::MOST && bottom <= top * Self::MOST;
        Rate::new(top, bottom).filter(|_| within).map(Self)
    }

    /// The top of the fraction in its lowest terms.
    pub const fn numerator(self) -> u32 {
        self.0.numerator()
    }

    /// The bottom of the fraction in its lowest terms.
    pub const fn denominator(self) -> u32 {
        self.0.denominator()
    }

    #[doc(hidden)]
    pub fn ratio(self) -> f64 {
        self.0.fps()
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::new(1, 1).expect("1 is within the limits")
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Speed {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let fraction = text.trim_end_matches(['x', 'X', '×']).parse::<Rate>().ok();
        fraction
            .and_then(|fraction| Self::new(fraction.numerator(), fraction.denominator()))
            .ok_or_else(|| ParseError::new(text, "a speed from 0.01 to 100, such as 2 or 1/3"))
    }
}
