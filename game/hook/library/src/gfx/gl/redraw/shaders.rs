//! Shaders that count in pixels get a uniform of the hook's, by which they count in the game's.

use super::is_on;
use crate::gfx::gl::api::{self, driver, integer};
use crate::os::{Text, items};
use retake_hook_core::shader::{self, Stage};
use retake_wire::Scale;
use std::ffi::CString;

/// Sets it in the program that is in use.
pub fn set_scale(scale: Scale) {
    let program = Some(integer(api::CURRENT_PROGRAM)).filter(|&program| program != 0);
    let place = program.map(|program| api::glGetUniformLocation(program, shader::EXTRA.into()));
    place
        .into_iter()
        .filter(|&place| place >= 0)
        .for_each(|place| api::glUniform1f(place, scale.0 as f32 - 1.0));
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    // An engine that finds it would set it, in calls that are hashed.
    fn glGetUniformLocation(program: u32, name: Text) -> i32 {
        if name.get() == Some(shader::EXTRA) { -1 } else { real() }
    }

    fn glShaderSource | glShaderSourceARB(shader: u32, count: i32, parts: *const *const u8, lengths: *const i32) {
        const KIND: u32 = 0x8b4f;
        const FRAGMENT: u32 = 0x8b30;
        const VERTEX: u32 = 0x8b31;
        let mut kind = 0;
        if is_on() {
            api::glGetShaderiv(shader, KIND, &mut kind);
        }
        let stage = match kind {
            FRAGMENT => Stage::Fragment,
            VERTEX => Stage::Vertex,
            _ => return real(),
        };
        // SAFETY: the caller has that many parts, each of its length or else ended by a zero.
        let source = unsafe {
            let (parts, lengths) = (items(parts, count), items(lengths, count));
            let part = |nth: usize| match lengths.get(nth) {
                Some(&length) if length >= 0 => items(parts[nth], length),
                _ => std::ffi::CStr::from_ptr(parts[nth].cast()).to_bytes(),
            };
            Vec::from_iter((0..parts.len()).flat_map(part).copied().filter(|&byte| byte != 0))
        };
        match shader::scaled(&String::from_utf8_lossy(&source), stage).and_then(|it| CString::new(it).ok()) {
            Some(source) => api::glShaderSource(shader, 1, &Text::from(source.as_c_str()), None),
            None => real(),
        }
    }
}
