//! Where shots lie in the output. A fade lays a shot's start over the end of the one before.

use crate::shots::Shot;
use anyhow::Result;
use retake_format::Frame;
use std::ops::Range;

/// A fade that a frame lies in.
pub struct Fade<'a, T> {
    /// The shot that fades out. The first shot fades in from black and silence.
    pub outgoing: Option<&'a mut T>,
    pub frames: Range<Frame>,
}

/// How many frames the output has.
pub fn length(shots: &[Shot]) -> Frame {
    let overlaps: u64 = shots.iter().skip(1).map(|shot| shot.fade).sum();
    Frame(shots.iter().map(|shot| shot.schedule.length()).sum::<u64>() - overlaps)
}

/// Shows `visit` each frame of the output, with what `open` made of the latest shot to have begun.
/// At most two are open at once.
pub fn walk<T>(
    shots: &[Shot],
    mut open: impl FnMut(usize) -> Result<T>,
    mut visit: impl FnMut(Frame, &mut T, Option<Fade<T>>) -> Result<()>,
) -> Result<()> {
    let (mut start, mut before) = (0, None);
    for (index, shot) in shots.iter().enumerate() {
        let mut current = open(index)?;
        let end = start + shot.schedule.length() - shots.get(index + 1).map_or(0, |next| next.fade);
        let fading = Frame(start)..Frame(start + shot.fade);
        for frame in (start..fading.end.0).map(Frame) {
            let fade = Fade { outgoing: before.as_mut(), frames: fading.clone() };
            visit(frame, &mut current, Some(fade))?;
        }
        drop(before);
        (fading.end.0..end).try_for_each(|frame| visit(Frame(frame), &mut current, None))?;
        (start, before) = (end, Some(current));
    }
    Ok(())
}
