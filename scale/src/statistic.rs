//! One figure that stands for many frames' times.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Mean,
    /// The least time that this percentage of frames do not exceed.
    Percentile(f64),
}

impl Statistic {
    pub const MEDIAN: Self = Self::Percentile(50.0);
    pub const MAX: Self = Self::Percentile(100.0);

    /// The figure, if there are any times, as precise as one of them.
    pub fn of(self, times: impl IntoIterator<Item = f32>) -> Option<f32> {
        self.precisely_of(times).map(|ms| ms as f32)
    }

    /// The figure for printing, where rounding twice could change its last digit.
    pub fn precisely_of(self, times: impl IntoIterator<Item = f32>) -> Option<f64> {
        let mut times: Vec<f32> = times.into_iter().collect();
        let last = times.len().checked_sub(1)?;
        let count = times.len() as f64;
        Some(match self {
            Self::Mean => times.into_iter().map(f64::from).sum::<f64>() / count,
            Self::Percentile(percent) => {
                let rank = (percent * count / 100.0).ceil() as usize;
                let place = rank.saturating_sub(1).min(last);
                f64::from(*times.select_nth_unstable_by(place, f32::total_cmp).1)
            }
        })
    }
}

impl FromStr for Statistic {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "mean" => Ok(Self::Mean),
            "median" => Ok(Self::MEDIAN),
            "max" => Ok(Self::MAX),
            other => other
                .strip_prefix('p')
                .and_then(|percent| percent.parse().ok())
                .filter(|&percent| percent > 0.0 && percent <= 100.0)
                .map(Self::Percentile)
                .ok_or("use mean, median, max or a percentile such as p95"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_a_time_that_occurred() {
        let of =
            |name: &str| name.parse::<Statistic>().unwrap().of((1..=20u8).rev().map(f32::from));
        let figures = ["mean", "median", "p95", "P95.1", "p1", "max"].map(of);
        assert_eq!(figures, [10.5, 10.0, 19.0, 20.0, 1.0, 20.0].map(Some));
        assert_eq!(Statistic::Mean.of([]), None);
        assert!(["p0", "p101", "pNaN", "95"].iter().all(|bad| bad.parse::<Statistic>().is_err()));
    }
}
