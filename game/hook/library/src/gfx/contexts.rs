//! GLX and EGL, for a game that gets its OpenGL from them and not through SDL.

use super::gl::{self, api::driver};
use crate::os::{self, Address, Opaque, Text, core};
use crate::window::route::draws_on_server;
use crate::window::sdl::native;
use crate::window::x11::{self, Source};
use retake_hook_core::thread::as_system;
use retake_hook_core::{Lock, Vsync};
use std::ffi::{c_int, c_uint, c_ulong};

const EGL_TRUE: c_uint = 1;

static VSYNC: Lock<Vsync> = Lock::new(Vsync::Unset);

/// `None` if the picture was not wanted, and so not shown.
fn present<T>(real: impl FnOnce() -> T) -> Option<T> {
    if os::may_be_game() {
        native::note_own_present();
    }
    if !draws_on_server() {
        return Some(real());
    }
    x11::note_source(Source::HashedCalls);
    super::timing::finish_opengl();
    let (vsync, mut result) = (*VSYNC.lock(), None);
    gl::end_picture();
    // Any other picture is read from the screen.
    let read = || _ = gl::redraw::read_window(gl::keep);
    core().present(vsync, read, || result = Some(x11::present_and_wait(real)));
    result
}

/// The hook keeps the pace, and the private server has no display to wait for.
fn set_interval<T>(interval: c_int, success: T, real: impl FnOnce() -> T) -> T {
    if !draws_on_server() {
        return real();
    }
    *VSYNC.lock() = (interval != 0).into();
    success
}

/// A driver starts its threads, reads the clock and talks to the server as it pleases.
fn make_current<T>(real: impl FnOnce() -> T) -> T {
    let result = if draws_on_server() { core().workers.in_driver(real) } else { real() };
    gl::redraw::check_context();
    result
}

/// What to give a game that looks a function of OpenGL up, where the driver would give `real`.
fn look_up(name: Text, real: impl FnOnce() -> Option<Address>) -> Option<Address> {
    if !os::may_be_game() {
        return real();
    }
    let real = as_system(real);
    let ours = os::find_stand_in(STAND_INS, name).filter(|_| core().rules.private_display);
    real.and(ours).or_else(|| gl::stand_in_for(name, real))
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glXGetProcAddress | glXGetProcAddressARB | eglGetProcAddress(name: Text) -> Option<Address> {
        look_up(name, real)
    }

    fn glXSwapBuffers(display: Opaque, drawable: c_ulong) {
        present(real);
    }

    fn eglSwapBuffers(display: Opaque, surface: Opaque) -> c_uint {
        present(real).unwrap_or(EGL_TRUE)
    }

    fn eglSwapBuffersWithDamageKHR | eglSwapBuffersWithDamageEXT(
        display: Opaque, surface: Opaque, rectangles: Opaque, count: c_int
    ) -> c_uint {
        present(real).unwrap_or(EGL_TRUE)
    }

    fn glXSwapIntervalEXT(display: Opaque, drawable: c_ulong, interval: c_int) {
        set_interval(interval, (), real);
    }

    fn glXSwapIntervalMESA | glXSwapIntervalSGI(interval: c_int) -> c_int {
        set_interval(interval, 0, real)
    }

    fn eglSwapInterval(display: Opaque, interval: c_int) -> c_uint {
        set_interval(interval, EGL_TRUE, real)
    }

    fn glXMakeCurrent(display: Opaque, drawable: c_ulong, context: Opaque) -> c_int {
        make_current(real)
    }

    fn glXMakeContextCurrent(display: Opaque, draw: c_ulong, read: c_ulong, context: Opaque) -> c_int {
        make_current(real)
    }

    fn eglMakeCurrent(display: Opaque, draw: Opaque, read: Opaque, context: Opaque) -> c_uint {
        make_current(real)
    }
}
