//! Ending a write only when its samples have been heard.
//!
//! A thread that does not ask for room mixes its next block as soon as a write has ended, and that
//! block would grow old while it waited. Taking part of a block would do too, but cards seldom do
//! that, and some games get the rest of it wrong.

use super::api::{self, Pcm};
use super::stream::Stream;
use crate::os::items;
use retake_hook_core::audio::Phase;
use retake_hook_core::thread;
use std::ffi::{c_long, c_ulong};
use std::mem::take;

pub const TRY_AGAIN: c_long = -libc::EAGAIN as c_long;

/// How a game has been writing.
#[derive(Default)]
pub struct Writes {
    pub nonblocking: bool,
    /// Whether it has learnt how much room there is since its last write.
    pub has_asked: bool,
    /// A block that is being played, though the game was told to try it again.
    pub unanswered: Vec<u8>,
    /// Whether it has ever gone on to other samples instead.
    gives_up: bool,
}

/// # Safety
/// There are that many instants at `samples`.
pub unsafe fn write(
    pcm: Pcm,
    stream: &Stream,
    samples: *const u8,
    count: c_ulong,
    real: impl FnOnce() -> c_long,
) -> c_long {
    // SAFETY: the caller's promise.
    let bytes = |count| unsafe { items(samples, api::snd_pcm_frames_to_bytes(pcm, count)) };
    let unanswered = stream.with(|state| take(&mut state.writes.unanswered));
    if !unanswered.is_empty() {
        if !bytes(count as c_long).starts_with(&unanswered) {
            stream.with(|state| state.writes.gives_up = true);
        } else if is_early(stream) {
            stream.with(|state| state.writes.unanswered = unanswered);
            return TRY_AGAIN;
        } else {
            return (unanswered.len() / bytes(1).len()) as c_long;
        }
    }
    let has_asked = stream.with(|state| state.writes.has_asked);
    let written = real();
    let (nonblocking, gives_up) = stream.with(|state| {
        // libasound has asked on its behalf.
        state.writes.has_asked = false;
        (state.writes.nonblocking, state.writes.gives_up)
    });
    if written <= 0 || has_asked || gives_up || thread::is_main() || !is_early(stream) {
        return written;
    }
    if nonblocking {
        stream.with(|state| state.writes.unanswered = bytes(written).to_vec());
        return TRY_AGAIN;
    }
    stream.wait();
    written
}

/// Whether the device has all that it needs for now.
fn is_early(stream: &Stream) -> bool {
    stream.with_playback(|it| it.phase == Phase::Running && !it.is_ready(1)) == Some(true)
}
