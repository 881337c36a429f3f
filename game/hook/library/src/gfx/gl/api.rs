//! The driver's own functions of OpenGL.

use crate::os::modules::Library;
use crate::os::{self, Address, Out, Text};
use crate::sdl::api::SDL_GL_GetProcAddress;
use crate::window::route::{Route, route};
use std::cell::Cell;
use std::ffi::CStr;

pub const UNSIGNED_BYTE: u32 = 0x1401;
pub const COLOUR_BIT: u32 = 0x4000;
pub const SAMPLES: u32 = 0x80a9;
pub const DRAW_BUFFER: u32 = 0x8825;
pub const TEXTURE_2D: u32 = 0xde1;
pub const TEXTURE_BINDING: u32 = 0x8069;
pub const RENDERBUFFER_BINDING: u32 = 0x8ca7;
pub const RENDERBUFFER: u32 = 0x8d41;
/// The names of the width and the height.
pub const TEXTURE_SIDES: [u32; 2] = [0x1000, 0x1001];
pub const RENDERBUFFER_SIDES: [u32; 2] = [0x8d42, 0x8d43];
pub const RGB8: u32 = 0x8051;
pub const RGBA8: u32 = 0x8058;
pub const SRGB8_ALPHA8: u32 = 0x8c43;
pub const VIEWPORT: u32 = 0xba2;
pub const SCISSOR_BOX: u32 = 0xc10;
pub const SCISSOR_TEST: u32 = 0xc11;
pub const RASTERIZER_DISCARD: u32 = 0x8c89;
pub const CURRENT_PROGRAM: u32 = 0x8b8d;
pub const UNPACK_BUFFER_BINDING: u32 = 0x88ef;

/// A function that the game is linked with, has loaded, or can ask the driver for.
pub fn driver(name: &CStr) -> Option<Address> {
    // Finding them keeps them loaded. SDL would unload them along with the game's last window.
    let libraries =
        ["libGL.so", "libEGL.so", "libGLESv2.so", "libGLX.so"].map(|it| Library::named(&[it]));
    let libraries = || libraries.iter().flatten();
    // In a redraw, SDL would give the hook's own.
    let asks_sdl = route() == Route::Sdl && !super::redraw::is_on();
    let through_sdl = || asks_sdl.then(|| SDL_GL_GetProcAddress(name.into()))?;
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

    safe fn glXGetCurrentContext() -> usize;
    safe fn eglGetCurrentContext() -> usize;
    /// No state that the hook asks for has more than four numbers.
    safe fn glGetFloatv(name: u32, values: &mut [f32; 4]);
    safe fn glViewport(x: i32, y: i32, width: i32, height: i32);
    safe fn glScissor(x: i32, y: i32, width: i32, height: i32);
    safe fn glLineWidth(width: f32);
    safe fn glPointSize(size: f32);
    safe fn glPixelZoom(x: f32, y: f32);
    safe fn glWindowPos2f(x: f32, y: f32);
    unsafe fn glBitmap(width: i32, height: i32, x: f32, y: f32, dx: f32, dy: f32, bits: *const u8);

    // The hook makes, deletes and draws to one at a time, and asks only for facts that are one number.
    safe fn glGenFramebuffers(one: i32, name: &mut u32);
    safe fn glDeleteFramebuffers(one: i32, name: &u32);
    safe fn glIsFramebuffer(name: u32) -> u8;
    safe fn glDrawBuffers(one: i32, buffer: &u32);
    safe fn glReadBuffer(buffer: u32);
    safe fn glFramebufferTexture2D(binding: u32, point: u32, kind: u32, texture: u32, level: i32);
    safe fn glFramebufferRenderbuffer(binding: u32, point: u32, kind: u32, renderbuffer: u32);
    safe fn glGetFramebufferAttachmentParameteriv(binding: u32, point: u32, name: u32, fact: &mut u32);
    safe fn glBlitFramebuffer(
        left: i32, bottom: i32, right: i32, top: i32, to_left: i32, to_bottom: i32, to_right: i32,
        to_top: i32, buffers: u32, filter: u32,
    );
    safe fn glGenRenderbuffers(one: i32, name: &mut u32);
    safe fn glDeleteRenderbuffers(one: i32, name: &u32);
    safe fn glBindRenderbuffer(target: u32, name: u32);
    safe fn glRenderbufferStorageMultisample(target: u32, samples: u32, format: u32, width: u32, height: u32);
    safe fn glGetRenderbufferParameteriv(target: u32, name: u32, fact: &mut i32);
    safe fn glGenTextures(one: i32, name: &mut u32);
    safe fn glDeleteTextures(one: i32, name: &u32);
    safe fn glActiveTexture(unit: u32);
    safe fn glBindTexture(target: u32, name: u32);
    safe fn glGetTexLevelParameteriv(target: u32, level: i32, name: u32, fact: &mut i32);
    safe fn glTexStorage2D(target: u32, levels: u32, format: u32, width: u32, height: u32);
    safe fn glTexImage2DMultisample(target: u32, samples: u32, format: u32, width: u32, height: u32, is_regular: u8);
    safe fn glTexStorage2DMultisample(target: u32, samples: u32, format: u32, width: u32, height: u32, is_regular: u8);
    unsafe fn glTexImage2D(
        target: u32, level: u32, format: u32, width: u32, height: u32, border: i32, order: u32,
        kind: u32, pixels: usize,
    );
    unsafe fn glTexSubImage2D(
        target: u32, level: i32, x: i32, y: i32, width: u32, height: u32, order: u32, kind: u32, pixels: usize,
    );
    safe fn glCopyTexImage2D(target: u32, level: i32, format: u32, x: i32, y: i32, width: u32, height: u32, border: i32);
    safe fn glCopyTexSubImage2D(target: u32, level: i32, to_x: i32, to_y: i32, x: i32, y: i32, width: i32, height: i32);
    safe fn glGenQueries(one: i32, name: &mut u32);
    safe fn glDeleteQueries(one: i32, name: &u32);
    safe fn glBeginQuery(what: u32, query: u32);
    safe fn glEndQuery(what: u32);
    safe fn glGetQueryObjectuiv(query: u32, name: u32, fact: &mut u32);
    safe fn glGetShaderiv(shader: u32, name: u32, fact: &mut u32);
    safe fn glShaderSource(shader: u32, one: i32, source: &Text, length: Option<&i32>);
    safe fn glGetUniformLocation(program: u32, name: Text) -> i32;
    safe fn glGetUniformiv(program: u32, sampler: i32, unit: &mut [u32; 4]);
    safe fn glUniform1f(place: i32, value: f32);
}

/// Some number by which the calling thread's context is known, if it has one.
pub fn current_context() -> Option<usize> {
    thread_local! {
        /// Looking for a library that is not there is slow, so the one that answered is asked first.
        static IS_EGL: Cell<bool> = const { Cell::new(false) };
    }
    let ask = |is_egl: bool| {
        IS_EGL.set(is_egl);
        let context = if is_egl {
            eglGetCurrentContext::exists().then(eglGetCurrentContext)
        } else {
            glXGetCurrentContext::exists().then(glXGetCurrentContext)
        };
        context.filter(|&context| context != 0)
    };
    ask(IS_EGL.get()).or_else(|| ask(!IS_EGL.get()))
}

/// Four numbers of the context's state.
pub fn rectangle(name: u32) -> [i32; 4] {
    let mut values = [0; 4];
    glGetIntegerv(name, &mut values);
    values.map(u32::cast_signed)
}

pub fn float(name: u32) -> f32 {
    let mut values = [0.0; 4];
    glGetFloatv(name, &mut values);
    values[0]
}

/// Whether it is no core profile, and no OpenGL ES.
pub fn has_fixed_functions() -> bool {
    const PROFILE: u32 = 0x9126;
    const CORE: u32 = 1;
    !is_embedded() && (!has_instances() || integer(PROFILE) & CORE == 0)
}

pub fn has_wide_lines() -> bool {
    const FLAGS: u32 = 0x821e;
    const FORWARD_COMPATIBLE: u32 = 1;
    is_embedded() || !has_instances() || integer(FLAGS) & FORWARD_COMPATIBLE == 0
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
