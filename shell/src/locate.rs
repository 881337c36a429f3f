//! What `--from` and `--to` name.

use anyhow::{Context, Result};
use retake_format::{Frame, Moment, Name, Rate};
use std::collections::HashMap;

/// How many markers an error lists.
const LISTED_MARKERS: usize = 20;

/// The frame of a moment, or else of one of the markers of what messages call `take`.
pub fn locate(
    place: &str,
    rate: Rate,
    markers: &HashMap<Name, Frame>,
    take: &str,
) -> Result<Frame> {
    place.parse::<Moment>().map(|moment| moment.frame(rate)).or_else(|error| {
        markers.get(place).copied().with_context(|| {
            let mut markers: Vec<_> = markers.iter().collect();
            markers.sort_by_key(|&(name, frame)| (frame, name));
            let names: Vec<_> = markers.iter().take(LISTED_MARKERS).map(|(name, _)| name).collect();
            match names[..] {
                [] => format!("{error}, and {take} has no markers"),
                _ => format!("{error}, nor a marker of {take}, which has {names:?}"),
            }
        })
    })
}
