//! Hashing a call's vertices. How they got to the driver depends on the driver, as with
//! an engine that maps its buffers where it can, so this follows the call to what it reads.

use super::api::{self, CURRENT_PROGRAM, TEXTURE_2D, integer};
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
    /// Those that a call reads for each vertex. Behaviour 1 has only the first, which by custom is
    /// the position.
    fn of_vertices() -> Vec<Self> {
        const LIGHTING: u32 = 0xb50;
        /// The arrays of positions, colours and texture coordinates: each one's switch and pointer,
        /// and its size, type, stride and buffer.
        const FIXED: [(u32, u32, [u32; 4]); 3] = [
            (0x8074, 0x808e, [0x807a, 0x807b, 0x807c, 0x8896]),
            (0x8076, 0x8090, [0x8081, 0x8082, 0x8083, 0x8898]),
            (0x8078, 0x8092, [0x8088, 0x8089, 0x808a, 0x889a]),
        ];
        let is_wide = core().rules.wide_gl_hash;
        if is_wide && (integer(CURRENT_PROGRAM) != 0 || setting(0, ENABLED) != 0) {
            return Self::with_divisor(0);
        }
        if setting(0, ENABLED) != 0 {
            return vec![Self::numbered(0)];
        }
        // An array that is on but has no effect may point anywhere.
        let is_on = |switch| api::glIsEnabled(switch) != 0;
        if integer(CURRENT_PROGRAM) != 0 || !is_on(FIXED[0].0) {
            return Vec::new();
        }
        let counts = [true, is_wide && !is_on(LIGHTING), is_wide && is_on(TEXTURE_2D)];
        let arrays = FIXED.iter().zip(counts).filter(|&(it, counts)| counts && is_on(it.0));
        Vec::from_iter(arrays.map(|(&(_, pointer, facts), _)| {
            let mut start = 0usize;
            api::glGetPointerv(pointer, (&mut start).into());
            Self::new(start, facts.map(integer))
        }))
    }

    /// One that is on but that the shader does not read may point anywhere, so only the first is
    /// followed into the game's memory.
    fn with_divisor(divisor: u32) -> Vec<Self> {
        const ATTRIBUTES: u32 = 16;
        const DIVISOR: u32 = 0x88fe;
        const IS_INTEGER: u32 = 0x88fd;
        // Integers are flags and indices, which may depend on the driver.
        let is_hashed = |&index: &u32| {
            setting(index, ENABLED) != 0
                && (!api::has_instances()
                    || [DIVISOR, IS_INTEGER].map(|it| setting(index, it)) == [divisor, 0])
        };
        let all = (0..ATTRIBUTES).filter(is_hashed).map(|index| (index, Self::numbered(index)));
        all.filter(|(index, it)| *index == 0 || it.buffer != 0).map(|it| it.1).collect()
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
    unsafe fn hash(&self, vertices: &[u32]) -> Option<u64> {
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
        Some(vertices.iter().map(position).fold(0, |hash, bytes| xxh64(bytes, hash)))
    }
}

/// Which attribute has which number may be the driver's choice, so they are summed.
///
/// # Safety
/// A drawing call is about to read these vertices.
unsafe fn hash_all(attributes: &[Attribute], vertices: &[u32]) {
    // SAFETY: the caller's promise.
    let hashes = attributes.iter().filter_map(|it| unsafe { it.hash(vertices) });
    hashes.reduce(u64::wrapping_add).inspect(|&sum| core().drawn.word(sum));
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// # Safety
/// `start` has that many numbers of that type.
pub unsafe fn integers(kind: u32, start: *const u8, count: i32) -> impl Iterator<Item = u32> {
    let width =
        if (0x1407..=0x1408).contains(&kind) { kind as usize - 0x1405 } else { size_of_type(kind) };
    // SAFETY: the caller's promise.
    unsafe { items(start, count.max(0) as usize * width) }.chunks(width).map(little_endian)
}

/// # Safety
/// With no buffer, these bytes of the game's memory are readable.
unsafe fn read(buffer: u32, start: usize, length: usize) -> Option<Vec<u8>> {
    const SIZE: u32 = 0x8764;
    const MAPPED: u32 = 0x88bc;
    const READ: u32 = 1;
    if buffer == 0 {
        // SAFETY: the caller's promise.
        return (start != 0).then(|| unsafe { items(start as *const u8, length) }.to_vec());
    }
    let (bound, mut size, mut is_mapped) = (integer(ARRAY_BUFFER_BINDING), 0u32, 0u32);
    api::glBindBuffer(ARRAY_BUFFER, buffer);
    api::glGetBufferParameteriv(ARRAY_BUFFER, SIZE, (&mut size).into());
    let is_there = start + length <= size as usize;
    let data = if !api::is_embedded() {
        is_there.then(|| {
            let mut data = vec![0; length];
            // SAFETY: there is room for that length.
            unsafe { api::glGetBufferSubData(ARRAY_BUFFER, start, length, data.as_mut_ptr()) };
            data
        })
    } else if is_there && core().rules.wide_gl_hash && api::has_instances() {
        // OpenGL ES can read a buffer only by mapping it.
        api::glGetBufferParameteriv(ARRAY_BUFFER, MAPPED, (&mut is_mapped).into());
        let mapping =
            (is_mapped == 0).then(|| api::glMapBufferRange(ARRAY_BUFFER, start, length, READ));
        mapping.filter(|it| !it.is_null()).map(|mapping| {
            // SAFETY: the mapping has that length, and ends only after the copy.
            unsafe { (items(mapping, length).to_vec(), api::glUnmapBuffer(ARRAY_BUFFER)).0 }
        })
    } else {
        None
    };
    api::glBindBuffer(ARRAY_BUFFER, bound);
    data
}

fn is_looked_at() -> bool {
    core().drawn.frames().is_multiple_of(EVERY)
}

/// Hashes the count and the state, and in a frame that is looked at gives the attributes.
fn sampled(count: i32) -> Option<Vec<Attribute>> {
    core().drawn.word(count as u64);
    super::hash_state();
    (count > 0 && is_looked_at()).then(Attribute::of_vertices).filter(|it| !it.is_empty())
}

/// # Safety
/// The arguments are those of a valid `glDrawArrays`.
pub unsafe fn hash_range(first: u32, count: i32) {
    if let Some(attributes) = sampled(count) {
        let vertices = Vec::from_iter(first..first.saturating_add(count.min(VERTICES) as u32));
        // SAFETY: the caller's promise.
        unsafe { hash_all(&attributes, &vertices) };
    }
}

/// # Safety
/// The arguments are those of a valid `glDrawElementsBaseVertex`.
pub unsafe fn hash_indexed(count: i32, kind: u32, indices: usize, base: u32) {
    let (Some(attributes), width) = (sampled(count), size_of_type(kind)) else { return };
    let length = count.min(VERTICES) as usize * width;
    // SAFETY: the caller's promise.
    let bytes = unsafe { read(integer(ELEMENT_BUFFER_BINDING), indices, length) };
    // An index of all ones restarts a strip, and is no vertex.
    let indices = bytes
        .iter()
        .flat_map(|bytes| bytes.chunks(width))
        .filter(|it| it.iter().any(|&byte| byte != 0xff));
    let vertices: Vec<_> = indices.map(|bytes| little_endian(bytes).wrapping_add(base)).collect();
    // SAFETY: the caller's promise.
    unsafe { hash_all(&attributes, &vertices) };
}

/// Hashes how many instances a call draws and, in a frame that is looked at, what sets them apart.
pub fn hash_instances(count: i32) {
    if !core().rules.wide_gl_hash {
        return;
    }
    core().drawn.word(count as u64);
    if is_looked_at() && api::has_instances() {
        let instances = Vec::from_iter(0..count.clamp(0, VERTICES) as u32);
        // SAFETY: the call is about to read those instances.
        unsafe { hash_all(&Attribute::with_divisor(1), &instances) };
    }
}
