//! Asking the driver about textures: which a drawing call may sample, and what they are like.

use super::api::{self, RENDERBUFFER, TEXTURE_2D, integer};
use super::attachments::Image;
use crate::os::{Out, Text};
use retake_hook_core::Lock;
use std::collections::BTreeSet;
use std::ffi::CStr;

const ACTIVE_UNIT: u32 = 0x84e0;
const FIRST_UNIT: u32 = 0x84c0;
const RECTANGLE: u32 = 0x84f5;
/// Each kind of texture that can be drawn on: its target, its binding, and its types of sampler.
const KINDS: [(u32, u32, &[u32]); 7] = [
    (TEXTURE_2D, api::TEXTURE_BINDING, &[0x8b5e, 0x8b62, 0x8dca, 0x8dd2]),
    (RECTANGLE, 0x84f6, &[0x8b63, 0x8b64, 0x8dcd, 0x8dd5]),
    (0x8513, 0x8514, &[0x8b60, 0x8dc5, 0x8dcc, 0x8dd4]),
    (0x8c1a, 0x8c1d, &[0x8dc1, 0x8dc4, 0x8dcf, 0x8dd7]),
    (0x806f, 0x806a, &[0x8b5f, 0x8dcb, 0x8dd3]),
    (0x9100, 0x9104, &[0x9108, 0x9109, 0x910a]),
    (0x9009, 0x900a, &[0x900c, 0x900d]),
];
/// As many as any driver has for drawing without shaders.
const FIXED_UNITS: u32 = 8;

/// The textures that are not plain and flat. No query tells that.
static UNUSUAL: Lock<BTreeSet<u32>> = Lock::new(BTreeSet::new());

pub fn note_binding(target: u32, name: u32) {
    if target != TEXTURE_2D {
        UNUSUAL.lock().insert(name);
    }
}

pub fn forget(name: u32) {
    UNUSUAL.lock().remove(&name);
}

pub fn bound(target: u32) -> Option<u32> {
    KINDS.iter().find(|kind| kind.0 == target).map(|kind| integer(kind.1))
}

fn on_unit<T>(unit: u32, ask: impl FnOnce() -> T) -> T {
    let before = integer(ACTIVE_UNIT);
    api::glActiveTexture(FIRST_UNIT + unit);
    let answer = ask();
    api::glActiveTexture(before);
    answer
}

/// The textures that the next drawing call may sample.
pub fn in_use() -> Vec<u32> {
    const UNIFORMS: u32 = 0x8b86;
    let program = integer(api::CURRENT_PROGRAM);
    if program == 0 {
        let units = (0..FIXED_UNITS).filter(|_| api::has_fixed_functions());
        let enabled = || {
            KINDS[..3]
                .iter()
                .filter(|kind| api::glIsEnabled(kind.0) != 0)
                .map(|kind| integer(kind.1))
        };
        return units.flat_map(|unit| on_unit(unit, || Vec::from_iter(enabled()))).collect();
    }
    let (mut count, mut textures) = ([0; 4], Vec::new());
    api::glGetProgramiv(program, UNIFORMS, &mut count);
    for member in 0..count[0] {
        let (mut name, mut length, mut sampler) = ([0u8; 128], 0, 0);
        api::glGetActiveUniform(
            program,
            member,
            128,
            Out::NULL,
            &mut length,
            &mut sampler,
            &mut name,
        );
        let Some(&(_, binding, _)) = KINDS.iter().find(|kind| kind.2.contains(&sampler)) else {
            continue;
        };
        let name = CStr::from_bytes_until_nul(&name).map(Text::from).unwrap_or_default();
        let first = api::glGetUniformLocation(program, name);
        for place in (first..first + length).filter(|_| first >= 0) {
            let mut unit = [0; 4];
            api::glGetUniformiv(program, place, &mut unit);
            textures.push(on_unit(unit[0], || integer(binding)));
        }
    }
    textures
}

fn fact(target: u32, name: u32) -> i32 {
    let mut value = 0;
    api::glGetTexLevelParameteriv(target, 0, name, &mut value);
    value
}

/// Whether the texture that is bound has depths.
pub fn holds_depth(target: u32) -> bool {
    [TEXTURE_2D, RECTANGLE].contains(&target) && fact(target, 0x884a) > 0
}

/// The width and height, unless it is a texture of an unusual kind.
pub fn size_of(image: Image) -> Option<[i32; 2]> {
    let side = |name| {
        let mut side = 0;
        api::glGetRenderbufferParameteriv(RENDERBUFFER, name, &mut side);
        side
    };
    match image {
        Image::Texture(name) if UNUSUAL.lock().contains(&name) => None,
        Image::Texture(_) => {
            Some(image.with_bound(|| api::TEXTURE_SIDES.map(|it| fact(TEXTURE_2D, it))))
        }
        Image::Renderbuffer(_) => Some(image.with_bound(|| api::RENDERBUFFER_SIDES.map(side))),
    }
}
