//! What SDL_mixer plays that sound events cannot say. The take gets a note of each, for `mix` to
//! pass on.

use super::api::{self, PostMix};
use crate::os::{Opaque, active, items};
use retake_events::{Event, HookRules, NamedValue};
use retake_hook_core::Lock;
use std::ffi::c_int;

pub const SYNTHESISED: &str =
    "music that the game synthesises, or has in a format that cannot be read";

static NOTED: Lock<Vec<&str>> = Lock::new(Vec::new());
static POST_MIX: Lock<Option<PostMix>> = Lock::new(None);

/// Notes, once, that the events leave something out.
pub fn note(what: &'static str) {
    let Some(core) = active().filter(|core| core.rules.follows_mixer) else { return };
    let mut noted = NOTED.lock();
    if !noted.contains(&what) {
        noted.push(what);
        core.outbox.log(Event::Value(NamedValue::new(HookRules::UNMIXED, what)));
    }
}

/// Many games only look at the finished mix, to count its samples or to draw it.
pub fn watch_post_mix(callback: PostMix, data: Opaque) {
    unsafe extern "C" fn watch(data: Opaque, samples: *mut u8, bytes: c_int) {
        let Some(callback) = *POST_MIX.lock() else { return };
        // SAFETY: these are the arguments that SDL_mixer has for the game's callback.
        let has_changed = unsafe {
            let before = items(samples, bytes).to_vec();
            callback(data, samples, bytes);
            before != items(samples, bytes)
        };
        if has_changed {
            note("what the game does to the finished mix");
        }
    }
    *POST_MIX.lock() = Some(callback);
    // SAFETY: the data goes with the callback that `watch` passes it to.
    unsafe { api::Mix_SetPostMix(watch, data) };
}
