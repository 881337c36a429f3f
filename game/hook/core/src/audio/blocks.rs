//! Callbacks that fill a buffer of one size. Games count them to keep time, so each gets a whole
//! buffer, and what a frame does not need is heard in the next.

use retake_events::{Frame, Rate, SampleRate};
use std::time::Duration;

/// Smaller buffers than this would be a surprise to a game.
const SMALLEST_BLOCK: u16 = 64;
/// The longest frame that is mixed in one call.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// Fills `out` from what was left over, and then from as many whole blocks as it takes.
pub fn take_blocks(
    out: &mut [u8],
    left_over: &mut Vec<u8>,
    (block_bytes, silence): (usize, u8),
    mut fill: impl FnMut(&mut [u8]),
) {
    // A block of its own is aligned for any sample.
    let mut block = vec![silence; block_bytes];
    while left_over.len() < out.len() {
        block.fill(silence);
        fill(&mut block);
        left_over.extend_from_slice(&block);
    }
    out.copy_from_slice(&left_over[..out.len()]);
    left_over.drain(..out.len());
}

/// For a game that takes any size: the largest block up to `wanted` that leaves nothing over.
pub fn dividing_block(frames: Rate, rate: SampleRate, wanted: u16) -> Option<u16> {
    let samples = u64::from(rate.0) * u64::from(frames.denominator());
    let divides =
        |&block: &u16| samples.is_multiple_of(u64::from(block) * u64::from(frames.numerator()));
    (SMALLEST_BLOCK..=wanted).rfind(divides)
}

/// For a mixer that takes any length, and counts its calls in whole milliseconds: the block that
/// stands for one call in each frame.
pub fn frame_block(frames: Rate, rate: SampleRate) -> Option<u16> {
    let length = Some(frames.time_of(Frame(1))).filter(|&length| length <= LONGEST_FRAME)?;
    let millis = length.as_micros().div_ceil(1000) as u64;
    (millis * u64::from(rate.0)).div_ceil(1000).try_into().ok()
}

#[test]
fn frames_are_cut_from_whole_blocks_with_nothing_lost() {
    let (mut left_over, mut calls) = (Vec::new(), 0);
    let frames = [(); 3].map(|()| {
        let mut out = [0; 3];
        take_blocks(&mut out, &mut left_over, (4, 0), |block| {
            calls += 1;
            block.fill(calls);
        });
        out
    });
    assert_eq!(frames, [[1, 1, 1], [1, 2, 2], [2, 2, 3]]);
}

#[test]
fn blocks_suit_the_frame() {
    let (frames, rates) = (Rate::default(), [48_000, 44_100, 22_050].map(SampleRate));
    assert_eq!(rates.map(|rate| dividing_block(frames, rate, 512)), [Some(400), Some(245), None]);
    assert_eq!(rates.map(|rate| frame_block(frames, rate)), [Some(816), Some(750), Some(375)]);
}
