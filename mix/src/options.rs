//! What to render, and the clock of the output.

use crate::{Error, Result, Speed};
use retake_format::{Frame, Millis, Moment, Name, Rate, Sample, SampleRate};
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

const SAMPLE_RATES: RangeInclusive<u32> = 8000..=384_000;
const NANOS_PER_SECOND: u128 = 1_000_000_000;
/// Long enough that a step in level is no click, and short enough to pass for instant.
const DECLICK: Millis = Millis(5);
/// More than the limiter or the resampler looks ahead.
const LOOK_AHEAD: Duration = Duration::from_millis(5);
/// Later than any output ends, with room to add to it.
pub(crate) const NEVER: u64 = 1 << 62;

/// What to render.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The take's frames a second.
    pub rate: Rate,
    /// The output's, from 8,000 to 384,000. 48,000 by default.
    pub sample_rate: SampleRate,
    /// How fast the take is played.
    pub speed: Speed,
    /// The first frame that is heard.
    pub from: Frame,
    /// The first frame that is no longer heard.
    pub to: Option<Frame>,
    /// Whether a mix goes on past its end, until the sounds that began in time have rung out.
    /// Loops play on for as long, and then stop.
    pub tail: bool,
    /// A linear gain on every bus, before the limiter.
    pub gain: f32,
    /// Linear gains of single buses, whose names match in any letter case. At 0 a bus is muted,
    /// and its files are not looked for.
    pub buses: Vec<(Name, f32)>,
    /// Buses that are also rendered each by itself, for [`Slice::stems`](crate::Slice::stems).
    pub stems: Vec<Name>,
    /// The sample by which an endless loop with a fade-out has faded.
    pub(crate) loops_fade_by: u64,
}

impl Options {
    /// All of a take, as it was played.
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            sample_rate: SampleRate(48_000),
            speed: Speed::default(),
            from: Frame(0),
            to: None,
            tail: false,
            gain: 1.0,
            buses: Vec::new(),
            stems: Vec::new(),
            loops_fade_by: NEVER,
        }
    }

    /// The sample on which a frame starts, in an output that starts at frame 0.
    pub fn sample_of(&self, frame: Frame) -> Sample {
        Sample(self.samples_in(Moment::Frame(frame)))
    }

    /// The first frame that has no effect on the range. Filters look a few milliseconds ahead, so
    /// a range equals the same samples of a straight run if it was fed every frame before this.
    #[doc(hidden)]
    pub fn horizon(&self) -> Option<Frame> {
        let margin = self.rate.frame_at(LOOK_AHEAD.mul_f64(self.speed.ratio().max(1.0)));
        self.to.map(|to| if self.tail { to } else { Frame(to.0.saturating_add(margin.0)) })
    }

    pub(crate) fn check(&self) -> Result<()> {
        let SampleRate(hertz) = self.sample_rate;
        let (lowest, highest) = SAMPLE_RATES.into_inner();
        let mut gains = self.buses.iter().map(|(_, gain)| gain).chain([&self.gain]);
        if !SAMPLE_RATES.contains(&hertz) {
            let reason =
                format!("cannot mix at {hertz} Hz: choose a rate from {lowest} to {highest}");
            return Err(Error::Options(reason));
        } else if !gains.all(|gain| gain.is_finite()) {
            return Err(Error::Options("a gain is not a finite number".into()));
        }
        Ok(())
    }

    /// The samples of a straight run that are heard.
    pub(crate) fn range(&self) -> Range<u64> {
        self.sample_of(self.from).0..self.to.map_or(NEVER, |to| self.sample_of(to).0)
    }

    /// How many samples of output so much of the take makes: the nearest, with halves going up.
    pub(crate) fn samples_in(&self, moment: Moment) -> u64 {
        let (count, per_second) = match moment {
            Moment::Time(time) => (time.as_nanos(), NANOS_PER_SECOND),
            _ => {
                let frames = u128::from(moment.frame(self.rate).0);
                (frames * u128::from(self.rate.denominator()), self.rate.numerator().into())
            }
        };
        let scale = u128::from(self.sample_rate.0) * u128::from(self.speed.denominator());
        let divisor = per_second * u128::from(self.speed.numerator());
        let nearest = count.saturating_mul(scale).saturating_add(divisor / 2) / divisor;
        nearest.min(NEVER.into()) as u64
    }

    /// The samples in the shortest fade that does not click, whatever the speed.
    pub(crate) fn declick(&self) -> u64 {
        u64::from(self.sample_rate.0) * u64::from(DECLICK.0) / 1000
    }

    pub(crate) fn gain_of(&self, bus: &str) -> f32 {
        let gains = self.buses.iter().filter(|(name, _)| same_bus(name, bus));
        gains.map(|(_, gain)| gain).product::<f32>() * self.gain
    }

    pub(crate) fn stem_of(&self, bus: &str) -> Option<usize> {
        self.stems.iter().position(|name| same_bus(name, bus))
    }
}

pub(crate) fn same_bus(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
