//! The stand-ins for OpenGL: the calls that say where things are, and the calls that draw.

use super::{
    CONTEXT, Context, READ_FRAMEBUFFER, prepare_to_draw, stand_in_for, textures, uploads, vertices,
};
use crate::os::{Handle, Text, bytes_of, items};
use crate::picture::Target;
use crate::trace::{self, Traced};
use crate::world::may_be_game;

fn draw(trace: impl FnOnce(), real: impl FnOnce()) {
    if !may_be_game() {
        return real();
    }
    trace();
    if prepare_to_draw() {
        real();
    }
}

macro_rules! traced {
    (
        $real:ident;
        places { $($($name:ident)|+ ($($argument:ident: $type:ty),*);)* }
        $($others:tt)*
    ) => {
        stand_ins! {
            #[unsafe(no_mangle)] $real = super::driver;
            $(fn $($name)|+ ($($argument: $type),*) {
                if may_be_game() {
                    $($argument.trace();)*
                }
                $real();
            })*
            $($others)*
        }
    };
}

traced! {
    real;

    places {
        glVertex2i(x: i32, y: i32);
        glVertex2f(x: f32, y: f32);
        glVertex2d(x: f64, y: f64);
        glVertex3i(x: i32, y: i32, z: i32);
        glVertex3f | glTranslatef | glScalef | glColor3f(x: f32, y: f32, z: f32);
        glVertex3d | glTranslated(x: f64, y: f64, z: f64);
        glVertex2fv(point: *const [f32; 2]);
        glVertex3fv(point: *const [f32; 3]);
        glRotatef | glColor4f | glClearColor | glRectf(a: f32, b: f32, c: f32, d: f32);
        glRotated(angle: f64, x: f64, y: f64, z: f64);
        glTexCoord2f(s: f32, t: f32);
        glColor4ub(red: u8, green: u8, blue: u8, alpha: u8);
        glLoadMatrixf | glMultMatrixf(matrix: *const [f32; 16]);
        glLoadMatrixd | glMultMatrixd(matrix: *const [f64; 16]);
    }

    // A uniform's location is the driver's choice.
    fn glUniformMatrix4fv(location: i32, count: i32, transpose: u8, matrices: *const [f32; 16]) {
        if may_be_game() {
            trace::list(matrices, count);
        }
        real();
    }

    fn glClear(buffers: u32) {
        draw(|| (), real);
    }

    fn glDrawArrays | glDrawArraysInstanced(mode: u32, first: u32, count: i32, instances: i32) {
        draw(|| vertices::trace_range(first, count), real);
    }

    fn glDrawElements | glDrawElementsInstanced(
        mode: u32, count: i32, kind: u32, indices: usize, instances: i32
    ) {
        draw(|| vertices::trace_indexed(count, kind, indices, 0), real);
    }

    fn glDrawElementsBaseVertex(mode: u32, count: i32, kind: u32, indices: usize, base: u32) {
        draw(|| vertices::trace_indexed(count, kind, indices, base), real);
    }

    fn glDrawRangeElements(mode: u32, start: u32, end: u32, count: i32, kind: u32, indices: usize) {
        draw(|| vertices::trace_indexed(count, kind, indices, 0), real);
    }

    fn glBegin | glCallList | glCallLists | glDrawPixels | glMultiDrawArrays | glMultiDrawElements
        | glClearBufferfv(a: usize, b: usize, c: usize, d: usize, e: usize) {
        if may_be_game() {
            textures::trace_bound();
            prepare_to_draw();
        }
        real();
    }

    fn glBindTexture(target: u32, name: u32) {
        if may_be_game() {
            textures::bind(name);
        }
        real();
    }

    fn glTexImage2D(
        target: u32, level: i32, storage: i32, width: i32, height: i32, border: i32, format: u32,
        kind: u32, pixels: *const u8
    ) {
        if may_be_game() {
            uploads::trace(width, height, format, kind, pixels);
        }
        real();
    }

    fn glTexSubImage2D(
        target: u32, level: i32, x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32,
        pixels: *const u8
    ) {
        if may_be_game() {
            uploads::trace(width, height, format, kind, pixels);
        }
        real();
    }

    fn glDeleteTextures(count: i32, names: *const u32) {
        if may_be_game() {
            textures::delete(items(names, count));
        }
        real();
    }

    fn glNewList(list: u32, mode: u32) {
        CONTEXT.set(Context { listing: true, ..CONTEXT.get() });
        real();
    }

    fn glEndList() {
        CONTEXT.set(Context { listing: false, ..CONTEXT.get() });
        real();
    }

    fn glBindFramebuffer | glBindFramebufferEXT(binding: u32, framebuffer: u32) {
        if binding != READ_FRAMEBUFFER {
            let target = if framebuffer == 0 { Target::Window } else { Target::Texture };
            CONTEXT.set(Context { target, ..CONTEXT.get() });
        }
        real();
    }

    fn glReadPixels(x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32, out: Handle) {
        trace::note_read_back();
        real();
    }

    fn glXGetProcAddress | glXGetProcAddressARB | eglGetProcAddress(name: Text) -> Handle {
        if may_be_game() { stand_in_for(bytes_of(name), real()) } else { real() }
    }
}
