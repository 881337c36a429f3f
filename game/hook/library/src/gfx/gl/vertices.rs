//! Hashing where a call's vertices are. How they got to the driver depends on the driver, as with
//! an engine that maps its buffers where it can, so this follows the call to what it reads.

use super::api::{self, integer};
use super::buffers;
use crate::os::{core, items};
use xxhash_rust::xxh64::xxh64;

/// Reading a buffer back can stall a real GPU, so only one frame in so many is looked at, and only
/// so many vertices of each call.
const EVERY: usize = 8;
const VERTICES: i32 = 1024;

const ARRAY_BUFFER: u32 = 0x8892;
const ARRAY_BUFFER_BINDING: u32 = 0x8894;
const ELEMENT_BUFFER_BINDING: u32 = 0x8895;

const ENABLED: u32 = 0x8622;

/// Where one attribute's values are.
struct Attribute {
    /// Or 0, and then `start` is in the game's memory.
    buffer: u32,
    start: usize,
    stride: usize,
    bytes: usize,
}

/// The size of a number of one of OpenGL's types.
fn size_of_type(kind: u32) -> usize {
    match kind {
        0x1400 | 0x1401 => 1,
        0x1402 | 0x1403 | 0x140b => 2,
        0x140a => 8,
        _ => 4,
    }
}

fn setting(attribute: u32, name: u32) -> u32 {
    let mut values = [0u32; 4];
    api::glGetVertexAttribiv(attribute, name, &mut values);
    values[0]
}

impl Attribute {
    /// The first, which by custom is the position.
    fn positions() -> Option<Self> {
        const PROGRAM: u32 = 0x8b8d;
        const FIXED_ARRAY: u32 = 0x8074;
        const FIXED_POINTER: u32 = 0x808e;
        if setting(0, ENABLED) != 0 {
            return Some(Self::numbered(0));
        }
        (integer(PROGRAM) == 0 && api::glIsEnabled(FIXED_ARRAY) != 0).then(|| {
            let mut start = 0usize;
            api::glGetPointerv(FIXED_POINTER, (&mut start).into());
            Self::new(start, [0x807a, 0x807b, 0x807c, 0x8896].map(integer))
        })
    }

    fn numbered(index: u32) -> Self {
        const POINTER: u32 = 0x8645;
        let mut start = 0usize;
        api::glGetVertexAttribPointerv(index, POINTER, (&mut start).into());
        Self::new(start, [0x8623, 0x8625, 0x8624, 0x889f].map(|name| setting(index, name)))
    }

    fn new(start: usize, [size, kind, stride, buffer]: [u32; 4]) -> Self {
        let bytes = size.min(4) as usize * size_of_type(kind);
        Self { buffer, start, stride: if stride == 0 { bytes } else { stride as usize }, bytes }
    }

    /// # Safety
    /// A drawing call is about to read these vertices.
    unsafe fn hash(&self, vertices: &[u32]) -> Option<()> {
        if core().rules.wide_gl_hash && buffers::is_filled_by_card(self.buffer) {
            return None;
        }
        let (&first, &last) = vertices.iter().min().zip(vertices.iter().max())?;
        let span = Some((last - first) as usize).filter(|&span| span < 64 * VERTICES as usize)?;
        let start = self.start + first as usize * self.stride;
        // SAFETY: the caller's promise.
        let data = unsafe { read(self.buffer, start, span * self.stride + self.bytes) }?;
        let position =
            |&vertex: &u32| &data[(vertex - first) as usize * self.stride..][..self.bytes];
        core().drawn.word(vertices.iter().map(position).fold(0, |hash, bytes| xxh64(bytes, hash)));
        Some(())
    }
}

/// # Safety
/// With no buffer, these bytes of the game's memory are readable.
unsafe fn read(buffer: u32, start: usize, length: usize) -> Option<Vec<u8>> {
    const SIZE: u32 = 0x8764;
    if buffer == 0 {
        // SAFETY: the caller's promise.
        return (start != 0).then(|| unsafe { items(start as *const u8, length) }.to_vec());
    }
    let (bound, mut size) = (integer(ARRAY_BUFFER_BINDING), 0u32);
    api::glBindBuffer(ARRAY_BUFFER, buffer);
    api::glGetBufferParameteriv(ARRAY_BUFFER, SIZE, (&mut size).into());
    let data = (start + length <= size as usize && !api::is_embedded()).then(|| {
        let mut data = vec![0; length];
        // SAFETY: there is room for that length.
        unsafe { api::glGetBufferSubData(ARRAY_BUFFER, start, length, data.as_mut_ptr()) };
        data
    });
    api::glBindBuffer(ARRAY_BUFFER, bound);
    data
}

/// Hashes the count, and in a frame that is looked at gives the positions.
fn sampled(count: i32) -> Option<Attribute> {
    core().drawn.word(count as u64);
    super::textures::hash_bound();
    (count > 0 && core().drawn.frames().is_multiple_of(EVERY)).then(Attribute::positions)?
}

/// # Safety
/// The arguments are those of a valid `glDrawArrays`.
pub unsafe fn hash_range(first: u32, count: i32) {
    if let Some(positions) = sampled(count) {
        let vertices = Vec::from_iter(first..first.saturating_add(count.min(VERTICES) as u32));
        // SAFETY: the caller's promise.
        unsafe { positions.hash(&vertices) };
    }
}

/// # Safety
/// The arguments are those of a valid `glDrawElementsBaseVertex`.
pub unsafe fn hash_indexed(count: i32, kind: u32, indices: usize, base: u32) {
    let (Some(positions), width) = (sampled(count), size_of_type(kind)) else { return };
    let length = count.min(VERTICES) as usize * width;
    // SAFETY: the caller's promise.
    let bytes = unsafe { read(integer(ELEMENT_BUFFER_BINDING), indices, length) };
    let index =
        |bytes: &[u8]| bytes.iter().rfold(0u32, |index, &byte| index << 8 | u32::from(byte));
    // An index of all ones restarts a strip, and is no vertex.
    let indices = bytes
        .iter()
        .flat_map(|bytes| bytes.chunks(width))
        .filter(|it| it.iter().any(|&byte| byte != 0xff));
    let vertices: Vec<_> = indices.map(|bytes| index(bytes).wrapping_add(base)).collect();
    // SAFETY: the caller's promise.
    unsafe { positions.hash(&vertices) };
}

/// Hashes how many instances a call draws and, in a frame that is looked at, what sets them apart.
pub fn hash_instances(count: i32) {
    const ATTRIBUTES: u32 = 16;
    const DIVISOR: u32 = 0x88fe;
    const IS_INTEGER: u32 = 0x88fd;
    if !core().rules.wide_gl_hash {
        return;
    }
    core().drawn.word(count as u64);
    if !core().drawn.frames().is_multiple_of(EVERY) {
        return;
    }
    let instances = Vec::from_iter(0..count.clamp(0, VERTICES) as u32);
    // Integers are flags and indices, which may depend on the driver.
    let is_hashed =
        |&index: &u32| [ENABLED, DIVISOR, IS_INTEGER].map(|it| setting(index, it)) == [1, 1, 0];
    for attribute in (0..ATTRIBUTES).filter(is_hashed).map(Attribute::numbered) {
        if attribute.buffer != 0 {
            // SAFETY: a buffer's bounds are checked.
            unsafe { attribute.hash(&instances) };
        }
    }
}
