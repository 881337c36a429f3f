//! The renderer's drawing calls: all are hashed, and those that nobody will see are left out.

use crate::gfx::Hashed;
use crate::gfx::sdl::renderer;
use crate::os::{Opaque, Text, core, items};
use crate::sdl::{Renderer, Status, Texture, is_sdl3};
use std::ffi::c_int;
use xxhash_rust::xxh64::xxh64;

/// Of integers or of floats, which are hashed alike.
type Rectangle<'a> = Option<&'a [u32; 4]>;
type Point<'a> = Option<&'a [u32; 2]>;

fn draw(renderer: Renderer, real: impl FnOnce() -> Status) -> Status {
    carry_out(renderer, false, real)
}

fn carry_out(renderer: Renderer, covers: bool, real: impl FnOnce() -> Status) -> Status {
    if renderer::is_wanted(renderer, Texture::NULL, |_| covers) { real() } else { Status::ok() }
}

/// Games park sprites above the picture or to its left, where nobody sees that they are wrong. So
/// what is drawn there may hang on a stray byte, and is left out.
fn hash_copy(texture: Texture, from: Rectangle, to: Rectangle, number: fn(u32) -> f32) {
    let is_parked =
        |[x, y, width, height]: [f32; 4]| x.max(x + width) <= 0.0 || y.max(y + height) <= 0.0;
    if !to.is_some_and(|to| is_parked(to.map(number))) {
        core().drawn.word(1);
        texture.hash();
        from.hash();
        to.hash();
    }
}

macro_rules! hashed {
    (
        $real:ident;
        draws { $($($draw:ident)|+ ($($argument:ident: $type:ty),*);)* }
        colours { $($($set:ident)|+ ($($value:ident: $value_type:ty),*);)* }
        settings { $($($change:ident)|+ ($($setting:ident: $setting_type:ty),*);)* }
        $($others:tt)*
    ) => {
        patches! {
            $real;
            $(fn $($draw)|+ (renderer: Renderer, $($argument: $type),*) -> Status {
                core().drawn.word(1);
                $($argument.hash();)*
                draw(renderer, $real)
            })*
            $(fn $($set)|+ (subject: Opaque, $($value: $value_type),*) -> Status {
                if !core().drawn.has_read_back() {
                    $($value.hash();)*
                }
                $real()
            })*
            $(fn $($change)|+ (subject: Opaque, $($setting: $setting_type),*) -> Status {
                $($setting.hash();)*
                $real()
            })*
            $($others)*
        }
    };
}

hashed! {
    real;

    draws {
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

    fn SDL_RenderClear(renderer: Renderer) -> Status {
        core().drawn.word(1);
        carry_out(renderer, true, real)
    }

    fn SDL_RenderCopy(renderer: Renderer, texture: Texture, from: Rectangle, to: Rectangle) -> Status {
        hash_copy(texture, from, to, |bits| bits as i32 as f32);
        draw(renderer, real)
    }

    fn SDL_RenderCopyF | SDL_RenderTexture(
        renderer: Renderer, texture: Texture, from: Rectangle, to: Rectangle
    ) -> Status {
        hash_copy(texture, from, to, f32::from_bits);
        draw(renderer, real)
    }

    fn SDL_RenderDrawPoints | SDL_RenderDrawPointsF | SDL_RenderPoints | SDL_RenderDrawLines
        | SDL_RenderDrawLinesF | SDL_RenderLines(
        renderer: Renderer, points: *const [u32; 2], count: c_int
    ) -> Status {
        // SAFETY: the caller has that many.
        core().drawn.list(unsafe { items(points, count) });
        draw(renderer, real)
    }

    fn SDL_RenderDrawRects | SDL_RenderDrawRectsF | SDL_RenderRects | SDL_RenderFillRects
        | SDL_RenderFillRectsF(renderer: Renderer, areas: *const [u32; 4], count: c_int) -> Status {
        // SAFETY: the caller has that many.
        core().drawn.list(unsafe { items(areas, count) });
        draw(renderer, real)
    }

    fn SDL_RenderGeometry(
        renderer: Renderer, texture: Texture, vertices: *const u32, count: c_int, indices: Opaque,
        index_count: c_int
    ) -> Status {
        texture.hash();
        // A position, a colour of four bytes or four floats, and a place on the texture.
        let words = count.saturating_mul(if is_sdl3() { 8 } else { 5 });
        // SAFETY: the caller has that many.
        core().drawn.list(unsafe { items(vertices, words) });
        draw(renderer, real)
    }

    fn SDL_RenderDebugText(renderer: Renderer, x: f32, y: f32, text: Text) -> Status {
        core().drawn.word(xxh64(text.bytes(), x.to_bits().into()));
        draw(renderer, real)
    }
}
