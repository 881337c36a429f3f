//! The framebuffer that stands in for a context's window.

use super::State;
use super::images::{Storage, new_renderbuffer};
use crate::gfx::gl::api::{self, DRAW_BUFFER, RENDERBUFFER, SAMPLES, VIEWPORT, integer};
use crate::gfx::gl::attachments::{COLOUR, DEPTH, Image, STENCIL, Side};
use retake_events::Size;
use retake_wire::Scale;

pub const DEPTH_AND_STENCIL: u32 = 0x88f0;

#[derive(Clone, Copy)]
pub struct Window {
    pub framebuffer: u32,
    /// As the game has it.
    pub size: Size,
    /// The scale of the viewport and of the other lengths that the driver has now.
    pub in_force: Scale,
    colour_format: u32,
    samples: u32,
    /// Whether it has a depth buffer, and a stencil buffer.
    has: [bool; 2],
    /// That of the colours, and that of the other two.
    renderbuffers: [u32; 2],
}

impl Window {
    /// Like the real one, which a new context has bound.
    pub fn new() -> Self {
        const ALPHA_SIZE: u32 = 0x8215;
        const ENCODING: u32 = 0x8210;
        const SRGB: u32 = 0x8c40;
        const FRONT: u32 = 0x404;
        const BACK: u32 = 0x405;
        const FRONT_LEFT: u32 = 0x400;
        const BACK_LEFT: u32 = 0x402;
        const DEPTH_THEN_STENCIL: [u32; 2] = [0x1801, 0x1802];
        let colours = match integer(DRAW_BUFFER) {
            _ if api::is_embedded() => BACK,
            FRONT => FRONT_LEFT,
            _ => BACK_LEFT,
        };
        let has = |point| Side::Draw.kind_at(point) != 0;
        let fact = |name| if has(colours) { Side::Draw.fact(colours, name) } else { 0 };
        let colour_format = match (fact(ENCODING), fact(ALPHA_SIZE)) {
            (SRGB, _) => api::SRGB8_ALPHA8,
            (_, 0) => api::RGB8,
            _ => api::RGBA8,
        };
        let [.., width, height] = api::rectangle(VIEWPORT).map(|side| side.max(1) as u32);
        let mut framebuffer = 0;
        api::glGenFramebuffers(1, &mut framebuffer);
        Self {
            framebuffer,
            size: Size::new(width, height),
            in_force: Scale::ONE,
            colour_format,
            samples: integer(SAMPLES),
            has: DEPTH_THEN_STENCIL.map(has),
            renderbuffers: [0; 2],
        }
    }

    /// What the driver calls a framebuffer of the game's.
    pub fn real_name(&self, framebuffer: u32) -> u32 {
        if framebuffer == 0 { self.framebuffer } else { framebuffer }
    }

    /// Does some work with the real window bound wherever the game has bound its window.
    pub fn on_the_real_one<T>(&self, work: impl FnOnce() -> T) -> T {
        let sides = [Side::Read, Side::Draw].map(|side| Some(side).filter(|_| self.is_on(side)));
        sides.into_iter().flatten().for_each(|side| side.bind(0));
        let result = work();
        sides.into_iter().flatten().for_each(|side| side.bind(self.framebuffer));
        result
    }

    pub fn is_on(&self, side: Side) -> bool {
        side.bound() == self.framebuffer
    }
}

impl State {
    /// Gives the window new buffers, for this size of the game's.
    pub(super) fn fit_window(&mut self, size: Size) {
        let (old, large) = (*self.window(), self.scale.size(size));
        let formats = [old.colour_format, DEPTH_AND_STENCIL];
        let new = formats.map(|format| new_renderbuffer(format, large, old.samples));
        let before = [Side::Read, Side::Draw].map(|side| (side, old.real_name(side.bound())));
        Side::Draw.bind(old.framebuffer);
        let points =
            [(COLOUR, new[0], true), (DEPTH, new[1], old.has[0]), (STENCIL, new[1], old.has[1])];
        for (point, buffer, _) in points.into_iter().filter(|point| point.2) {
            api::glFramebufferRenderbuffer(Side::Draw as u32, point, RENDERBUFFER, buffer);
        }
        before.into_iter().for_each(|(side, framebuffer)| side.bind(framebuffer));
        for ((old_buffer, buffer), format) in old.renderbuffers.into_iter().zip(new).zip(formats) {
            self.images.remove(&Image::Renderbuffer(old_buffer));
            api::glDeleteRenderbuffers(1, &old_buffer);
            let storage =
                Storage { samples: old.samples, is_large: true, ..Storage::new(format, size) };
            self.images.insert(Image::Renderbuffer(buffer), storage);
        }
        *self.window() = Window { size, renderbuffers: new, ..old };
        self.follow_target();
    }
}
