//! A window's renderer: which driver it gets, and presenting with it.

use super::{draws, surfaces};
use crate::gfx::gl;
use crate::os::modules::{self, Owner};
use crate::os::{Out, core};
use crate::sdl::{OVERRIDE, Pixels, Renderer, Status, Texture, Window, api};
use crate::window::sdl::windows;
use retake_hook_core::thread::as_system;
use retake_hook_core::{Canvas, Lock, Target, Vsync};
use retake_wire::Way;
use std::ffi::{CStr, c_int};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What a game can do with a renderer on OpenGL, but not with the one in software.
const BEYOND_SOFTWARE: [&CStr; 2] = [c"SDL_ComposeCustomBlendMode", c"SDL_GL_BindTexture"];

static RENDERERS: Lock<Vec<OnWindow>> = Lock::new(Vec::new());

/// A window's renderer, as against one that draws on a surface of the game's.
#[derive(Clone, Copy)]
struct OnWindow {
    renderer: Renderer,
    window: Window,
    software: bool,
    /// Whether the game has code to read pixels back, as some do to make sprites or masks.
    may_be_read: bool,
    /// Whether drawing that live play has no time for still goes into SDL's queue, in case of such a
    /// read. If none comes, OpenGL discards it.
    keeps_queue: bool,
    vsync: Vsync,
}

pub fn forget() {
    forget_if(|_| true);
}

pub fn forget_window(window: Window) {
    forget_if(|it| it.window == window);
}

fn forget_if(test: impl FnMut(&mut OnWindow) -> bool) {
    for OnWindow { window, .. } in RENDERERS.lock().extract_if(.., test) {
        windows::set_renderer(window, Renderer::NULL);
    }
}

fn on_window(renderer: Renderer) -> Option<OnWindow> {
    RENDERERS.lock().iter().copied().find(|it| it.renderer == renderer)
}

pub fn vsync_of(renderer: Renderer) -> Option<bool> {
    on_window(renderer).map(|it| it.vsync == Vsync::On)
}

/// Whether to carry out a call of this renderer's, which draws with a texture or with null. `covers`
/// is told that, and says whether the call replaces all of its target.
pub fn is_wanted(renderer: Renderer, source: Texture, covers: impl FnOnce(bool) -> bool) -> bool {
    let Some(OnWindow { may_be_read, keeps_queue, .. }) = on_window(renderer) else { return true };
    let (core, target) = (core(), api::SDL_GetRenderTarget(renderer));
    let is_wanted = match (target.is_null(), &core.skipping) {
        (true, _) => core.wants_drawing(Target::Window) || keeps_queue,
        // The stand-ins of behaviour 1 do not say where a texture is used.
        (false, Some(_)) if core.rules.wide_sdl_hash => {
            let target = core.targets.lock().begin(target.address() as u64);
            core.wants_drawing(target)
        }
        (false, _) => may_be_read || core.wants_drawing(Target::Texture),
    };
    core.own_pixels.note_call();
    if !is_wanted {
        core.note_undrawn();
    }
    let Some(mut skipping) = core.skipping.as_ref().map(Lock::lock) else { return is_wanted };
    let [source, target] = [source, target].map(|it| Canvas::whole(it.address() as u64));
    if !is_wanted {
        skipping.skip(target, covers(false));
    } else if skipping.is_stale(target) && covers(true) {
        skipping.wipe(target);
    }
    if source != Canvas::WINDOW {
        skipping.copy(source, target);
    }
    is_wanted
}

/// A texture is gone.
pub fn forget_texture(texture: Texture) {
    let canvas = Canvas::whole(texture.address() as u64);
    core().skipping.iter().filter(|_| !texture.is_null()).for_each(|it| it.lock().forget(canvas));
}

/// Has the game read pixels back.
pub fn read_back<T>(renderer: Renderer, real: impl FnOnce() -> T) -> T {
    if on_window(renderer).is_some() {
        core().note_read_back();
    }
    as_system(real)
}

/// sdl12-compat looks up all that it may need, whatever the game does.
pub fn is_under_sdl12() -> bool {
    modules::any(|module| module.is_named(&["libSDL-1.2"]))
}

fn game_mentions(function: &CStr) -> bool {
    modules::any(|module| module.owner() == Owner::Game && module.mentions(function))
}

/// Makes a window's renderer with `make`, which takes a driver's name. Only drivers whose pictures
/// can be read are tried, and with no display the cheapest goes first.
pub fn create(window: Window, synced: bool, make: impl Fn(&CStr) -> Renderer) -> Renderer {
    static HINTED: AtomicBool = AtomicBool::new(false);
    let hint = c"SDL_RENDER_VSYNC".into();
    HINTED.fetch_or(api::SDL_GetHintBoolean(hint, false.into()).is_set(), Relaxed);
    api::SDL_SetHintWithPriority(hint, c"0".into(), OVERRIDE);

    let beyond = BEYOND_SOFTWARE.into_iter().any(game_mentions);
    let mut drivers = [c"opengl", c"opengles2", c"software"];
    if !core().settings.live && windows::flags(window) & windows::OPENGL == 0 && !beyond {
        drivers.rotate_right(1);
    }
    let chosen = std::env::var("SDL_RENDER_DRIVER").unwrap_or_default();
    drivers.sort_by_key(|driver| driver.to_bytes() != chosen.as_bytes());
    if gl::redraw::is_on() {
        drivers.sort_by_key(|&driver| driver == c"software");
        // SDL would work out a line's pixels by itself.
        api::SDL_SetHintWithPriority(c"SDL_RENDER_LINE_METHOD".into(), c"3".into(), OVERRIDE);
        gl::redraw::enlarge_all_targets();
    }

    let made =
        as_system(|| drivers.into_iter().map(|name| (make(name), name)).find(|it| !it.0.is_null()));
    let Some((renderer, driver)) = made else { return Renderer::NULL };
    let (software, vsync) = (driver == c"software", (synced || HINTED.load(Relaxed)).into());
    // A game that finds SDL's functions as it runs may find any.
    let is_opaque = || !game_mentions(c"SDL_RenderPresent") && !is_under_sdl12();
    let may_be_read =
        game_mentions(c"SDL_RenderReadPixels") || core().rules.draws_for_reads && is_opaque();
    let keeps_queue = may_be_read && core().settings.live && driver == c"opengl";
    if may_be_read && !keeps_queue {
        core().expect_read_back();
    }
    forget_if(|_| !core().rules.as_seen);
    RENDERERS.lock().push(OnWindow { renderer, window, software, may_be_read, keeps_queue, vsync });
    draws::begin(renderer);
    windows::set_renderer(window, renderer);
    if !software {
        gl::redraw::check_context();
        as_system(|| windows::refit_canvas(window));
    }
    renderer
}

fn flush(renderer: Renderer) {
    if api::SDL_RenderFlush::exists() {
        api::SDL_RenderFlush(renderer);
    }
}

fn drop_queue(OnWindow { renderer, window, keeps_queue, .. }: OnWindow) {
    if keeps_queue && api::SDL_GL_GetCurrentWindow() == window {
        gl::discarding(|| flush(renderer));
    } else {
        flush(renderer);
    }
}

/// SDL's own way to read a renderer crops to the viewport, so this reads what it drew on.
fn read(OnWindow { renderer, window, software, .. }: OnWindow) {
    flush(renderer);
    if !software {
        gl::read(api::window_size(window));
    } else if let Some(pixels) = Pixels::of(api::SDL_GetWindowSurface(window)) {
        // SAFETY: SDL has just given the surface.
        unsafe { surfaces::keep(pixels, surfaces::EVERYTHING) };
        core().pictures.note_ways(&[Way::OpenGl]);
    }
}

patches! {
    real;

    fn SDL_DestroyRenderer(renderer: Renderer) {
        forget_if(|it| it.renderer == renderer);
        as_system(real);
    }

    fn SDL_RenderPresent(renderer: Renderer) -> Status {
        let drawn = core().scene.lock().present(renderer.address());
        let check = || _ = core().rules.wide_sdl_hash.then(|| core().drawn.word(drawn));
        let Some(current) = on_window(renderer) else {
            check();
            return real();
        };
        if !core().wants_drawing(Target::Window) {
            as_system(|| drop_queue(current));
        }
        if core().settings.profile {
            as_system(|| flush(renderer));
            (!current.software).then(crate::gfx::timing::finish_opengl);
        }
        windows::present(current.window, current.vsync, check, || read(current), || _ = real());
        Status::ok()
    }

    fn SDL_RenderSetVSync | SDL_SetRenderVSync(renderer: Renderer, interval: c_int) -> Status {
        if let Some(current) = RENDERERS.lock().iter_mut().find(|it| it.renderer == renderer) {
            current.vsync = (interval != 0).into();
        }
        Status::ok()
    }

    fn SDL_GetRenderVSync(renderer: Renderer, interval: Out<c_int>) -> Status {
        interval.set((vsync_of(renderer) == Some(true)).into());
        Status::ok()
    }
}
