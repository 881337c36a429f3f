//! Pixels that move between images, or to and from the game's memory. Where the two ends have
//! different scales, they go through an image of the hook's.

use super::images::{self, Storage, new_renderbuffer};
use super::window::DEPTH_AND_STENCIL;
use super::{State, enter};
use crate::gfx::gl::api::{self, COLOUR_BIT, RENDERBUFFER, TEXTURE_2D, driver};
use crate::gfx::gl::attachments::{COLOUR, Image, Side};
use retake_events::Size;
use retake_wire::Scale;

const DEPTH_AND_STENCIL_BITS: u32 = 0x500;
const BOTH_POINTS: u32 = 0x821a;

/// The left, bottom, width and height.
type Area = [i32; 4];

pub fn whole(size: Size) -> Area {
    [0, 0, size.width as i32, size.height as i32]
}

/// Whether pixels of this format and type are colours, and not depths or stencil values.
pub fn has_colours([order, _]: [u32; 2]) -> bool {
    ![0x1901, 0x1902, 0x84f9].contains(&order)
}

/// An image of the hook's, which lasts for one call of the game's.
pub struct Scratch(Image);

impl Scratch {
    pub fn texture(format: u32, size: Size, pixels: [u32; 2]) -> Self {
        let mut name = 0;
        api::glGenTextures(1, &mut name);
        Image::Texture(name).with_bound(|| images::allocate(0, format, size, pixels));
        Self(Image::Texture(name))
    }

    pub fn name(&self) -> u32 {
        let (Image::Texture(name) | Image::Renderbuffer(name)) = self.0;
        name
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        match &self.0 {
            Image::Texture(name) => api::glDeleteTextures(1, name),
            Image::Renderbuffer(name) => api::glDeleteRenderbuffers(1, name),
        }
    }
}

/// Does some work with a framebuffer of one image bound.
fn with_bound(side: Side, (point, image): (u32, Image), work: impl FnOnce()) {
    let (before, mut framebuffer) = (side.bound(), 0);
    api::glGenFramebuffers(1, &mut framebuffer);
    side.bind(framebuffer);
    match image {
        Image::Texture(name) => {
            api::glFramebufferTexture2D(side as u32, point, TEXTURE_2D, name, 0)
        }
        Image::Renderbuffer(name) => {
            api::glFramebufferRenderbuffer(side as u32, point, RENDERBUFFER, name)
        }
    }
    work();
    side.bind(before);
    api::glDeleteFramebuffers(1, &framebuffer);
}

/// A blit that the game's state has no say in.
fn blit(from: Area, to: Area, buffers: u32) {
    const NEAREST: u32 = 0x2600;
    let switches = [api::SCISSOR_TEST, api::RASTERIZER_DISCARD];
    let were_on = switches.map(|switch| Some(switch).filter(|&it| api::glIsEnabled(it) != 0));
    switches.into_iter().for_each(api::glDisable);
    let [[a, b, c, d], [e, f, g, h]] =
        [from, to].map(|[x, y, width, height]| [x, y, x + width, y + height]);
    api::glBlitFramebuffer(a, b, c, d, e, f, g, h, buffers, NEAREST);
    were_on.into_iter().flatten().for_each(api::glEnable);
}

/// From a part of one texture to a part of another.
pub fn copy((source, from): (u32, Area), (target, to): (u32, Area)) {
    with_bound(Side::Read, (COLOUR, Image::Texture(source)), || {
        with_bound(Side::Draw, (COLOUR, Image::Texture(target)), || blit(from, to, COLOUR_BIT));
    });
}

/// Has `read` read a copy of what is bound for reading, which has the size `from`.
fn reading_a_copy(format: u32, [from, to]: [Size; 2], buffers: u32, read: impl FnOnce()) {
    let (point, format) =
        if buffers == COLOUR_BIT { (COLOUR, format) } else { (BOTH_POINTS, DEPTH_AND_STENCIL) };
    let copy = Scratch(Image::Renderbuffer(new_renderbuffer(format, to, 0)));
    with_bound(Side::Draw, (point, copy.0), || blit(whole(from), whole(to), buffers));
    with_bound(Side::Read, (point, copy.0), read);
}

impl State {
    /// Has `read` read the bound framebuffer at a scale, and with one sample for each pixel.
    pub(super) fn reading_at(&self, scale: Scale, buffers: u32, read: impl FnOnce()) {
        let Some(Storage { format, size, samples, .. }) = self.large_image(Side::Read) else {
            return read();
        };
        let (large, wanted) = (self.scale.size(size), scale.size(size));
        let scaled = || {
            if large == wanted {
                read()
            } else {
                reading_a_copy(format, [large, wanted], buffers, read)
            }
        };
        if samples > 0 { reading_a_copy(format, [large; 2], buffers, scaled) } else { scaled() }
    }

    /// Copies from the bound framebuffer to the bound texture, which is enlarged if it takes in the
    /// whole screen. `real` makes the copy as the game asked for it.
    fn copy_to_texture(&mut self, target: u32, [x, y]: [i32; 2], from: Area, real: impl FnOnce()) {
        let source = self.large_image(Side::Read);
        if let Some(texture) =
            images::bound(target).filter(|_| source.is_some_and(|it| whole(it.size) == from))
        {
            self.note_target(Image::Texture(texture));
        }
        let Some((texture, Storage { format, .. })) = self.large_texture(target) else {
            return self.reading_at(Scale::ONE, COLOUR_BIT, real);
        };
        let (to, from) = (
            self.scale.rectangle([x, y, from[2], from[3]]),
            self.scale_of(Side::Read).rectangle(from),
        );
        let is_depth = [0x1902, 0x81a5, 0x81a6, 0x81a7, DEPTH_AND_STENCIL].contains(&format);
        self.reading_at(
            self.scale,
            if is_depth { DEPTH_AND_STENCIL_BITS } else { COLOUR_BIT },
            || {
                if source.is_some() {
                    api::glCopyTexSubImage2D(
                        target, 0, to[0], to[1], from[0], from[1], to[2], to[3],
                    );
                } else {
                    with_bound(Side::Draw, (COLOUR, Image::Texture(texture)), || {
                        blit(from, to, COLOUR_BIT)
                    });
                }
            },
        );
    }
}

pub mod below {
    use super::*;
    use crate::os::Opaque;

    stand_ins! {
        #[inline(never)] real = driver;

        fn glBlitFramebuffer | glBlitFramebufferEXT(
            left: i32, bottom: i32, right: i32, top: i32, to_left: i32, to_bottom: i32, to_right: i32,
            to_top: i32, buffers: u32, filter: u32
        ) {
            let Some(state) = enter() else { return real() };
            let (read, draw) = (state.scale_of(Side::Read), state.scale_of(Side::Draw));
            let [a, b, c, d] = [left, bottom, right, top].map(|at| read.up(at));
            let [e, f, g, h] = [to_left, to_bottom, to_right, to_top].map(|at| draw.up(at));
            api::glBlitFramebuffer(a, b, c, d, e, f, g, h, buffers, filter);
        }

        fn glCopyPixels(x: i32, y: i32, width: i32, height: i32, buffer: u32) {
            let Some(state) = enter() else { return real() };
            state.reading_at(Scale::ONE, COLOUR_BIT, real);
        }

        fn glGetTexImage(target: u32, level: u32, order: u32, kind: u32, out: *mut u8) {
            let large = enter().and_then(|it| Some((it.large_texture(target)?, it)));
            let Some(((texture, Storage { size, .. }), state)) = large else { return real() };
            let [width, height] = [size.width, size.height].map(|side| side.unbounded_shr(level).max(1));
            // SAFETY: the caller has room for the level as it made it.
            let read = || unsafe { api::glReadPixels(0, 0, width, height, order, kind, out) };
            let scale = Scale(f64::from(width) / f64::from(size.width));
            with_bound(Side::Read, (COLOUR, Image::Texture(texture)), || state.reading_at(scale, COLOUR_BIT, read));
        }

        fn glReadPixels(x: i32, y: i32, width: i32, height: i32, order: u32, kind: u32, out: Opaque) {
            let Some(state) = enter() else { return real() };
            let buffers = if has_colours([order, kind]) { COLOUR_BIT } else { DEPTH_AND_STENCIL_BITS };
            state.reading_at(Scale::ONE, buffers, real);
        }

        fn glCopyTexSubImage2D(
            target: u32, level: i32, to_x: i32, to_y: i32, x: i32, y: i32, width: i32, height: i32
        ) {
            let Some(mut state) = enter() else { return real() };
            state.copy_to_texture(target, [to_x, to_y], [x, y, width, height], real);
        }

        fn glCopyTexImage2D(
            target: u32, level: i32, format: u32, x: i32, y: i32, width: i32, height: i32, border: i32
        ) {
            let Some(mut state) = enter() else { return real() };
            let (size, scale) = (Size::new(width as u32, height as u32), state.scale_of(Side::Read));
            let Some(texture) = images::bound(target).filter(|_| level == 0) else {
                return state.reading_at(Scale::ONE, COLOUR_BIT, real);
            };
            let storage = Storage { is_large: scale != Scale::ONE, ..Storage::new(format, size) };
            state.images.insert(Image::Texture(texture), storage);
            let ([x, y, ..], large) = (scale.rectangle([x, y, 0, 0]), scale.size(size));
            let copy = || api::glCopyTexImage2D(target, 0, format, x, y, large.width, large.height, 0);
            state.reading_at(scale, COLOUR_BIT, copy);
        }

        fn glTexSubImage2D(
            target: u32, level: i32, x: i32, y: i32, width: u32, height: u32, order: u32, kind: u32,
            pixels: usize
        ) {
            let large = enter().and_then(|it| Some((it.large_texture(target)?, it.scale)));
            let Some(((texture, storage), scale)) = large.filter(|_| level == 0) else { return real() };
            let size = Size::new(width, height);
            let part = Scratch::texture(storage.format, size, [order, kind]);
            // SAFETY: these are the call's own pixels, for a texture of their size.
            part.0.with_bound(|| unsafe {
                api::glTexSubImage2D(target, 0, 0, 0, width, height, order, kind, pixels);
            });
            copy((part.name(), whole(size)), (texture, scale.rectangle([x, y, width as i32, height as i32])));
        }
    }
}
