//! Hashing the values that shaders are given. Where a value goes is the driver's choice, so that is
//! left out, as is a single integer, which most often names a texture unit.

use super::api::driver;
use crate::os::{core, items, may_be_game};
use bytemuck::NoUninit;

fn hash<T: NoUninit>(values: &[T]) {
    if may_be_game() && core().rules.wide_gl_hash && !core().drawn.has_read_back() {
        core().drawn.list(values);
    }
}

macro_rules! uniforms {
    (
        values { $($($name:ident)|+ ($($value:ident),*): $type:ty;)* }
        lists { $($($list:ident)|+: $item:ty;)* }
        matrices { $($($matrix:ident)|+: $cells:literal;)* }
    ) => {
        stand_ins! {
            #[unsafe(no_mangle)] real = driver;
            $(fn $($name)|+ (place: i32, $($value: $type),*) {
                hash(&[$($value),*]);
                real();
            })*
            $(fn $($list)|+ (place: i32, count: i32, values: *const $item) {
                // SAFETY: the caller has that many.
                hash(unsafe { items(values, count) });
                real();
            })*
            $(fn $($matrix)|+ (place: i32, count: i32, transpose: u8, values: *const [f32; $cells]) {
                // SAFETY: the caller has that many.
                hash(unsafe { items(values, count) });
                real();
            })*
        }
    };
}

uniforms! {
    values {
        glUniform1f | glUniform1fARB | glVertexAttrib1f(x): f32;
        glUniform2f | glUniform2fARB | glVertexAttrib2f(x, y): f32;
        glUniform3f | glUniform3fARB | glVertexAttrib3f(x, y, z): f32;
        glUniform4f | glUniform4fARB | glVertexAttrib4f(x, y, z, w): f32;
        glUniform2i(x, y): i32;
        glUniform3i(x, y, z): i32;
        glUniform4i(x, y, z, w): i32;
    }
    lists {
        glUniform1fv | glUniform1fvARB: f32;
        glUniform2fv | glUniform2fvARB | glUniform2iv: [u32; 2];
        glUniform3fv | glUniform3fvARB | glUniform3iv: [u32; 3];
        glUniform4fv | glUniform4fvARB | glUniform4iv: [u32; 4];
    }
    matrices {
        glUniformMatrix2fv: 4;
        glUniformMatrix2x3fv | glUniformMatrix3x2fv: 6;
        glUniformMatrix2x4fv | glUniformMatrix4x2fv: 8;
        glUniformMatrix3fv: 9;
        glUniformMatrix3x4fv | glUniformMatrix4x3fv: 12;
        glUniformMatrix4fvARB: 16;
    }
}
