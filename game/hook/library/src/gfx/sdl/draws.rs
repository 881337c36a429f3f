//! The renderer's drawing calls: all go into the check, and those that nobody will see are left out.

use super::cover::covers;
use super::{images, renderer};
use crate::os::{Text, core, items};
use crate::sdl::{Area, Renderer, Status, Texture, is_sdl3};
use crate::window::sdl::{forget_viewport, with_viewport};
use retake_events::Size;
use retake_hook_core::scene::{Ink, Paint, View, stir};
use std::ffi::c_int;

/// Of integers or of floats.
type Rectangle<'a> = Option<&'a [u32; 4]>;
type Point<'a> = Option<&'a [u32; 2]>;

/// What a call draws. The numbers go into takes' checks, so they never change.
#[derive(Clone, Copy)]
enum Shape {
    Points = 1,
    Lines = 2,
    Outlines = 3,
    Boxes = 4,
    Copy = 5,
    Turned = 6,
    Slanted = 7,
    Tiled = 8,
    Framed = 9,
    TiledFrame = 10,
    Triangles = 11,
    Text = 12,
}

/// An argument that goes into the check.
pub trait Word: Copy {
    fn word(self) -> u64;
}

macro_rules! words {
    ($($type:ty: $word:expr;)*) => {$(
        impl Word for $type {
            fn word(self) -> u64 {
                $word(self)
            }
        }
    )*};
}

words! {
    u32: u64::from;
    i32: |number| u64::from(number as u32);
    f32: |number: f32| u64::from(number.to_bits());
    f64: f64::to_bits;
}

/// Null is 0, as a default is.
impl<T: Word, const N: usize> Word for Option<&[T; N]> {
    fn word(self) -> u64 {
        self.map_or(0, |items| stir(items.map(T::word)))
    }
}

/// Levels of colour from 0 to 255, as a word that is 0 if all are full. A game that has read pixels
/// back may have its colours from those, so then they do not count.
pub fn level<const N: usize>(levels: [impl Into<f32>; N]) -> u64 {
    let pack = |word: u64, level: f32| word << 16 | u64::from((level + 0.5) as u16 ^ 255);
    if core().drawn.has_read_back() { 0 } else { levels.map(Into::into).into_iter().fold(0, pack) }
}

fn draw(
    (renderer, texture): (Renderer, Texture),
    shape: Shape,
    words: impl IntoIterator<Item = u64>,
    real: impl FnOnce() -> Status,
) -> Status {
    hash((renderer, texture), shape, words);
    carry_out((renderer, texture), |_| false, real)
}

fn hash(
    (renderer, texture): (Renderer, Texture),
    shape: Shape,
    words: impl IntoIterator<Item = u64>,
) {
    let ink = match shape {
        _ if !texture.is_null() => Ink::Texture(texture.address()),
        Shape::Triangles => Ink::Corners,
        _ => Ink::Paint,
    };
    let shape = stir([shape as u64, images::hash_palette(texture), stir(words)]);
    core().scene.lock().draw(renderer.address(), ink, shape);
}

fn carry_out(
    (renderer, texture): (Renderer, Texture),
    covers: impl FnOnce(bool) -> bool,
    real: impl FnOnce() -> Status,
) -> Status {
    if renderer::is_wanted(renderer, texture, covers) { real() } else { Status::ok() }
}

/// Games park sprites outside the picture, where nobody sees that they are wrong. So what is drawn
/// there may hang on a stray byte, and does not count.
fn draw_in(
    (renderer, texture): (Renderer, Texture),
    (from, to): (Rectangle, Rectangle),
    number: fn(u32) -> f32,
    real: impl FnOnce() -> Status,
) -> Status {
    let is_parked = |[x, y, width, height]: [f32; 4]| {
        let is_past =
            |[right, bottom]: [f32; 2]| x.min(x + width) >= right || y.min(y + height) >= bottom;
        x.max(x + width) <= 0.0
            || y.max(y + height) <= 0.0
            || with_viewport(renderer, |viewport| viewport.extent()).is_some_and(is_past)
    };
    let area = to.map(|to| to.map(number));
    if !area.is_some_and(is_parked) {
        let shape = if texture.is_null() { Shape::Boxes } else { Shape::Copy };
        hash((renderer, texture), shape, [from.word(), to.word()]);
    }
    carry_out((renderer, texture), |is_drawn| covers((renderer, texture), area, is_drawn), real)
}

fn integer(bits: u32) -> f32 {
    bits as i32 as f32
}

/// Where one part of each vertex is, and how far it is from one to the next.
type Column = (*const u32, c_int);

/// The words of the vertices that are drawn, in their order.
///
/// # Safety
/// The arguments are those of a valid `SDL_RenderGeometryRaw`.
unsafe fn corners(
    texture: Texture,
    [places, colours, on_texture]: [Column; 3],
    count: c_int,
    (indices, index_count, index_bytes): (*const u8, c_int, c_int),
) -> u64 {
    let colour_words = if core().drawn.has_read_back() {
        0
    } else if is_sdl3() {
        4
    } else {
        1
    };
    let columns =
        [(places, 2), (colours, colour_words), (on_texture, 2 * usize::from(!texture.is_null()))];
    let corner = |index: usize| {
        let present = columns.into_iter().filter(|((start, _), _)| !start.is_null());
        stir(present.flat_map(|((start, stride), words)| {
            let start = start.wrapping_byte_offset(index as isize * stride as isize);
            // SAFETY: the caller's promise, and the index is that of a vertex.
            (0..words).map(move |word| unsafe { start.add(word).read_unaligned() }.into())
        }))
    };
    let count = count.max(0) as usize;
    if indices.is_null() {
        return stir((0..count).map(corner));
    }
    // SAFETY: the caller's promise.
    let indices = unsafe { items(indices, index_count.saturating_mul(index_bytes)) };
    let number =
        |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte));
    let indices = indices.chunks_exact(index_bytes.max(1) as usize).map(number);
    stir(indices.filter(|&index| index < count).map(corner))
}

fn set_view(renderer: Renderer, what: View, value: u64) {
    // The hook works out only SDL2's coordinates. SDL3's are no longer the window's pixels after this.
    if is_sdl3() && matches!(what, View::Viewport | View::Scale | View::LogicalSize) {
        forget_viewport(renderer);
    }
    core().scene.lock().set_view(renderer.address(), what, value);
}

/// A new renderer draws in black.
pub fn begin(renderer: Renderer) {
    core().scene.lock().create(renderer.address(), 0);
    set_colour(renderer, [0.0; 4]);
}

fn set_colour(renderer: Renderer, [red, green, blue, alpha]: [f32; 4]) {
    let mut scene = core().scene.lock();
    scene.set_paint(renderer.address(), Paint::Colour, level([red, green, blue]));
    scene.set_paint(renderer.address(), Paint::Alpha, level([alpha]));
}

macro_rules! hashed {
    (
        $real:ident;
        plain { $($shape:ident: $($draw:ident)|+ ($($argument:ident: $type:ty),*);)* }
        lists { $($many:ident of $length:literal: $($list:ident)|+;)* }
        textured { $($copy:ident: $($paste:ident)|+ ($($detail:ident: $detail_type:ty),*);)* }
        views { $($view:ident: $($change:ident)|+ ($($setting:ident: $setting_type:ty),*);)* }
        $($others:tt)*
    ) => {
        patches! {
            $real;
            $(fn $($draw)|+ (renderer: Renderer, $($argument: $type),*) -> Status {
                draw((renderer, Texture::NULL), Shape::$shape, [$($argument.word()),*], $real)
            })*
            $(fn $($list)|+ (renderer: Renderer, list: *const [u32; $length], count: c_int) -> Status {
                // SAFETY: the caller has that many.
                let words = unsafe { items(list, count) }.iter().map(|item| Some(item).word());
                draw((renderer, Texture::NULL), Shape::$many, words, $real)
            })*
            $(fn $($paste)|+ (renderer: Renderer, texture: Texture, $($detail: $detail_type),*) -> Status {
                draw((renderer, texture), Shape::$copy, [$($detail.word()),*], $real)
            })*
            $(fn $($change)|+ (renderer: Renderer, $($setting: $setting_type),*) -> Status {
                set_view(renderer, View::$view, stir([$($setting.word()),*]) ^ stir([0]));
                $real()
            })*
            $($others)*
        }
    };
}

hashed! {
    real;

    plain {
        Points: SDL_RenderDrawPoint(x: i32, y: i32);
        Points: SDL_RenderDrawPointF | SDL_RenderPoint(x: f32, y: f32);
        Lines: SDL_RenderDrawLine(x: i32, y: i32, to_x: i32, to_y: i32);
        Lines: SDL_RenderDrawLineF | SDL_RenderLine(x: f32, y: f32, to_x: f32, to_y: f32);
        Outlines: SDL_RenderDrawRect | SDL_RenderDrawRectF | SDL_RenderRect(area: Rectangle);
    }

    lists {
        Points of 2: SDL_RenderDrawPoints | SDL_RenderDrawPointsF | SDL_RenderPoints;
        Lines of 2: SDL_RenderDrawLines | SDL_RenderDrawLinesF | SDL_RenderLines;
        Outlines of 4: SDL_RenderDrawRects | SDL_RenderDrawRectsF | SDL_RenderRects;
        Boxes of 4: SDL_RenderFillRects | SDL_RenderFillRectsF;
    }

    textured {
        Turned: SDL_RenderCopyEx | SDL_RenderCopyExF | SDL_RenderTextureRotated(
            from: Rectangle, to: Rectangle, angle: f64, centre: Point, flip: u32
        );
        Slanted: SDL_RenderTextureAffine(from: Rectangle, origin: Point, right: Point, down: Point);
        Tiled: SDL_RenderTextureTiled(from: Rectangle, scale: f32, to: Rectangle);
        Framed: SDL_RenderTexture9Grid(
            from: Rectangle, left: f32, right: f32, top: f32, bottom: f32, scale: f32, to: Rectangle
        );
        TiledFrame: SDL_RenderTexture9GridTiled(
            from: Rectangle, left: f32, right: f32, top: f32, bottom: f32, scale: f32, to: Rectangle,
            tile_scale: f32
        );
    }

    views {
        Viewport: SDL_SetRenderViewport(area: Area);
        Clip: SDL_RenderSetClipRect | SDL_SetRenderClipRect(area: Area);
        Scale: SDL_SetRenderScale(across: f32, down: f32);
        LogicalSize: SDL_SetRenderLogicalPresentation(width: i32, height: i32, mode: u32);
        ColourScale: SDL_SetRenderColorScale(scale: f32);
        Wrapping: SDL_SetRenderTextureAddressMode(across: u32, down: u32);
    }

    fn SDL_RenderSetViewport(renderer: Renderer, area: Area) -> Status {
        set_view(renderer, View::Viewport, area.word());
        with_viewport(renderer, |viewport| viewport.set_area(area.copied()));
        real()
    }

    fn SDL_RenderSetScale(renderer: Renderer, across: f32, down: f32) -> Status {
        set_view(renderer, View::Scale, Some(&[across, down]).filter(|it| **it != [1.0; 2]).word());
        with_viewport(renderer, |viewport| viewport.set_scale([across, down]));
        real()
    }

    fn SDL_RenderSetLogicalSize(renderer: Renderer, width: i32, height: i32) -> Status {
        set_view(renderer, View::LogicalSize, Some(&[width, height]).word());
        let size = Size::new(width.max(0) as u32, height.max(0) as u32);
        with_viewport(renderer, |viewport| viewport.set_logical_size(size));
        real()
    }

    fn SDL_SetRenderTarget(renderer: Renderer, texture: Texture) -> Status {
        let texture = (!texture.is_null()).then(|| texture.address());
        let status = real();
        if status.is_ok() {
            core().scene.lock().set_target(renderer.address(), texture);
        }
        status
    }

    fn SDL_SetRenderDrawColor(renderer: Renderer, red: u8, green: u8, blue: u8, alpha: u8) -> Status {
        set_colour(renderer, [red, green, blue, alpha].map(f32::from));
        real()
    }

    fn SDL_SetRenderDrawColorFloat(
        renderer: Renderer, red: f32, green: f32, blue: f32, alpha: f32
    ) -> Status {
        set_colour(renderer, [red, green, blue, alpha].map(|it| 255.0 * it));
        real()
    }

    fn SDL_SetRenderDrawBlendMode(renderer: Renderer, mode: u32) -> Status {
        core().scene.lock().set_paint(renderer.address(), Paint::Blend, mode.word());
        real()
    }

    fn SDL_RenderClear(renderer: Renderer) -> Status {
        core().scene.lock().clear(renderer.address());
        carry_out((renderer, Texture::NULL), |_| true, real)
    }

    fn SDL_RenderFillRect(renderer: Renderer, area: Rectangle) -> Status {
        let number = if is_sdl3() { f32::from_bits } else { integer };
        draw_in((renderer, Texture::NULL), (None, area), number, real)
    }

    fn SDL_RenderFillRectF(renderer: Renderer, area: Rectangle) -> Status {
        draw_in((renderer, Texture::NULL), (None, area), f32::from_bits, real)
    }

    fn SDL_RenderCopy(renderer: Renderer, texture: Texture, from: Rectangle, to: Rectangle) -> Status {
        draw_in((renderer, texture), (from, to), integer, real)
    }

    fn SDL_RenderCopyF | SDL_RenderTexture(
        renderer: Renderer, texture: Texture, from: Rectangle, to: Rectangle
    ) -> Status {
        draw_in((renderer, texture), (from, to), f32::from_bits, real)
    }

    fn SDL_RenderGeometry(
        renderer: Renderer, texture: Texture, vertices: *const u32, count: c_int,
        indices: *const u8, index_count: c_int
    ) -> Status {
        // A position, a colour of four bytes or four floats, and a place on the texture.
        let (starts, stride) = if is_sdl3() { ([0, 2, 6], 32) } else { ([0, 2, 3], 20) };
        let columns = starts.map(|start| (vertices.wrapping_add(start), stride));
        let count = if vertices.is_null() { 0 } else { count };
        // SAFETY: these are the call's own arguments, as SDL itself takes them apart.
        let corners = unsafe { corners(texture, columns, count, (indices, index_count, 4)) };
        draw((renderer, texture), Shape::Triangles, [corners], real)
    }

    fn SDL_RenderGeometryRaw(
        renderer: Renderer, texture: Texture, places: *const u32, place_stride: c_int,
        colours: *const u32, colour_stride: c_int, on_texture: *const u32, texture_stride: c_int,
        count: c_int, indices: *const u8, index_count: c_int, index_bytes: c_int
    ) -> Status {
        let columns = [(places, place_stride), (colours, colour_stride), (on_texture, texture_stride)];
        // SAFETY: these are the call's own arguments.
        let corners = unsafe { corners(texture, columns, count, (indices, index_count, index_bytes)) };
        draw((renderer, texture), Shape::Triangles, [corners], real)
    }

    fn SDL_RenderDebugText(renderer: Renderer, x: f32, y: f32, text: Text) -> Status {
        let words = [x.word(), y.word()].into_iter().chain(text.bytes().iter().map(|&it| it.into()));
        draw((renderer, Texture::NULL), Shape::Text, words, real)
    }
}
