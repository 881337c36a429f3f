//! Hashing what a game puts in uniform buffers, and noting which buffers the graphics card fills.
//! What is in those differs between renderers.

use super::api::{driver, integer};
use crate::os::{core, items, may_be_game};
use retake_hook_core::Lock;
use std::collections::BTreeSet;

const UNIFORM_BUFFER: u32 = 0x8a11;
/// Transform feedback and shader storage.
const FILLED_BY_SHADERS: [u32; 2] = [0x8c8e, 0x90d2];
/// How many of an upload's numbers are hashed.
const NUMBERS: usize = 1024;

static FILLED_BY_CARD: Lock<BTreeSet<u32>> = Lock::new(BTreeSet::new());

pub fn is_filled_by_card(buffer: u32) -> bool {
    FILLED_BY_CARD.lock().contains(&buffer)
}

/// # Safety
/// `start` is null, or has that many bytes.
unsafe fn hash_upload(target: u32, start: *const [u8; 4], bytes: usize) {
    if target != UNIFORM_BUFFER || !may_be_game() || !core().rules.wide_gl_hash {
        return;
    }
    // SAFETY: the caller's promise.
    let words = unsafe { items(start, (bytes / 4).min(NUMBERS)) };
    // A block has gaps that games leave unset. What is in those is seldom an everyday number.
    let numbers = words.iter().map(|&word| f32::from_ne_bytes(word));
    let everyday = numbers.filter(|number| (1e-4..1e6).contains(&number.abs()));
    everyday.for_each(|number| core().drawn.number(number));
}

fn bind(target: u32, buffer: u32) {
    if FILLED_BY_SHADERS.contains(&target) && may_be_game() {
        FILLED_BY_CARD.lock().insert(buffer);
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glBufferData(target: u32, bytes: usize, start: *const [u8; 4], usage: u32) {
        // SAFETY: these are the call's own arguments.
        unsafe { hash_upload(target, start, bytes) };
        real();
    }

    fn glBufferSubData(target: u32, offset: usize, bytes: usize, start: *const [u8; 4]) {
        // SAFETY: these are the call's own arguments.
        unsafe { hash_upload(target, start, bytes) };
        real();
    }

    fn glBindBufferBase(target: u32, index: u32, buffer: u32) {
        bind(target, buffer);
        real();
    }

    fn glBindBufferRange(target: u32, index: u32, buffer: u32, offset: usize, bytes: usize) {
        bind(target, buffer);
        real();
    }

    fn glCopyBufferSubData(from: u32, to: u32, source: usize, destination: usize, bytes: usize) {
        const ARRAY_BUFFER: u32 = 0x8892;
        const ARRAY_BUFFER_BINDING: u32 = 0x8894;
        const COPY_WRITE_BUFFER: u32 = 0x8f37;
        let binding = match to {
            ARRAY_BUFFER => Some(ARRAY_BUFFER_BINDING),
            COPY_WRITE_BUFFER => Some(COPY_WRITE_BUFFER),
            _ => None,
        };
        FILLED_BY_CARD.lock().extend(binding.filter(|_| may_be_game()).map(integer));
        real();
    }
}
