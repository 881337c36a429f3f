//! Where an SDL2 renderer's coordinates lie in its window. The original SDL2 and sdl2-compat round
//! differently, so the hook works that out itself, as the original does.

use super::windows;
use crate::os::{Out, core};
use crate::sdl::{Event, Flag, Renderer, Window, api, kind};
use retake_events::Size;
use retake_hook_core::Lock;
use retake_hook_core::scene::View;
use std::collections::BTreeMap;

static VIEWPORTS: Lock<BTreeMap<Window, Viewport>> = Lock::new(BTreeMap::new());

/// That of a window's renderer, while it draws on the window.
#[derive(Clone, Copy)]
pub struct Viewport {
    renderer: Renderer,
    window: Size,
    logical: Option<Size>,
    whole_scales: bool,
    /// The left, top, width and height, in the window's pixels.
    area: [f64; 4],
    scale: [f32; 2],
    /// Motion that has not yet added up to a logical pixel.
    remainder: [f32; 2],
}

/// Starts to follow a window's new renderer.
pub fn follow(handle: Window, renderer: Renderer, window: Size) {
    let (area, scale, remainder) = ([0.0; 4], [1.0; 2], [0.0; 2]);
    let (logical, whole_scales) = (None, false);
    let viewport = Viewport { renderer, window, logical, whole_scales, area, scale, remainder };
    VIEWPORTS.lock().insert(handle, viewport);
    resize(handle, window);
}

pub fn remove(handle: Window) {
    VIEWPORTS.lock().remove(&handle);
}

/// Stops following a renderer.
pub fn forget_viewport(renderer: Renderer) {
    VIEWPORTS.lock().retain(|_, viewport| viewport.renderer != renderer);
}

pub fn resize(handle: Window, window: Size) {
    if let Some(viewport) = VIEWPORTS.lock().get_mut(&handle) {
        viewport.window = window;
        viewport.set_area(None);
        viewport.fit();
    }
}

/// Does some work on a renderer's viewport, unless it is drawing on a texture or is not followed.
pub fn with_viewport<T>(renderer: Renderer, work: impl FnOnce(&mut Viewport) -> T) -> Option<T> {
    let mut viewports = VIEWPORTS.lock();
    let viewport = viewports.values_mut().find(|viewport| viewport.renderer == renderer);
    viewport.filter(|_| api::SDL_GetRenderTarget(renderer).is_null()).map(work)
}

/// Moves a mouse event from the window's pixels to the logical ones, if the game has those.
pub fn place_mouse(event: &mut Event) {
    let (window, mut viewports) = (windows::current(), VIEWPORTS.lock());
    let Some(viewport) = viewports.get_mut(&window).filter(|it| it.logical.is_some()) else {
        return;
    };
    let is_motion = event.kind() == kind::MOTION;
    if !is_motion && !matches!(event.kind(), kind::BUTTON_DOWN | kind::BUTTON_UP) {
        return;
    }
    let scales_motion = is_motion
        && api::SDL_GetHintBoolean(c"SDL_MOUSE_RELATIVE_SCALING".into(), true.into()).is_set();
    let [.., x, y, dx, dy] = event.0.first_chunk_mut::<9>().expect("an event is longer");
    for (side, (at, motion)) in [(x, dx), (y, dy)].into_iter().enumerate() {
        let scale = viewport.scale[side];
        *at = ((*at as i32).wrapping_sub(viewport.area[side] as i32) as f32 / scale) as i32 as u32;
        if scales_motion && *motion != 0 {
            let exact = viewport.remainder[side] + *motion as i32 as f32 / scale;
            (*motion, viewport.remainder[side]) = (exact as i32 as u32, exact.fract());
        }
    }
}

impl Viewport {
    /// Its width and height, in the renderer's coordinates.
    pub fn extent(&self) -> [f32; 2] {
        [0, 1].map(|side| self.area[side + 2] as f32 / self.scale[side])
    }

    pub fn set_scale(&mut self, scale: [f32; 2]) {
        self.scale = scale;
    }

    /// To a rectangle in the renderer's coordinates, or to the whole window.
    pub fn set_area(&mut self, area: Option<[i32; 4]>) {
        let scaled = |area: [i32; 4]| {
            std::array::from_fn(|at| f64::from(area[at]) * f64::from(self.scale[at % 2]))
        };
        self.area =
            area.map_or([0, 0, self.window.width, self.window.height].map(f64::from), scaled);
    }

    pub fn set_logical_size(&mut self, size: Size) {
        self.logical = Some(size).filter(|size| size.pixels() > 0);
        self.scale = [1.0; 2];
        self.set_area(None);
        self.fit();
    }

    /// Centres the logical size in the window, as large as it fits.
    fn fit(&mut self) {
        let Some(logical) = self.logical else { return };
        let window = [self.window.width, self.window.height].map(|side| side as f32);
        let logical = [logical.width, logical.height].map(|side| side as f32);
        let excess = logical[0] / logical[1] - window[0] / window[1];
        let same_shape = excess.abs() < 1e-4 && !self.whole_scales;
        let filled = usize::from(excess <= 0.0 && !same_shape);
        let scale = window[filled] / logical[filled];
        let scale = if self.whole_scales { scale.floor().max(1.0) } else { scale };
        for side in 0..2 {
            let fills = same_shape || (side == filled && !self.whole_scales);
            let length = if fills { window[side] } else { (logical[side] * scale).floor() };
            self.area[side] = ((window[side] - length) / 2.0).trunc().into();
            self.area[side + 2] = length.into();
        }
        self.scale = [scale; 2];
    }
}

patches! {
    real;

    fn SDL_RenderSetIntegerScale(renderer: Renderer, whole: Flag) -> crate::sdl::Status {
        core().scene.lock().set_view(renderer.address(), View::WholeScales, whole.is_set().into());
        with_viewport(renderer, |viewport| {
            viewport.whole_scales = whole.is_set();
            viewport.fit();
        });
        real()
    }

    fn SDL_RenderGetScale(renderer: Renderer, across: Out<f32>, down: Out<f32>) {
        let Some(scale) = with_viewport(renderer, |it| it.scale) else { return real() };
        across.set(scale[0]);
        down.set(scale[1]);
    }

    fn SDL_RenderGetViewport(renderer: Renderer, out: Out<[i32; 4]>) {
        let Some(Viewport { area, scale, .. }) = with_viewport(renderer, |it| *it) else {
            return real();
        };
        out.set(std::array::from_fn(|at| (area[at] / f64::from(scale[at % 2])).floor() as i32));
    }

    fn SDL_RenderWindowToLogical(
        renderer: Renderer, x: i32, y: i32, logical_x: Out<f32>, logical_y: Out<f32>
    ) {
        let Some(it) = with_viewport(renderer, |it| *it) else { return real() };
        for (side, (at, out)) in [(x, logical_x), (y, logical_y)].into_iter().enumerate() {
            out.set(((f64::from(at) - it.area[side]) / f64::from(it.scale[side])) as f32);
        }
    }

    fn SDL_RenderLogicalToWindow(
        renderer: Renderer, x: f32, y: f32, window_x: Out<i32>, window_y: Out<i32>
    ) {
        let Some(it) = with_viewport(renderer, |it| *it) else { return real() };
        for (side, (at, out)) in [(x, window_x), (y, window_y)].into_iter().enumerate() {
            out.set((f64::from(at * it.scale[side]) + it.area[side]) as f32 as i32);
        }
    }
}
