//! Adjusts each piece's percentage to its neighbours'. A percentage is only ever lowered, so a
//! piece that held the frame rate still does.

/// Whether the last piece leads to the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    Lap,
    Open,
}

impl Course {
    /// The percentage that lies `offset` pieces from a piece.
    fn neighbour(self, percents: &[u8], piece: usize, offset: isize) -> Option<u8> {
        let place = piece as isize + offset;
        let place = match self {
            Self::Lap => place.rem_euclid(percents.len() as isize),
            Self::Open => place,
        };
        percents.get(usize::try_from(place).ok()?).copied()
    }
}

/// Gives each unknown piece the lower of the nearest known ones on either side. With none known,
/// all are `fallback`.
pub fn fill_gaps(known: &[Option<u8>], fallback: u8, course: Course) -> Vec<u8> {
    let ends = [known.iter().flatten().next(), known.iter().flatten().next_back()];
    let [first, last] = ends.map(|end| end.copied().filter(|_| course == Course::Lap));
    let carry = |latest: &mut Option<u8>, piece: &Option<u8>| {
        *latest = piece.or(*latest);
        Some(*latest)
    };
    let after: Vec<_> = known.iter().rev().scan(first, carry).collect();
    let sides = known.iter().scan(last, carry).zip(after.into_iter().rev());
    sides.map(|(before, after)| before.into_iter().chain(after).min().unwrap_or(fallback)).collect()
}

/// Lowers each piece to the lowest of the next `pieces`.
pub fn lead(percents: &[u8], pieces: u8, course: Course) -> Vec<u8> {
    let lowest_ahead = |(piece, &own): (usize, &u8)| {
        let ahead = (1..=pieces).filter_map(|by| course.neighbour(percents, piece, by.into()));
        ahead.fold(own, u8::min)
    };
    percents.iter().enumerate().map(lowest_ahead).collect()
}

/// Lowers a piece that stands above both its neighbours to the higher of them.
pub fn smooth(percents: &[u8], course: Course) -> Vec<u8> {
    let levelled = |(piece, &own): (usize, &u8)| match [-1, 1]
        .map(|offset| course.neighbour(percents, piece, offset))
    {
        [Some(before), Some(after)] => own.min(before.max(after)),
        _ => own,
    };
    percents.iter().enumerate().map(levelled).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_takes_its_lower_side() {
        let known = [None, Some(90), None, None, Some(70), Some(100), None];
        assert_eq!(fill_gaps(&known, 50, Course::Open), [90, 90, 70, 70, 70, 100, 100]);
        assert_eq!(fill_gaps(&known, 50, Course::Lap), [90, 90, 70, 70, 70, 100, 90]);
        assert_eq!(fill_gaps(&[None, None], 50, Course::Lap), [50, 50]);
    }

    #[test]
    fn lead_crosses_the_line_only_on_a_lap() {
        let percents = [70, 100, 100, 100, 60, 100];
        assert_eq!(lead(&percents, 1, Course::Lap), [70, 100, 100, 60, 60, 70]);
        assert_eq!(lead(&percents, 2, Course::Open), [70, 100, 60, 60, 60, 100]);
        assert_eq!(lead(&percents, 200, Course::Lap), [60; 6]);
    }

    #[test]
    fn smoothing_removes_peaks_and_keeps_dips() {
        let percents = [100, 70, 100, 80, 90, 90, 50, 90, 90, 60];
        assert_eq!(smooth(&percents, Course::Open), [100, 70, 80, 80, 90, 90, 50, 90, 90, 60]);
        assert_eq!(smooth(&percents, Course::Lap)[0], 70);
    }
}
