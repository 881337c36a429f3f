//! How a change is spread over its time. Only polynomials, which every machine rounds alike.

/// A curve from (0, 0) to (1, 1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ease {
    #[default]
    Linear,
    In,
    Out,
    InOut,
    Overshoot,
    Bounce,
}

/// An ease, run once or several times over. It always ends at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Curve {
    pub ease: Ease,
    /// How many times it goes there before the last time.
    pub rounds: u32,
    /// Whether it comes back from each of those the way it went, rather than in a jump.
    pub swings: bool,
}

impl Curve {
    pub const MAX_ROUNDS: f64 = 100_000.0;

    /// How many times it covers the distance.
    pub fn legs(self) -> f64 {
        f64::from(self.rounds) * if self.swings { 2.0 } else { 1.0 } + 1.0
    }

    /// How much of the change is done after `t` of its time, short of all of it.
    pub fn at(self, t: f64) -> f64 {
        let legs = t * self.legs();
        let done = self.ease.at(legs.fract());
        if self.swings && legs as u32 % 2 == 1 { 1.0 - done } else { done }
    }
}

impl Ease {
    pub const NAMES: [(&str, Self); 6] = [
        ("linear", Self::Linear),
        ("in", Self::In),
        ("out", Self::Out),
        ("in_out", Self::InOut),
        ("overshoot", Self::Overshoot),
        ("bounce", Self::Bounce),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    fn at(self, t: f64) -> f64 {
        let left = 1.0 - t;
        match self {
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => 1.0 - left * left,
            Self::InOut => t * t * (3.0 - 2.0 * t),
            Self::Overshoot => 1.0 + left * left * (2.0 - 3.0 * left),
            Self::Bounce => {
                // A fall of two units of time, then hops of two and one, under one gravity.
                let time = t * 5.0;
                let (leaves, lands) = match time {
                    ..2.0 => (-2.0, 2.0),
                    ..4.0 => (2.0, 4.0),
                    _ => (4.0, 5.0),
                };
                1.0 - (time - leaves) * (lands - time) / 4.0
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_curve_runs_from_0_to_1_without_a_jump() {
        for (name, ease) in Ease::NAMES {
            assert_eq!((ease.at(0.0), ease.at(1.0)), (0.0, 1.0), "{name}");
            for t in (0..1000).map(|t| f64::from(t) / 1000.0) {
                assert!((ease.at(t + 0.001) - ease.at(t)).abs() < 0.006, "{name} at {t}");
            }
        }
    }

    #[test]
    fn each_curve_has_its_own_middle() {
        let middles = Ease::NAMES.map(|(_, ease)| ease.at(0.5));
        assert_eq!(middles, [0.5, 0.25, 0.75, 0.5, 1.125, 0.8125]);
    }
}
