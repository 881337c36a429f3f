//! The check of a 2D renderer. Each texture and window has a hash of what is on it, and a drawing
//! call stirs all that it uses into that of its target. So a texture that is never shown, a colour
//! that is never used and whatever is cleared away count for nothing.

use std::collections::BTreeMap;

/// How a texture is drawn or, for a renderer, its points, lines and rectangles.
#[allow(missing_docs, reason = "the names are SDL's")]
#[derive(Clone, Copy)]
pub enum Paint {
    Colour,
    Alpha,
    Blend,
    Filter,
}

/// What applies to all drawing on one target.
#[allow(missing_docs, reason = "the names are SDL's")]
#[derive(Clone, Copy)]
pub enum View {
    Viewport,
    Clip,
    Scale,
    LogicalSize,
    WholeScales,
    ColourScale,
    Wrapping,
}

/// Where the colours of a shape come from.
#[derive(Clone, Copy)]
pub enum Ink {
    /// The texture at this address.
    Texture(usize),
    /// The renderer.
    Paint,
    /// The shape itself.
    Corners,
}

/// A texture, or a renderer with its window.
#[derive(Clone, Copy, Default)]
struct Canvas {
    content: u64,
    paint: [u64; 4],
    view: [u64; 7],
    /// The texture that a renderer draws on.
    target: Option<usize>,
}

/// A game's renderers and textures, by their addresses. No address goes into a hash.
#[derive(Default)]
pub struct Scene {
    canvases: BTreeMap<usize, Canvas>,
}

/// A hash of some words, in their order.
pub fn stir(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, step)
}

pub(crate) fn step(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9E37_79B1_85EB_CA87).rotate_left(29)
}

impl Scene {
    /// There is a new texture or renderer at an address.
    pub fn create(&mut self, canvas: usize, content: u64) {
        self.canvases.insert(canvas, Canvas { content, ..Canvas::default() });
    }

    /// It is gone.
    pub fn destroy(&mut self, canvas: usize) {
        self.canvases.remove(&canvas);
    }

    /// Gives all of a texture new pixels.
    pub fn replace(&mut self, texture: usize, pixels: u64) {
        self.canvas(texture).content = pixels;
    }

    /// Gives a part of it new pixels. The order of the parts may follow addresses, and does not count.
    pub fn update(&mut self, texture: usize, part: u64) {
        let content = &mut self.canvas(texture).content;
        *content = content.wrapping_add(part);
    }

    /// Changes how a texture or a renderer paints. 0 stands for the default.
    pub fn set_paint(&mut self, canvas: usize, what: Paint, value: u64) {
        self.canvas(canvas).paint[what as usize] = value;
    }

    /// Changes the view of a renderer's target. 0 stands for the default.
    pub fn set_view(&mut self, renderer: usize, what: View, value: u64) {
        self.target(renderer).view[what as usize] = value;
    }

    /// Has a renderer draw on a texture, or on its window.
    pub fn set_target(&mut self, renderer: usize, texture: Option<usize>) {
        self.canvas(renderer).target = texture;
    }

    /// Fills a renderer's target with its colour.
    pub fn clear(&mut self, renderer: usize) {
        let [colour, alpha, ..] = self.canvas(renderer).paint;
        let has_alpha = self.canvas(renderer).target.is_some();
        self.target(renderer).content = stir([colour, if has_alpha { alpha } else { 0 }]);
    }

    /// Draws a shape on a renderer's target.
    pub fn draw(&mut self, renderer: usize, ink: Ink, shape: u64) {
        let own = self.canvas(renderer).paint;
        let Canvas { content, paint, .. } = match ink {
            Ink::Texture(texture) => *self.canvas(texture),
            Ink::Paint => Canvas { paint: own, ..Canvas::default() },
            Ink::Corners => Canvas { content: own[Paint::Blend as usize], ..Canvas::default() },
        };
        let source = [shape, content].into_iter().chain(paint);
        let target = self.target(renderer);
        target.content = source.chain(target.view).fold(target.content, step);
    }

    /// Whether a renderer's drawing reaches all of its target, or of its logical size.
    pub fn has_plain_view(&mut self, renderer: usize) -> bool {
        let view = self.target(renderer).view;
        [View::Viewport, View::Clip, View::Scale].into_iter().all(|what| view[what as usize] == 0)
    }

    /// What is on a texture.
    pub fn content(&mut self, texture: usize) -> u64 {
        self.canvas(texture).content
    }

    /// What a renderer has drawn on its window since it last presented.
    pub fn present(&mut self, renderer: usize) -> u64 {
        std::mem::take(&mut self.canvas(renderer).content)
    }

    fn canvas(&mut self, address: usize) -> &mut Canvas {
        self.canvases.entry(address).or_default()
    }

    /// Destroying a texture takes it away as a target.
    fn target(&mut self, renderer: usize) -> &mut Canvas {
        let target = self.canvas(renderer).target.filter(|it| self.canvases.contains_key(it));
        self.canvas(target.unwrap_or(renderer))
    }
}

#[test]
fn what_is_drawn_on_a_texture_counts_once_that_is_shown() {
    const RENDERER: usize = 1;
    let picture = |texture, colour, is_shown: bool| {
        let mut scene = Scene::default();
        scene.create(texture, 0);
        scene.set_target(RENDERER, Some(texture));
        scene.set_paint(RENDERER, Paint::Colour, colour);
        scene.draw(RENDERER, Ink::Paint, 5);
        scene.set_target(RENDERER, None);
        scene.set_paint(RENDERER, Paint::Colour, 0);
        scene.draw(RENDERER, if is_shown { Ink::Texture(texture) } else { Ink::Paint }, 6);
        scene.present(RENDERER)
    };
    assert_eq!(picture(2, 7, false), picture(2, 8, false));
    assert_eq!(picture(2, 7, true), picture(3, 7, true));
    assert_ne!(picture(2, 7, true), picture(2, 8, true));
}
