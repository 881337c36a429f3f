//! Where the pixels of a surface are, or those that are meant for a texture.

use super::{Surface, Texture, api2, is_sdl3};
use crate::os::Out;
use std::ffi::c_int;

/// The left, top, width and height, or null for everything.
pub type Area<'a> = Option<&'a [c_int; 4]>;

/// Where an image is in the game's memory, and how it is laid out.
#[derive(Clone, Copy)]
pub struct Pixels {
    pub format: u32,
    pub plane: Plane,
}

/// What `SDL_Surface` has after its format.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plane {
    pub width: c_int,
    pub height: c_int,
    pub pitch: c_int,
    pub start: usize,
}

impl Pixels {
    pub fn of(surface: Surface) -> Option<Self> {
        let fields = Some(surface.address() as *const u8).filter(|_| !surface.is_null())?;
        // SAFETY: these are the public fields of each version's surface. SDL2's format is a
        // pointer to a struct that begins with it.
        let (format, plane) = unsafe {
            if is_sdl3() {
                (*fields.add(4).cast::<u32>(), *fields.add(8).cast())
            } else {
                (**fields.add(8).cast::<*const u32>(), *fields.add(16).cast())
            }
        };
        Some(Self { format, plane })
    }

    /// Pixels for a rectangle of a texture, or for all of it.
    pub fn for_texture(texture: Texture, area: Area, start: usize, pitch: c_int) -> Self {
        let (mut format, mut width, mut height) = (0, 0, 0);
        if !is_sdl3() {
            let (format, width, height) =
                ((&mut format).into(), (&mut width).into(), (&mut height).into());
            api2::SDL_QueryTexture(texture, format, Out::NULL, width, height);
        } else if !texture.is_null() {
            // SAFETY: SDL3's texture begins with its format, width and height.
            let fields = unsafe { *(texture.address() as *const [c_int; 3]) };
            (format, width, height) = (fields[0] as u32, fields[1], fields[2]);
        }
        if let Some(area) = area {
            (width, height) = (area[2].min(width), area[3].min(height));
        }
        Self { format, plane: Plane { width, height, pitch, start } }
    }

    /// The part of them that a rectangle covers. Each pixel must be in whole bytes.
    pub fn within(self, [x, y, width, height]: [c_int; 4]) -> Option<(Self, [c_int; 2])> {
        let Plane { pitch, start, .. } = self.plane;
        let (left, top) = (x.max(0), y.max(0));
        let width = x.saturating_add(width).min(self.plane.width).saturating_sub(left);
        let height = y.saturating_add(height).min(self.plane.height).saturating_sub(top);
        let offset = top as usize * pitch as usize + left as usize * usize::from(self.format as u8);
        let plane = Plane { width, height, pitch, start: start.wrapping_add(offset) };
        (width > 0 && height > 0).then_some((Self { plane, ..self }, [left, top]))
    }
}
