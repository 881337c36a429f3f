//! SDL2's ways to draw one surface on another. Where the original and sdl2-compat would round
//! differently, the hook does the work itself.

use crate::os::{Out, items};
use crate::sdl::{Surface, api, api2};
use retake_hook_core::blit::{Blend, Blit, Colour, PixelFormat};
use std::ffi::c_int;

/// The left, top, width and height.
type Rectangle = [c_int; 4];

/// `SDL_Surface`.
#[repr(C)]
struct Fields {
    flags: u32,
    format: &'static FormatFields,
    size: [c_int; 2],
    pitch: c_int,
    pixels: *mut u8,
    user_data: usize,
    locks: c_int,
    blits: usize,
    clip: Rectangle,
}

/// `SDL_PixelFormat`.
#[repr(C)]
struct FormatFields {
    name: u32,
    palette: Option<&'static Palette>,
    bits: u8,
    bytes: u8,
    masks: [u32; 4],
}

/// `SDL_Palette`.
#[repr(C)]
struct Palette {
    count: c_int,
    colours: *const Colour,
}

/// A surface, if its pixels can be had and are in whole bytes with at most eight bits a channel.
fn open<'a>(surface: Surface) -> Option<(&'a Fields, PixelFormat<'a>)> {
    // SAFETY: these are the public fields of a surface, which is there for the whole call.
    let fields = unsafe { (surface.address() as *const Fields).as_ref() }?;
    let FormatFields { palette, bits, bytes, masks, .. } = *fields.format;
    // SAFETY: a palette has that many colours.
    let palette = palette.map(|it| unsafe { items(it.colours, it.count) });
    let is_plain = bits >= 8 && bytes <= 4 && masks.iter().all(|mask| mask.count_ones() <= 8);
    let is_usable = is_plain && !fields.pixels.is_null() && fields.locks == 0;
    is_usable.then_some((fields, PixelFormat { bytes: bytes.into(), masks, palette }))
}

/// What drawing one surface on another means, if they are of the usual kinds.
fn plan<'a>(source: Surface, target: Surface) -> Option<(&'a Fields, &'a Fields, Blit<'a>)> {
    let ((source_fields, from), (target_fields, to)) = (open(source)?, open(target)?);
    let (mut mode, mut tint, mut key) = (0, [255; 4], 0);
    let [red, green, blue, alpha] = tint.each_mut().map(Out::from);
    api::SDL_GetSurfaceBlendMode(source, (&mut mode).into());
    api::SDL_GetSurfaceColorMod(source, red, green, blue);
    api::SDL_GetSurfaceAlphaMod(source, alpha);
    let blend = match mode {
        0 => Blend::None,
        1 => Blend::Alpha,
        2 => Blend::Add,
        4 => Blend::Modulate,
        8 => Blend::Multiply,
        _ => return None,
    };
    let may_have_key = !api2::SDL_HasColorKey::exists() || api2::SDL_HasColorKey(source) != 0;
    let key =
        (may_have_key && api2::SDL_GetColorKey(source, (&mut key).into()) == 0).then_some(key);
    Some((source_fields, target_fields, Blit { from, to, blend, tint, key }))
}

/// Along one side, the target's pixels that get drawn, each with the source's pixel that it shows.
fn pixels_along(
    side: usize,
    (source, from): (&Fields, Rectangle),
    (target, to): (&Fields, Rectangle),
) -> Vec<(usize, usize)> {
    let [from, to, clip] =
        [from, to, target.clip].map(|it| [it[side], it[side + 2]].map(i64::from));
    let end = (to[0] + to[1]).min(clip[0] + clip[1]).min(target.size[side].into());
    let stretched = |step: i64| (2 * step + 1) * from[1] / (2 * to[1]);
    let shown =
        |at: i64| from[0] + if from[1] == to[1] { at - to[0] } else { stretched(at - to[0]) };
    let pairs = (to[0].max(clip[0]).max(0)..end).map(|at| (at, shown(at)));
    let inside =
        pairs.filter(|pair| from[1] > 0 && (0..source.size[side].into()).contains(&pair.1));
    inside.map(|(at, shown)| (at as usize, shown as usize)).collect()
}

/// Draws a part of the source, and tells `to` where. It is stretched to `to` if `stretches`.
fn draw(
    (source, from): (Surface, Out<Rectangle>),
    (target, to): (Surface, Out<Rectangle>),
    stretches: bool,
    real: impl FnOnce() -> c_int,
) -> c_int {
    let handles = (source, target);
    let Some((source, target, blit)) = plan(source, target) else { return real() };
    let whole = |surface: &Fields| [0, 0, surface.size[0], surface.size[1]];
    // SAFETY: the caller fills the rectangles in. It may pass one twice.
    let (part, place) =
        unsafe { (from.get().unwrap_or(whole(source)), to.get().unwrap_or(whole(target))) };
    let place = if stretches { place } else { [place[0], place[1], part[2], part[3]] };
    let [columns, mut rows] =
        [0, 1].map(|side| pixels_along(side, (source, part), (target, place)));
    let (Some(&(left, first)), Some(&(top, first_row))) = (columns.first(), rows.first()) else {
        to.set([place[0], place[1], 0, 0]);
        return 0;
    };
    let mut drawn = [left, top, columns.len(), rows.len()].map(|number| number as c_int);
    to.set(drawn);

    if blit.is_rearrangement() && blit.key.is_none() && place[2..] == part[2..] {
        let mut part = [first, first_row, columns.len(), rows.len()].map(|number| number as c_int);
        // SAFETY: both rectangles have been clipped to their surfaces.
        return unsafe { api2::SDL_LowerBlit(handles.0, &mut part, handles.1, &mut drawn) };
    }
    // A surface that scrolls down must have each row read before it is drawn over.
    if source.pixels == target.pixels && top > first_row {
        rows.reverse();
    }
    let (size, mut row, draw_row) = (blit.from.bytes, Vec::new(), blit.rows());
    for (y, source_y) in rows {
        // SAFETY: both rows lie in their surfaces. The source's is copied before the target's is
        // borrowed, as they may be the same.
        let out = unsafe {
            let start = source.pixels.add(source_y * source.pitch as usize);
            let whole_row = items(start, source.size[0] as usize * size);
            row.clear();
            if place[2] == part[2] {
                row.extend_from_slice(&whole_row[first * size..][..columns.len() * size]);
            } else {
                row.extend(columns.iter().flat_map(|&(_, x)| &whole_row[x * size..][..size]));
            }
            let start = target.pixels.add(y * target.pitch as usize + left * blit.to.bytes);
            std::slice::from_raw_parts_mut(start, columns.len() * blit.to.bytes)
        };
        draw_row(&row, out);
    }
    0
}

patches! {
    real;

    fn SDL_UpperBlit | SDL_LowerBlit(
        source: Surface, from: Out<Rectangle>, target: Surface, to: Out<Rectangle>
    ) -> c_int {
        draw((source, from), (target, to), false, real)
    }

    fn SDL_UpperBlitScaled | SDL_LowerBlitScaled(
        source: Surface, from: Out<Rectangle>, target: Surface, to: Out<Rectangle>
    ) -> c_int {
        draw((source, from), (target, to), true, real)
    }

    // Run-length encoding would take a surface's pixels away, and it rounds too.
    fn SDL_SetSurfaceRLE(surface: Surface, encodes: c_int) -> c_int {
        0
    }

    fn SDL_SetColorKey(surface: Surface, flags: c_int, key: u32) -> c_int {
        api2::SDL_SetColorKey(surface, (flags != 0).into(), key)
    }

    fn SDL_ConvertSurface(surface: Surface, format: crate::os::Opaque, flags: u32) -> Surface {
        // SAFETY: the format is the caller's.
        unsafe { api2::SDL_ConvertSurface(surface, format, 0) }
    }
}
