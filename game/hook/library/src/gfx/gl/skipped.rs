//! Following what is left wrong by drawing that was skipped: on which images, where those are used,
//! and when they are whole again. The driver is asked for the state, and only while it matters.

use super::api::{self, COLOUR_BIT, DRAW_BUFFER, SAMPLES, integer};
use super::attachments::{COLOUR, DEPTH, Image, MOST_COLOURS, STENCIL, Side};
use super::{redraw, samplers};
use crate::os::{self, Opaque};
use crate::window::WINDOW_SIZE;
use redraw::next;
use retake_hook_core::{Canvas, Skipping};
use std::cell::Cell;
use std::sync::MutexGuard;

/// The other bits of `glClear`, each with its point of attachment and the test that reads it.
const BESIDE_COLOUR: [(u32, u32, u32); 2] = [(0x100, DEPTH, 0xb71), (0x400, STENCIL, 0xb90)];
const SAMPLES_PASSED: u32 = 0x8914;

thread_local! {
    /// Whether what is being drawn on has been noted as skipped.
    static IS_NOTED: Cell<bool> = const { Cell::new(false) };
    /// The query that counts a call's pixels, to see if it covers all that it draws on.
    static COUNT: Cell<Option<Count>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
struct Count {
    query: u32,
    samples: u32,
    canvas: Canvas,
}

/// What a call does to the images that it draws on.
#[derive(Clone, Copy)]
pub enum Effect {
    Draws,
    /// A display list, which may bind any texture and change any state.
    CallsList,
    /// With the bits of `glClear`.
    Clears(u32),
    /// Copies a whole image if these are its corners, with those bits.
    Blits([i32; 4], u32),
}

fn skipping() -> Option<MutexGuard<'static, Skipping>> {
    Some(os::active()?.skipping.as_ref().filter(|_| os::may_be_game())?.lock())
}

pub fn is_followed() -> bool {
    skipping().is_some()
}

/// The game uses what it has drawn in a way that cannot be followed.
pub fn give_up() {
    end_count();
    skipping().into_iter().for_each(|mut it| it.give_up());
}

fn texture(name: u32) -> Canvas {
    canvas_of(Image::Texture(name), 0)
}

fn canvas_of(image: Image, part: u32) -> Canvas {
    let image = match image {
        Image::Texture(name) => 4 << 32 | u64::from(name),
        Image::Renderbuffer(name) => 8 << 32 | u64::from(name),
    };
    Canvas { image, part }
}

fn canvas_at(side: Side, point: u32) -> Option<Canvas> {
    const LEVEL_FACE_LAYER: [u32; 3] = [0x8cd2, 0x8cd3, 0x8cd4];
    let canvas = if side.bound() == redraw::window_framebuffer() {
        let image = Canvas::WINDOW.image + u64::from(point == DEPTH);
        Canvas { image, ..Canvas::WINDOW }
    } else {
        let image = side.image_at(point)?;
        let facts = LEVEL_FACE_LAYER.iter().filter(|_| matches!(image, Image::Texture(_)));
        canvas_of(
            image,
            facts.fold(0, |part: u32, &name| part.rotate_left(10) ^ side.fact(point, name)),
        )
    };
    // It shares its image with the depth, but is cleared by itself and never sampled.
    Some(Canvas { image: canvas.image | u64::from(point == STENCIL) << 33, ..canvas })
}

/// The points that colours are drawn to.
fn colour_points() -> impl Iterator<Item = u32> {
    (0..MOST_COLOURS).map(|nth| integer(DRAW_BUFFER + nth)).filter(|&point| point != 0)
}

fn is_on(switch: u32) -> bool {
    api::glIsEnabled(switch) != 0
}

/// The width and height of what is being drawn on, if it is the first level of an image.
fn extent(point: u32) -> Option<[i32; 2]> {
    if Side::Draw.bound() == redraw::window_framebuffer() {
        return WINDOW_SIZE.lock().map(|it| [it.width as i32, it.height as i32]);
    }
    let is_first = canvas_at(Side::Draw, point)?.part == 0;
    let size = samplers::size_of(Side::Draw.image_at(point).filter(|_| is_first)?)?;
    Some(size.map(|side| redraw::drawing_scale().inverse().up(side)))
}

fn spans(point: u32, [x, y, width, height]: [i32; 4]) -> bool {
    extent(point)
        .is_some_and(|[across, down]| x.max(y) <= 0 && x + width >= across && y + height >= down)
}

/// Whether the scissor and the masks let a clear or a blit reach all of an image.
fn is_open(point: u32) -> bool {
    let scissor = || redraw::drawing_scale().inverse().rectangle(api::rectangle(api::SCISSOR_BOX));
    let is_unmasked = match point {
        DEPTH => integer(0xb72) != 0,
        STENCIL => integer(0xb98) & 0xff == 0xff,
        // Nothing of the window's alpha is in a picture.
        _ if Side::Draw.bound() == redraw::window_framebuffer() => {
            api::rectangle(0xc23)[..3] == [1; 3]
        }
        _ => api::rectangle(0xc23) == [1; 4],
    };
    is_unmasked && (!is_on(api::SCISSOR_TEST) || spans(point, scissor()))
}

/// The points that a call draws to, and whether it replaces all that is there.
fn reach(effect: Effect) -> Vec<(u32, bool)> {
    let (Effect::Clears(bits) | Effect::Blits(_, bits)) = effect else {
        let tested = BESIDE_COLOUR.into_iter().filter(|it| is_on(it.2)).map(|it| it.1);
        return colour_points().chain(tested).map(|point| (point, false)).collect();
    };
    let others = BESIDE_COLOUR.into_iter().filter(|it| bits & it.0 != 0).map(|it| it.1);
    let wipes = |point| match effect {
        Effect::Blits([a, b, c, d], _) => {
            is_open(point) && spans(point, [a.min(c), b.min(d), (a - c).abs(), (b - d).abs()])
        }
        _ => is_open(point),
    };
    let points = colour_points().filter(|_| bits & COLOUR_BIT != 0).chain(others);
    points.map(|point| (point, wipes(point))).collect()
}

/// The game may be drawing on other images now, or on another picture.
pub fn change_target() {
    end_count();
    IS_NOTED.set(false);
}

/// Notes that a call is left out.
pub fn skip(effect: Effect) {
    let is_draw = matches!(effect, Effect::Draws | Effect::CallsList);
    let Some(mut skipping) = (!is_draw || !IS_NOTED.get()).then(skipping).flatten() else { return };
    // Later calls are not looked at, so all that they might draw on counts.
    let all =
        (0..MOST_COLOURS).map(|nth| COLOUR + nth).chain([DEPTH, STENCIL]).map(|it| (it, false));
    for (point, wipes) in if is_draw { all.collect() } else { reach(effect) } {
        canvas_at(Side::Draw, point).into_iter().for_each(|canvas| skipping.skip(canvas, wipes));
    }
    IS_NOTED.set(IS_NOTED.get() || is_draw);
}

/// Notes that a call is about to be carried out.
pub fn draw(effect: Effect) {
    end_count();
    let Some(mut skipping) = skipping().filter(|it| it.has_stale()) else { return };
    IS_NOTED.set(false);
    let reach = reach(effect);
    let canvases = || {
        reach
            .iter()
            .filter_map(|&(point, wipes)| Some((point, canvas_at(Side::Draw, point)?, wipes)))
    };
    let mut sources: Vec<_> = match effect {
        Effect::Draws => samplers::in_use().into_iter().map(texture).collect(),
        Effect::CallsList => {
            skipping.stale().filter(|it| texture(it.image as u32).image == it.image).collect()
        }
        _ => Vec::new(),
    };
    if matches!(effect, Effect::Draws | Effect::CallsList) {
        sources.extend(canvases().filter(|it| [DEPTH, STENCIL].contains(&it.0)).map(|it| it.1));
    }
    let is_clean = !sources.iter().any(|&source| skipping.is_stale(source));
    for (point, canvas, wipes) in canvases() {
        if wipes {
            skipping.wipe(canvas);
        }
        let read = if [DEPTH, STENCIL].contains(&point) { Some(point) } else { Side::read_point() };
        let read = read
            .filter(|_| matches!(effect, Effect::Blits(..)))
            .and_then(|it| canvas_at(Side::Read, it));
        sources.iter().chain(&read).for_each(|&source| skipping.copy(source, canvas));
    }
    if let (Effect::Draws, &[(point, _)], true) = (effect, &reach[..], is_clean) {
        let canvas = canvas_at(Side::Draw, point).filter(|&canvas| skipping.is_stale(canvas));
        canvas.into_iter().for_each(|canvas| begin_count(point, canvas));
    }
}

/// A pass that shows a scene seldom clears first, since it covers everything.
fn begin_count(point: u32, canvas: Canvas) {
    const BLEND: u32 = 0xbe2;
    const LOGIC: u32 = 0xbf2;
    const ADD: u32 = 0x8006;
    /// The source's factors, the destination's, and the equations.
    const BLENDING: [u32; 6] = [0x80c9, 0x80cb, 0x80c8, 0x80ca, 0x8009, 0x883d];
    let replaces =
        || !is_on(LOGIC) && (!is_on(BLEND) || BLENDING.map(integer) == [1, 1, 0, 0, ADD, ADD]);
    let Some(sides) = extent(point).filter(|_| !api::is_embedded() && replaces() && is_open(point))
    else {
        return;
    };
    let [width, height] = sides.map(|side| redraw::drawing_scale().up(side) as u32);
    let mut query = 0;
    api::glGenQueries(1, &mut query);
    api::glBeginQuery(SAMPLES_PASSED, query);
    COUNT.set(Some(Count { query, samples: width * height * integer(SAMPLES).max(1), canvas }));
}

fn end_count() {
    const RESULT: u32 = 0x8866;
    let Some(Count { query, samples, canvas }) = COUNT.take() else { return };
    let mut passed = 0;
    api::glEndQuery(SAMPLES_PASSED);
    os::core().workers.in_driver(|| api::glGetQueryObjectuiv(query, RESULT, &mut passed));
    api::glDeleteQueries(1, &query);
    skipping().into_iter().filter(|_| passed == samples).for_each(|mut it| it.wipe(canvas));
}

/// The game uses some textures in a way that cannot be followed, such as for vertices that it keeps.
pub fn note_use<T: IntoIterator<Item = u32>>(textures: impl FnOnce() -> T) {
    let is_stale = |it: &Skipping| textures().into_iter().any(|name| it.is_stale(texture(name)));
    if skipping().is_some_and(|it| it.has_stale() && is_stale(&it)) {
        give_up();
    }
}

pub fn forget_texture(name: u32) {
    skipping().into_iter().for_each(|mut it| it.forget(texture(name)));
}

/// Copying to one part of a texture again replaces what the last such copy left.
fn copy_to_texture(target: u32, part: &[i32]) {
    end_count();
    let Some(mut skipping) = skipping().filter(|it| it.has_stale()) else { return };
    let Some(name) = samplers::bound(target) else { return skipping.give_up() };
    let part = xxhash_rust::xxh64::xxh64(bytemuck::cast_slice(part), target.into()) as u32;
    let canvas = canvas_of(Image::Texture(name), part);
    skipping.wipe(canvas);
    let is_depth = samplers::holds_depth(target);
    let source = if is_depth { Some(DEPTH) } else { Side::read_point() }
        .and_then(|it| canvas_at(Side::Read, it));
    source.into_iter().for_each(|source| skipping.copy(source, canvas));
}

stand_ins! {
    #[unsafe(no_mangle)] real = next;

    fn glFramebufferTexture2D | glFramebufferTexture2DEXT | glFramebufferTextureLayer(
        binding: u32, point: u32, third: u32, fourth: u32, fifth: i32
    ) {
        change_target();
        real();
    }

    fn glFramebufferTexture | glFramebufferRenderbuffer | glFramebufferRenderbufferEXT(
        binding: u32, point: u32, third: u32, fourth: u32
    ) {
        change_target();
        real();
    }

    fn glCopyTexSubImage2D(
        target: u32, level: i32, to_x: i32, to_y: i32, x: i32, y: i32, width: i32, height: i32
    ) {
        copy_to_texture(target, &[level, to_x, to_y, width, height]);
        real();
    }

    fn glCopyTexImage2D(
        target: u32, level: i32, format: u32, x: i32, y: i32, width: i32, height: i32, border: i32
    ) {
        copy_to_texture(target, &[level]);
        real();
    }

    fn glBeginQuery | glBeginQueryARB(what: u32, query: u32) {
        if [SAMPLES_PASSED, 0x8c2f, 0x8d6a].contains(&what) {
            give_up();
        }
        real();
    }

    fn glGetTexImage(target: u32, level: u32, order: u32, kind: u32, out: Opaque) {
        note_use(|| samplers::bound(target));
        real();
    }

    fn glCopyPixels(x: i32, y: i32, width: i32, height: i32, buffer: u32) {
        give_up();
        real();
    }

    fn glAccum(operation: u32, value: f32) {
        give_up();
        real();
    }

    // A shader has written to memory.
    fn glMemoryBarrier(kinds: u32) {
        give_up();
        real();
    }

    fn glNamedFramebufferTexture | glNamedFramebufferRenderbuffer(framebuffer: u32, point: u32, third: u32, fourth: u32) {
        give_up();
        real();
    }

    fn glCopyImageSubData(
        source: u32, kind: u32, level: i32, x: i32, y: i32, z: i32, target: u32, to_kind: u32,
        to_level: i32, to_x: i32, to_y: i32, to_z: i32, width: i32, height: i32, depth: i32
    ) {
        give_up();
        real();
    }
}

impl Effect {
    /// That of `glClearBuffer`, which clears one image.
    pub fn of_clearing(buffer: u32) -> Self {
        match buffer {
            0x1801 => Self::Clears(BESIDE_COLOUR[0].0),
            0x1802 => Self::Clears(BESIDE_COLOUR[1].0),
            _ if is_followed() && colour_points().count() == 1 => Self::Clears(COLOUR_BIT),
            _ => Self::Draws,
        }
    }
}
