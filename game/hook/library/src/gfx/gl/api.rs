//! The driver's own functions of OpenGL.

use crate::os::modules::Library;
use crate::os::{self, Address, Out, Text};
use crate::sdl::api::SDL_GL_GetProcAddress;
use std::ffi::CStr;

pub const READ_FRAMEBUFFER: u32 = 0x8ca8;
pub const UNSIGNED_BYTE: u32 = 0x1401;

pub fn driver(name: &CStr) -> Option<Address> {
    // The address is kept, and SDL would unload these along with the game's last window.
    for library in ["libEGL.so", "libGL.so", "libGLESv2.so"] {
        Library::named(&[library]);
    }
    let through_sdl =
        || SDL_GL_GetProcAddress::exists().then(|| SDL_GL_GetProcAddress(name.into()));
    os::next(name).or_else(|| through_sdl()?)
}

functions! {
    driver;

    safe fn glEnable(capability: u32);
    safe fn glDisable(capability: u32);
    safe fn glIsEnabled(capability: u32) -> u8;
    safe fn glGetString(name: u32) -> Text<'static>;
    /// No state that the hook asks for has more than four numbers.
    safe fn glGetIntegerv(name: u32, values: &mut [u32; 4]);
    safe fn glGetPointerv(name: u32, pointer: Out<usize>);
    safe fn glGetVertexAttribiv(index: u32, name: u32, values: &mut [u32; 4]);
    safe fn glGetVertexAttribPointerv(index: u32, name: u32, pointer: Out<usize>);
    safe fn glGetBufferParameteriv(target: u32, name: u32, value: Out<u32>);
    safe fn glBindFramebuffer(target: u32, framebuffer: u32);
    safe fn glBindBuffer(target: u32, buffer: u32);
    safe fn glPixelStorei(name: u32, value: u32);
    unsafe fn glGetBufferSubData(target: u32, start: usize, length: usize, out: *mut u8);
    unsafe fn glReadPixels(
        x: i32, y: i32, width: u32, height: u32, format: u32, kind: u32, out: *mut u8,
    );
}

/// A number of the context's state.
pub fn integer(name: u32) -> u32 {
    let mut values = [0; 4];
    glGetIntegerv(name, &mut values);
    values[0]
}

pub fn is_embedded() -> bool {
    const VERSION: u32 = 0x1f02;
    glGetString(VERSION).bytes().starts_with(b"OpenGL ES")
}
