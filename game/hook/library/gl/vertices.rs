//! Tracing where a call's vertices are. How they got to the driver depends on the driver, as with
//! an engine that maps its buffers where it can, so this follows the call to what it reads.

use super::integer;
use crate::hash::xxh64;
use crate::os::items;
use crate::trace;

/// Reading a buffer back can stall a real GPU, so only one frame in so many is looked at, and only
/// so many vertices of each call.
const EVERY: usize = 8;
const VERTICES: i32 = 1024;

const ARRAY_BUFFER: u32 = 0x8892;
const ARRAY_BUFFER_BINDING: u32 = 0x8894;
const ELEMENT_BUFFER_BINDING: u32 = 0x8895;

/// Where the first attribute is, which by custom is the position.
struct Positions {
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

impl Positions {
    fn current() -> Option<Self> {
        const ENABLED: u32 = 0x8622;
        const POINTER: u32 = 0x8645;
        const PROGRAM: u32 = 0x8b8d;
        const FIXED_ARRAY: u32 = 0x8074;
        const FIXED_POINTER: u32 = 0x808e;
        let attribute = |name| {
            let mut values = [0u32; 4];
            gl!(glGetVertexAttribiv(0, name, &raw mut values));
            values[0]
        };
        let mut start = 0usize;
        // Each list is the names of the size, the type, the stride and the buffer.
        let [size, kind, stride, buffer] = if attribute(ENABLED) != 0 {
            gl!(glGetVertexAttribPointerv(0, POINTER, &raw mut start));
            [0x8623, 0x8625, 0x8624, 0x889f].map(attribute)
        } else if integer(PROGRAM) == 0 && gl!(glIsEnabled(FIXED_ARRAY) -> u8) != 0 {
            gl!(glGetPointerv(FIXED_POINTER, &raw mut start));
            [0x807a, 0x807b, 0x807c, 0x8896].map(integer)
        } else {
            return None;
        };
        let bytes = size.min(4) as usize * size_of_type(kind);
        Some(Self {
            buffer,
            start,
            stride: if stride == 0 { bytes } else { stride as usize },
            bytes,
        })
    }

    fn trace(&self, vertices: &[u32]) -> Option<()> {
        let (&first, &last) = vertices.iter().min().zip(vertices.iter().max())?;
        let span = Some((last - first) as usize).filter(|&span| span < 64 * VERTICES as usize)?;
        let data = read(
            self.buffer,
            self.start + first as usize * self.stride,
            span * self.stride + self.bytes,
        )?;
        let position =
            |&vertex: &u32| &data[(vertex - first) as usize * self.stride..][..self.bytes];
        trace::word(vertices.iter().map(position).fold(0, |hash, bytes| xxh64(bytes, hash)));
        Some(())
    }
}

fn read(buffer: u32, start: usize, length: usize) -> Option<Vec<u8>> {
    const SIZE: u32 = 0x8764;
    if buffer == 0 {
        // SAFETY: the drawing call is about to read the same bytes.
        return (start != 0).then(|| unsafe { items(start as *const u8, length) }.to_vec());
    }
    let (bound, mut size) = (integer(ARRAY_BUFFER_BINDING), 0u32);
    gl!(glBindBuffer(ARRAY_BUFFER, buffer));
    gl!(glGetBufferParameteriv(ARRAY_BUFFER, SIZE, &raw mut size));
    let data = (start + length <= size as usize && !super::is_embedded()).then(|| {
        let mut data = vec![0; length];
        gl!(glGetBufferSubData(ARRAY_BUFFER, start, length, data.as_mut_ptr()));
        data
    });
    gl!(glBindBuffer(ARRAY_BUFFER, bound));
    data
}

/// Traces the count, and in a frame that is looked at gives the positions.
fn sampled(count: i32) -> Option<Positions> {
    trace::word(count as u64);
    super::textures::trace_bound();
    (count > 0 && trace::frames().is_multiple_of(EVERY)).then(Positions::current)?
}

pub fn trace_range(first: u32, count: i32) {
    if let Some(positions) = sampled(count) {
        positions
            .trace(&(first..first.saturating_add(count.min(VERTICES) as u32)).collect::<Vec<_>>());
    }
}

pub fn trace_indexed(count: i32, kind: u32, indices: usize, base: u32) {
    let (Some(positions), width) = (sampled(count), size_of_type(kind)) else { return };
    let bytes =
        read(integer(ELEMENT_BUFFER_BINDING), indices, count.min(VERTICES) as usize * width);
    let index =
        |bytes: &[u8]| bytes.iter().rfold(0u32, |index, &byte| index << 8 | u32::from(byte));
    // An index of all ones restarts a strip, and is no vertex.
    let indices = bytes
        .iter()
        .flat_map(|bytes| bytes.chunks(width))
        .filter(|it| it.iter().any(|&byte| byte != 0xff));
    positions.trace(&indices.map(|bytes| index(bytes).wrapping_add(base)).collect::<Vec<_>>());
}
