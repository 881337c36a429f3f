//! Hashing the values that a game hands over one call at a time: uniforms, and the forms of
//! immediate mode that are not among the first [places](super::calls). Where a uniform goes is the
//! driver's choice, so that is left out.

use super::redraw::next;
use super::skipped::Effect;
use super::{is_hashed, unhashed};
use crate::os::{core, items};
use bytemuck::NoUninit;

fn hash<T: NoUninit>(values: &[T]) {
    if is_hashed() && !core().drawn.has_read_back() {
        core().drawn.list(values);
    }
}

macro_rules! values {
    (
        rectangles { $($rectangle:ident: $corner:ty;)* }
        numbers { $($($name:ident)|+ ($($skipped:ident)*; $($value:ident)*): $type:ty;)* }
        vectors { $($($vector:ident)|+ ($($unhashed:ident)*): $whole:ty;)* }
        lists { $($($list:ident)|+ ($($place:ident)*): $item:ty;)* }
        matrices { $($($matrix:ident)|+ ($($home:ident)*): $cells:literal;)* }
    ) => {
        stand_ins! {
            #[unsafe(no_mangle)] real = next;
            $(fn $rectangle(left: $corner, bottom: $corner, right: $corner, top: $corner) {
                hash(&[left, bottom, right, top]);
                unhashed::prepare(Effect::Draws);
                real();
            })*
            $(fn $($name)|+ ($($skipped: i32,)* $($value: $type),*) {
                hash(&[$($value),*]);
                real();
            })*
            $(fn $($vector)|+ ($($unhashed: i32,)* values: *const $whole) {
                // SAFETY: the caller has one.
                hash(unsafe { items(values, 1) });
                real();
            })*
            $(fn $($list)|+ ($($place: i32,)* count: i32, values: *const $item) {
                // SAFETY: the caller has that many.
                hash(unsafe { items(values, count) });
                real();
            })*
            $(fn $($matrix)|+ (
                $($home: i32,)* count: i32, transpose: u8, values: *const [f32; $cells]
            ) {
                // SAFETY: the caller has that many.
                hash(unsafe { items(values, count) });
                real();
            })*
        }
    };
}

values! {
    rectangles {
        glRectd: f64;
        glRecti: i32;
    }
    numbers {
        glUniform1f | glUniform1fARB | glVertexAttrib1f(place; x): f32;
        glUniform2f | glUniform2fARB | glVertexAttrib2f | glMultiTexCoord2f(place; x y): f32;
        glUniform3f | glUniform3fARB | glVertexAttrib3f(place; x y z): f32;
        glUniform4f | glUniform4fARB | glVertexAttrib4f(place; x y z w): f32;
        glUniform1i | glUniform1iARB | glUniform1ui(place; x): i32;
        glUniform2i | glUniform2ui(place; x y): i32;
        glUniform3i | glUniform3ui(place; x y z): i32;
        glUniform4i | glUniform4ui(place; x y z w): i32;
        glProgramUniform1f(program place; x): f32;
        glProgramUniform2f(program place; x y): f32;
        glProgramUniform3f(program place; x y z): f32;
        glProgramUniform4f(program place; x y z w): f32;
        glProgramUniform1i | glProgramUniform1ui(program place; x): i32;
        glVertex2s(; x y): i16;
        glVertex3s(; x y z): i16;
        glVertex4f(; x y z w): f32;
        glColor3ub | glColor3b(; red green blue): u8;
        glColor3d | glNormal3d | glScaled(; x y z): f64;
        glColor4d(; a b c d): f64;
        glNormal3f | glRasterPos3f(; x y z): f32;
        glRasterPos2f | glWindowPos2f(; x y): f32;
        glRasterPos2i | glWindowPos2i | glTexCoord2i(; x y): i32;
        glRasterPos2d | glTexCoord2d(; x y): f64;
        glOrtho | glFrustum(; left right bottom top near far): f64;
    }
    vectors {
        glVertex2iv | glTexCoord2fv(): [u32; 2];
        glVertex3iv | glColor3fv | glNormal3fv(): [u32; 3];
        glVertex4fv | glColor4fv(): [f32; 4];
        glVertex2dv | glTexCoord2dv(): [f64; 2];
        glVertex3dv | glColor3dv | glNormal3dv(): [f64; 3];
        glColor4dv(): [f64; 4];
        glColor3ubv(): [u8; 3];
        glColor4ubv(): [u8; 4];
        glVertexAttrib2fv(place): [f32; 2];
        glVertexAttrib3fv(place): [f32; 3];
        glVertexAttrib4fv(place): [f32; 4];
    }
    lists {
        glUniform1fv | glUniform1fvARB | glUniform1iv | glUniform1uiv(place): u32;
        glUniform2fv | glUniform2fvARB | glUniform2iv | glUniform2uiv(place): [u32; 2];
        glUniform3fv | glUniform3fvARB | glUniform3iv | glUniform3uiv(place): [u32; 3];
        glUniform4fv | glUniform4fvARB | glUniform4iv | glUniform4uiv(place): [u32; 4];
        glProgramUniform1fv(program place): f32;
        glProgramUniform2fv(program place): [f32; 2];
        glProgramUniform3fv(program place): [f32; 3];
        glProgramUniform4fv(program place): [f32; 4];
    }
    matrices {
        glUniformMatrix2fv(place): 4;
        glUniformMatrix2x3fv | glUniformMatrix3x2fv(place): 6;
        glUniformMatrix2x4fv | glUniformMatrix4x2fv(place): 8;
        glUniformMatrix3fv(place): 9;
        glUniformMatrix3x4fv | glUniformMatrix4x3fv(place): 12;
        glUniformMatrix4fvARB(place): 16;
        glProgramUniformMatrix3fv(program place): 9;
        glProgramUniformMatrix4fv(program place): 16;
    }
}
