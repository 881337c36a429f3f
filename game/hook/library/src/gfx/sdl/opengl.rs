//! OpenGL's contexts and presents, through SDL.

use super::renderer;
use crate::gfx::gl;
use crate::os::modules::Library;
use crate::os::{Address, Out, Text, core};
use crate::sdl::{GlContext, Status, Window, api, is_sdl3};
use crate::window::sdl::windows::{self, refit_canvas};
use retake_hook_core::thread::as_system;
use retake_hook_core::{Lock, Vsync};
use std::ffi::c_int;

static VSYNC: Lock<Vsync> = Lock::new(Vsync::Unset);

pub fn forget() {
    *VSYNC.lock() = Vsync::Unset;
}

/// A game may ask SDL for GLX, to probe a connection of its own. With no display SDL would ask EGL,
/// which gives a function that does nothing for any name.
fn glx(name: Text) -> Option<Address> {
    let name =
        name.get().filter(|it| it.to_bytes().starts_with(b"glX") && core().rules.one_display)?;
    Library::load(c"libGL.so.1")?.symbol(name)
}

/// For a binding such as PyOpenGL, which knows a context by what GLX calls it.
pub mod looked_up {
    use crate::gfx::gl::api::driver;
    use crate::sdl::{GlContext, api};
    use crate::window::route::{Route, route};

    stand_ins! {
        #[inline(never)] real = driver;

        fn glXGetCurrentContext() -> GlContext {
            if route() == Route::Sdl { api::SDL_GL_GetCurrentContext() } else { real() }
        }
    }
}

patches! {
    real;

    fn SDL_GL_LoadLibrary(path: Text) -> Status {
        as_system(real)
    }

    fn SDL_GL_CreateContext(window: Window) -> GlContext {
        as_system(|| {
            let context = real();
            // The hook keeps the pace; a wait for the real display would only make it late.
            api::SDL_GL_SetSwapInterval(0);
            refit_canvas(window);
            gl::begin_context();
            context
        })
    }

    fn SDL_GL_MakeCurrent(window: Window, context: GlContext) -> Status {
        as_system(|| {
            let status = real();
            refit_canvas(window);
            status
        })
    }

    fn SDL_GL_GetProcAddress(name: Text) -> Option<Address> {
        // Some loaders look every function up, so this is no reason to slow live play down.
        if name.bytes() == b"glReadPixels" && !core().settings.live && !renderer::is_under_sdl12() {
            core().expect_read_back();
        }
        gl::stand_in_for(name, as_system(|| glx(name).or_else(real)))
    }

    fn SDL_GL_SetSwapInterval(interval: c_int) -> Status {
        *VSYNC.lock() = (interval != 0).into();
        Status::ok()
    }

    // SDL2 has no argument, and returns the interval.
    fn SDL_GL_GetSwapInterval(interval: Out<c_int>) -> c_int {
        let synced = c_int::from(*VSYNC.lock() != Vsync::Off);
        if !is_sdl3() {
            return synced;
        }
        interval.set(synced);
        Status::ok().0
    }

    fn SDL_GL_SwapWindow(window: Window) -> Status {
        crate::gfx::timing::finish_opengl();
        let vsync = *VSYNC.lock();
        gl::end_picture();
        windows::present(window, vsync, || (), || gl::read(api::window_size(window)), || _ = real());
        Status::ok()
    }
}
