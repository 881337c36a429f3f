//! What `--from` and `--to` name.

use anyhow::{Context, Result, ensure};
use retake_format::{Frame, Moment, Name, Rate};
use std::collections::HashMap;

/// How many markers an error lists.
const LISTED_MARKERS: usize = 20;

/// The frames at which a take has each marker.
#[derive(Debug, Default)]
pub struct Markers(HashMap<Name, Vec<Frame>>);

impl Markers {
    /// Takes in the next marker.
    pub fn add(&mut self, name: Name, frame: Frame) {
        let frames = self.0.entry(name).or_default();
        if frames.last() != Some(&frame) {
            frames.push(frame);
        }
    }

    /// The frames of `--from` and `--to`, for what messages call `take`. Of several markers with
    /// one name, `--from` means the first, and `--to` the first after that.
    pub fn range(
        &self,
        [from, to]: [Option<&str>; 2],
        rate: Rate,
        take: &str,
    ) -> Result<(Frame, Option<Frame>)> {
        let locate = |place, after| self.locate(place, after, rate, take);
        let from = from.map_or(Ok(Frame(0)), |from| locate(from, None)).context("--from")?;
        let to = to.map(|to| locate(to, Some(from))).transpose().context("--to")?;
        if let Some(to) = to {
            ensure!(from < to, "--from must come before --to, but they are frames {from} and {to}");
        }
        Ok((from, to))
    }

    /// The frame of a number, a time or a marker. Of several markers with one name, it is the first
    /// that comes later than `after`.
    pub fn locate(
        &self,
        place: &str,
        after: Option<Frame>,
        rate: Rate,
        take: &str,
    ) -> Result<Frame> {
        place.parse::<Moment>().map(|moment| moment.frame(rate)).or_else(|error| {
            let frames = self.0.get(place).map_or(&[][..], Vec::as_slice);
            let found = frames.iter().find(|&&frame| Some(frame) > after).or(frames.last());
            found.copied().with_context(|| match self.first_names()[..] {
                [] => format!("{error}, and {take} has no markers"),
                ref names => format!("{error}, nor a marker of {take}, which has {names:?}"),
            })
        })
    }

    fn first_names(&self) -> Vec<&Name> {
        let mut markers: Vec<_> = self.0.iter().collect();
        markers.sort_by_key(|&(name, frames)| (frames.first(), name));
        markers.into_iter().take(LISTED_MARKERS).map(|(name, _)| name).collect()
    }
}

#[test]
fn a_repeated_marker_ends_a_range_where_it_next_comes() {
    let mut markers = Markers::default();
    [20, 50, 90].into_iter().for_each(|frame| markers.add("hit".into(), Frame(frame)));
    let range = |from| markers.range([from, Some("hit")], Rate::default(), "a.take");
    for (from, start, end) in [(None, 0, 20), (Some("hit"), 20, 50), (Some("60"), 60, 90)] {
        assert_eq!(range(from).unwrap(), (Frame(start), Some(Frame(end))));
    }
    assert!(range(Some("90")).unwrap_err().to_string().ends_with("frames 90 and 90"));
}
