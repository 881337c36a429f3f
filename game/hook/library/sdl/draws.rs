//! The renderer's drawing calls: all are traced, and those that nobody will see are left out.

use super::images::Texture;
use super::{Status, render};
use crate::os::Handle;
use crate::trace::{self, Traced};
use std::ffi::c_int;

/// Of integers or of floats, which are traced alike.
type Rectangle = *const [u32; 4];
type Point = *const [u32; 2];

fn draw(renderer: Handle, real: impl FnOnce() -> Status) -> Status {
    if render::is_wanted(renderer) { real() } else { Status::ok() }
}

/// Games park sprites above the picture or to its left, where nobody sees that they are wrong. So
/// what is drawn there may hang on a stray byte, and is left out.
///
/// # Safety
/// The rectangles are null or valid.
unsafe fn trace_copy(texture: Texture, from: Rectangle, to: Rectangle, number: fn(u32) -> f32) {
    let is_parked =
        |[x, y, width, height]: [f32; 4]| x.max(x + width) <= 0.0 || y.max(y + height) <= 0.0;
    // SAFETY: the caller's promise.
    unsafe {
        if !to.as_ref().is_some_and(|to| is_parked(to.map(number))) {
            trace::word(1);
            texture.trace();
            from.trace();
            to.trace();
        }
    }
}

macro_rules! traced {
    (
        $real:ident;
        draws { $($($draw:ident)|+ ($($argument:ident: $type:ty),*);)* }
        colours { $($($set:ident)|+ ($($value:ident: $value_type:ty),*);)* }
        settings { $($($change:ident)|+ ($($setting:ident: $setting_type:ty),*);)* }
        $($others:tt)*
    ) => {
        patches! {
            $real;
            $(fn $($draw)|+ (renderer: Handle, $($argument: $type),*) -> Status {
                trace::word(1);
                $($argument.trace();)*
                draw(renderer, $real)
            })*
            $(fn $($set)|+ (subject: Handle, $($value: $value_type),*) -> Status {
                if !trace::has_read_back() {
                    $($value.trace();)*
                }
                $real()
            })*
            $(fn $($change)|+ (subject: Handle, $($setting: $setting_type),*) -> Status {
                $($setting.trace();)*
                $real()
            })*
            $($others)*
        }
    };
}

traced! {
    real;

    draws {
        SDL_RenderClear();
        SDL_RenderDrawPoint(x: i32, y: i32);
        SDL_RenderDrawPointF | SDL_RenderPoint(x: f32, y: f32);
        SDL_RenderDrawLine(x: i32, y: i32, to_x: i32, to_y: i32);
        SDL_RenderDrawLineF | SDL_RenderLine(x: f32, y: f32, to_x: f32, to_y: f32);
        SDL_RenderDrawRect | SDL_RenderDrawRectF | SDL_RenderRect | SDL_RenderFillRect
            | SDL_RenderFillRectF(area: Rectangle);
        SDL_RenderCopyEx | SDL_RenderCopyExF | SDL_RenderTextureRotated(
            texture: Texture, from: Rectangle, to: Rectangle, angle: f64, centre: Point, flip: u32
        );
        SDL_RenderTextureAffine(
            texture: Texture, from: Rectangle, origin: Point, right: Point, down: Point
        );
        SDL_RenderTextureTiled(texture: Texture, from: Rectangle, scale: f32, to: Rectangle);
    }

    colours {
        SDL_SetRenderDrawColor(red: u8, green: u8, blue: u8, alpha: u8);
        SDL_SetRenderDrawColorFloat(red: f32, green: f32, blue: f32, alpha: f32);
        SDL_SetTextureColorMod(red: u8, green: u8, blue: u8);
        SDL_SetTextureColorModFloat(red: f32, green: f32, blue: f32);
        SDL_SetTextureAlphaMod(alpha: u8);
        SDL_SetTextureAlphaModFloat(alpha: f32);
    }

    settings {
        SDL_SetRenderTarget(texture: Texture);
        SDL_SetRenderDrawBlendMode | SDL_SetTextureBlendMode(mode: u32);
        SDL_RenderSetViewport | SDL_SetRenderViewport | SDL_RenderSetClipRect
            | SDL_SetRenderClipRect(area: Rectangle);
        SDL_RenderSetScale | SDL_SetRenderScale(across: f32, down: f32);
        SDL_RenderSetLogicalSize(width: i32, height: i32);
        SDL_SetRenderLogicalPresentation(width: i32, height: i32, mode: u32);
    }

    fn SDL_RenderCopy(renderer: Handle, texture: Texture, from: Rectangle, to: Rectangle) -> Status {
        trace_copy(texture, from, to, |bits| bits as i32 as f32);
        draw(renderer, real)
    }

    fn SDL_RenderCopyF | SDL_RenderTexture(
        renderer: Handle, texture: Texture, from: Rectangle, to: Rectangle
    ) -> Status {
        trace_copy(texture, from, to, f32::from_bits);
        draw(renderer, real)
    }

    fn SDL_RenderDrawPoints | SDL_RenderDrawPointsF | SDL_RenderPoints | SDL_RenderDrawLines
        | SDL_RenderDrawLinesF | SDL_RenderLines(
        renderer: Handle, points: Point, count: c_int
    ) -> Status {
        trace::list(points, count);
        draw(renderer, real)
    }

    fn SDL_RenderDrawRects | SDL_RenderDrawRectsF | SDL_RenderRects | SDL_RenderFillRects
        | SDL_RenderFillRectsF(renderer: Handle, areas: Rectangle, count: c_int) -> Status {
        trace::list(areas, count);
        draw(renderer, real)
    }

    fn SDL_RenderGeometry(
        renderer: Handle, texture: Texture, vertices: *const u32, count: c_int, indices: Handle,
        index_count: c_int
    ) -> Status {
        texture.trace();
        // A position, a colour of four bytes or four floats, and a place on the texture.
        trace::list(vertices, count.saturating_mul(if super::is_sdl3() { 8 } else { 5 }));
        draw(renderer, real)
    }

    fn SDL_RenderDebugText(renderer: Handle, x: f32, y: f32, text: crate::os::Text) -> Status {
        trace::word(crate::hash::xxh64(crate::os::bytes_of(text), x.to_bits().into()));
        draw(renderer, real)
    }
}
