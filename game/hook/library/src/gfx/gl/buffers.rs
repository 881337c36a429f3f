//! Following the game's buffers: what it puts in those that hold uniforms, and which ones the
//! graphics card fills. What is in those differs between renderers.

use super::api::driver;
use super::is_hashed;
use crate::os::items;
use retake_hook_core::Lock;
use std::collections::{BTreeMap, BTreeSet};

const UNIFORM_BUFFER: u32 = 0x8a11;
/// Transform feedback and shader storage.
const FILLED_BY_SHADERS: [u32; 2] = [0x8c8e, 0x90d2];
/// How much of a uniform buffer is followed.
const LONGEST: usize = 4 << 20;

/// Which upload, and where in it.
pub type Version = (u64, usize);

static STATE: Lock<State> = Lock::new(State::NEW);

struct State {
    /// For each target.
    bound: BTreeMap<u32, u32>,
    /// For each binding of uniform blocks, its buffer and offset.
    ranges: BTreeMap<u32, (u32, usize)>,
    /// The game's own bytes. A driver may have anything where the game has put nothing.
    copies: BTreeMap<u32, (u64, Vec<u8>)>,
    uploads: u64,
    /// The offset, length and address of a uniform buffer's mapping.
    mapped: Option<[usize; 3]>,
    filled_by_card: BTreeSet<u32>,
}

impl State {
    const NEW: Self = Self {
        bound: BTreeMap::new(),
        ranges: BTreeMap::new(),
        copies: BTreeMap::new(),
        uploads: 0,
        mapped: None,
        filled_by_card: BTreeSet::new(),
    };

    fn bind(&mut self, target: u32, buffer: u32) {
        self.bound.insert(target, buffer);
        if target == UNIFORM_BUFFER {
            self.copies.entry(buffer).or_default();
        }
        self.filled_by_card.extend(FILLED_BY_SHADERS.contains(&target).then_some(buffer));
    }

    fn bind_range(&mut self, target: u32, index: u32, buffer: u32, offset: usize) {
        self.bind(target, buffer);
        self.ranges.extend((target == UNIFORM_BUFFER).then_some((index, (buffer, offset))));
    }

    fn on(&self, target: u32) -> u32 {
        self.bound.get(&target).copied().unwrap_or_default()
    }

    /// With no offset, the buffer begins anew.
    ///
    /// # Safety
    /// `start` is null, or has that many bytes.
    unsafe fn upload(
        &mut self,
        buffer: u32,
        offset: Option<usize>,
        start: *const u8,
        length: usize,
    ) {
        let Some((version, copy)) = self.copies.get_mut(&buffer).filter(|_| buffer != 0) else {
            return;
        };
        self.uploads += 1;
        *version = self.uploads;
        if offset.is_none() {
            copy.clear();
        }
        let offset = offset.unwrap_or(0).min(LONGEST);
        // SAFETY: the caller's promise.
        let bytes = unsafe { items(start, length.min(LONGEST - offset)) };
        copy.resize(copy.len().max(offset + bytes.len()), 0);
        copy[offset..][..bytes.len()].copy_from_slice(bytes);
    }
}

fn follow(work: impl FnOnce(&mut State)) {
    if is_hashed() {
        work(&mut STATE.lock());
    }
}

pub fn forget() {
    *STATE.lock() = State::NEW;
}

pub fn is_filled_by_card(buffer: u32) -> bool {
    STATE.lock().filled_by_card.contains(&buffer)
}

/// If it has, its OpenGL can be asked about them.
pub fn has_uniform_buffers() -> bool {
    !STATE.lock().ranges.is_empty()
}

/// Looks at what a binding gives a shader.
pub fn with_uniforms(binding: u32, look: impl FnOnce(Version, &[u8])) {
    let State { ranges, copies, .. } = &*STATE.lock();
    if let Some(&(buffer, offset)) = ranges.get(&binding)
        && let Some((version, copy)) = copies.get(&buffer)
    {
        look((*version, offset), copy.get(offset..).unwrap_or_default());
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glBindBuffer(target: u32, buffer: u32) {
        follow(|state| state.bind(target, buffer));
        real();
    }

    fn glBindBufferBase(target: u32, index: u32, buffer: u32) {
        follow(|state| state.bind_range(target, index, buffer, 0));
        real();
    }

    fn glBindBufferRange(target: u32, index: u32, buffer: u32, offset: usize, length: usize) {
        follow(|state| state.bind_range(target, index, buffer, offset));
        real();
    }

    fn glBufferData | glBufferStorage(target: u32, length: usize, start: *const u8, usage: u32) {
        // SAFETY: these are the call's own arguments.
        follow(|state| unsafe { state.upload(state.on(target), None, start, length) });
        real();
    }

    fn glBufferSubData(target: u32, offset: usize, length: usize, start: *const u8) {
        // SAFETY: these are the call's own arguments.
        follow(|state| unsafe { state.upload(state.on(target), Some(offset), start, length) });
        real();
    }

    fn glNamedBufferData(buffer: u32, length: usize, start: *const u8, usage: u32) {
        // SAFETY: these are the call's own arguments.
        follow(|state| unsafe { state.upload(buffer, None, start, length) });
        real();
    }

    fn glNamedBufferSubData(buffer: u32, offset: usize, length: usize, start: *const u8) {
        // SAFETY: these are the call's own arguments.
        follow(|state| unsafe { state.upload(buffer, Some(offset), start, length) });
        real();
    }

    fn glMapBufferRange(target: u32, offset: usize, length: usize, access: u32) -> usize {
        let address = real();
        if target == UNIFORM_BUFFER {
            follow(|state| state.mapped = Some([offset, length, address]));
        }
        address
    }

    fn glUnmapBuffer(target: u32) -> u8 {
        follow(|state| {
            if let Some([offset, length, at]) = state.mapped.take_if(|_| target == UNIFORM_BUFFER) {
                // SAFETY: the range is mapped until the call below.
                unsafe { state.upload(state.on(target), Some(offset), at as *const u8, length) };
            }
        });
        real()
    }

    fn glCopyBufferSubData(from: u32, to: u32, source: usize, destination: usize, length: usize) {
        follow(|state| _ = state.filled_by_card.insert(state.on(to)));
        real();
    }

    fn glDeleteBuffers(count: i32, names: *const u32) {
        // SAFETY: the caller has that many.
        for name in unsafe { items(names, count) } {
            follow(|state| {
                state.copies.remove(name);
                state.filled_by_card.remove(name);
                // Its name may come again while it is still thought to be mapped.
                state.mapped.take_if(|_| state.bound.get(&UNIFORM_BUFFER) == Some(name));
            });
        }
        real();
    }
}
