//! The driver's own functions of OpenGL.

use crate::os::modules::Library;
use crate::os::{self, Address, Out, Text};
use crate::sdl::api::SDL_GL_GetProcAddress;
use crate::window::route::{Route, route};
use std::ffi::CStr;

pub const READ_FRAMEBUFFER: u32 = 0x8ca8;
pub const UNSIGNED_BYTE: u32 = 0x1401;

/// A function that the game is linked with, has loaded, or can ask the driver for.
pub fn driver(name: &CStr) -> Option<Address> {
    // Finding them keeps them loaded. SDL would unload them along with the game's last window.
    let libraries =
        ["libGL.so", "libEGL.so", "libGLESv2.so", "libGLX.so"].map(|it| Library::named(&[it]));
    let libraries = || libraries.iter().flatten();
    let through_sdl = || (route() == Route::Sdl).then(|| SDL_GL_GetProcAddress(name.into()))?;
    let through_driver = || {
        let look_up = |library: &Library| {
            library.symbol(c"glXGetProcAddressARB").or_else(|| library.symbol(c"eglGetProcAddress"))
        };
        let look_up = libraries().find_map(look_up)?;
        // SAFETY: both have this signature.
        unsafe {
            std::mem::transmute::<Address, extern "C" fn(Text) -> Option<Address>>(look_up)(
                name.into(),
            )
        }
    };
    let loaded = || libraries().find_map(|library| library.symbol(name));
    let is_opengl = || name.to_bytes().starts_with(b"gl") && !name.to_bytes().starts_with(b"glX");
    os::next(name)
        .or_else(|| is_opengl().then(through_sdl)?)
        .or_else(loaded)
        .or_else(through_driver)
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
    safe fn glGetProgramiv(program: u32, name: u32, values: &mut [u32; 4]);
    /// The hook asks only for facts that are one number.
    safe fn glGetActiveUniformBlockiv(program: u32, block: u32, name: u32, value: Out<u32>);
    /// The hook asks about one member at a time.
    safe fn glGetActiveUniformsiv(program: u32, one: i32, member: &u32, name: u32, value: Out<u32>);
    safe fn glGetActiveUniform(
        program: u32, member: u32, room: i32, length: Out<i32>, count: &mut i32, kind: &mut u32,
        name: &mut [u8; 128],
    );
    safe fn glMapBufferRange(target: u32, start: usize, length: usize, access: u32) -> *const u8;
    unsafe fn glUnmapBuffer(target: u32) -> u8;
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

fn version() -> &'static [u8] {
    const VERSION: u32 = 0x1f02;
    glGetString(VERSION).bytes()
}

pub fn is_embedded() -> bool {
    version().starts_with(b"OpenGL ES")
}

/// Whether it is OpenGL 3.3, OpenGL ES 3 or later. Asking an older one about them is an error, which
/// the game would find.
pub fn has_instances() -> bool {
    version().strip_prefix(b"OpenGL ES ").map_or(version() >= &b"3.3"[..], |it| it >= &b"3"[..])
}
