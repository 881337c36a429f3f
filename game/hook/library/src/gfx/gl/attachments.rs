//! What a framebuffer draws on.

use super::api::{self, integer};

pub const COLOUR: u32 = 0x8ce0;
pub const DEPTH: u32 = 0x8d00;
pub const STENCIL: u32 = 0x8d20;
/// The most colour attachments that any driver has.
pub const MOST_COLOURS: u32 = 8;

/// One of the two framebuffers that are bound.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Read = 0x8ca8,
    Draw = 0x8ca9,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Image {
    Texture(u32),
    Renderbuffer(u32),
}

impl Image {
    /// Does some work with it bound. A texture must be a plain, flat one.
    pub fn with_bound<T>(self, work: impl FnOnce() -> T) -> T {
        let (bind, target, binding, name): (fn(u32, u32), _, _, _) = match self {
            Self::Texture(name) => {
                (api::glBindTexture, api::TEXTURE_2D, api::TEXTURE_BINDING, name)
            }
            Self::Renderbuffer(name) => {
                (api::glBindRenderbuffer, api::RENDERBUFFER, api::RENDERBUFFER_BINDING, name)
            }
        };
        let before = integer(binding);
        bind(target, name);
        let result = work();
        bind(target, before);
        result
    }
}

impl Side {
    /// The framebuffer's name, which is 0 for the window's.
    pub fn bound(self) -> u32 {
        integer(if self == Self::Read { 0x8caa } else { 0x8ca6 })
    }

    pub fn bind(self, framebuffer: u32) {
        api::glBindFramebuffer(self as u32, framebuffer);
    }

    /// A fact about what is attached at a point.
    pub fn fact(self, point: u32, name: u32) -> u32 {
        let mut fact = 0;
        api::glGetFramebufferAttachmentParameteriv(self as u32, point, name, &mut fact);
        fact
    }

    /// 0 if nothing is attached there.
    pub fn kind_at(self, point: u32) -> u32 {
        self.fact(point, 0x8cd0)
    }

    pub fn image_at(self, point: u32) -> Option<Image> {
        const TEXTURE: u32 = 0x1702;
        const NAME: u32 = 0x8cd1;
        match self.kind_at(point) {
            TEXTURE => Some(Image::Texture(self.fact(point, NAME))),
            api::RENDERBUFFER => Some(Image::Renderbuffer(self.fact(point, NAME))),
            _ => None,
        }
    }

    /// The point that colours are read from, if any.
    pub fn read_point() -> Option<u32> {
        Some(integer(0xc02)).filter(|&point| point != 0)
    }
}
