//! Reading the picture.

use super::api::{self, UNSIGNED_BYTE, integer, is_embedded};
use super::attachments::Side;
use super::redraw;
use crate::os::core;
use retake_events::{Channels, Layout, Size};
use retake_wire::Way;

/// Keeps the window's back buffer as the picture, and leaves the context as it was.
pub fn read(size: Size) {
    core().pictures.note_ways(&[Way::OpenGl]);
    if !redraw::read_window(keep) {
        let before = Side::Read.bound();
        Side::Read.bind(0);
        keep(size);
        Side::Read.bind(before);
    }
}

/// Keeps what is bound for reading.
pub fn keep(size: Size) {
    const PACK_BUFFER: u32 = 0x88eb;
    const PACK_BUFFER_BINDING: u32 = 0x88ed;
    /// The row length, the rows and pixels to skip, and the alignment.
    const PACKING: [(u32, u32); 4] = [(0xd02, 0), (0xd03, 0), (0xd04, 0), (0xd05, 4)];
    const RGBA: u32 = 0x1908;
    const BGRA: u32 = 0x80e1;

    let (channels, format) =
        if is_embedded() { (Channels::Rgba, RGBA) } else { (Channels::Bgra, BGRA) };
    let set = |buffer: u32, packing: [(u32, u32); 4]| {
        api::glBindBuffer(PACK_BUFFER, buffer);
        packing.into_iter().for_each(|(name, value)| api::glPixelStorei(name, value));
    };
    let buffer = integer(PACK_BUFFER_BINDING);
    let packing = PACKING.map(|(name, _)| (name, integer(name)));
    set(0, PACKING);
    core().pictures.keep(Layout { bottom_up: true, ..Layout::packed(size, channels) }, |out| {
        // SAFETY: with that packing, the rows fill the layout exactly.
        unsafe {
            api::glReadPixels(
                0,
                0,
                size.width,
                size.height,
                format,
                UNSIGNED_BYTE,
                out.as_mut_ptr(),
            )
        };
    });
    set(buffer, packing);
}
