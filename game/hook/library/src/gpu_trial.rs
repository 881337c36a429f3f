//! A process that finds out whether the graphics card can draw on a private X server. It draws with
//! OpenGL, which there runs on Vulkan, so one picture proves both.

use crate::os::modules::Library;
use crate::os::{Address, Opaque, Text};
use crate::window::route::DISPLAY;
use crate::window::x11::{graphics, socket};
use retake_wire::Folder;
use std::ffi::{CStr, c_int, c_ulong};
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, ImageFormat, WindowClass};
use x11rb::rust_connection::{DefaultStream, RustConnection};

/// `XVisualInfo`, up to the fields that are needed.
#[repr(C)]
struct Visual {
    visual: Opaque,
    id: c_ulong,
    screen: c_int,
    depth: c_int,
}

fn find(name: &CStr) -> Option<Address> {
    Library::load(if name.to_bytes()[0] == b'X' { c"libX11.so.6" } else { c"libGL.so.1" })?
        .symbol(name)
}

mod c {
    use super::{Opaque, Text, Visual, c_int, c_ulong};

    functions! {
        super::find;
        safe fn XOpenDisplay(name: Text) -> Opaque;
        unsafe fn glXChooseVisual(display: Opaque, screen: c_int, wishes: *const c_int) -> *const Visual;
        unsafe fn glXCreateContext(display: Opaque, visual: &Visual, shared: Opaque, direct: c_int) -> Opaque;
        unsafe fn glXMakeCurrent(display: Opaque, window: c_ulong, context: Opaque) -> c_int;
        unsafe fn glXSwapBuffers(display: Opaque, window: c_ulong);
        safe fn glClearColor(red: f32, green: f32, blue: f32, alpha: f32);
        safe fn glClear(buffers: u32);
        safe fn glFinish();
        safe fn glGetString(name: u32) -> Text<'static>;
    }
}

/// Prints the card's name if the picture shows.
pub fn run(folder: &Folder) -> ! {
    for (name, value) in graphics::FOR_GPU {
        // SAFETY: both are C strings, and the process has no other thread yet.
        unsafe { libc::setenv(name.as_ptr(), value.as_ptr(), 1) };
    }
    socket::ONLY_SERVER.get_or_init(|| folder.x_socket());
    if let Some(card) = draw(folder).filter(|card| card.starts_with(b"zink")) {
        std::io::stdout().write_all(card).and_then(|()| std::io::stdout().flush()).ok();
    }
    // SAFETY: this takes no pointer.
    unsafe { libc::_exit(0) }
}

fn draw(folder: &Folder) -> Option<&'static [u8]> {
    const RGBA_AND_DOUBLE_BUFFERED: [c_int; 3] = [4, 5, 0];
    const COLOUR_BUFFER: u32 = 0x4000;
    const RENDERER: u32 = 0x1f01;
    const SIDE: u16 = 64;
    let stream = DefaultStream::from_unix_stream(UnixStream::connect(folder.x_socket()).ok()?);
    let x = RustConnection::connect_to_stream(stream.ok()?.0, 0).ok()?;
    let display = Some(c::XOpenDisplay(DISPLAY.into())).filter(|it| !it.is_null())?;
    // SAFETY: the display is open, and the list ends in zero.
    let visual =
        unsafe { c::glXChooseVisual(display, 0, RGBA_AND_DOUBLE_BUFFERED.as_ptr()).as_ref() }?;

    let (root, colours, window) =
        (x.setup().roots[0].root, x.generate_id().ok()?, x.generate_id().ok()?);
    let (depth, id, looks) = (visual.depth as u8, visual.id as u32, CreateWindowAux::new());
    x.create_colormap(Default::default(), colours, root, id).ok()?;
    let looks = looks.colormap(colours).border_pixel(0);
    x.create_window(
        depth,
        window,
        root,
        0,
        0,
        SIDE,
        SIDE,
        0,
        WindowClass::INPUT_OUTPUT,
        id,
        &looks,
    )
    .ok()?;
    x.map_window(window).ok()?.check().ok()?;
    // SAFETY: the visual and the window are that display's.
    unsafe {
        let context = c::glXCreateContext(display, visual, Opaque::NULL, 1);
        (c::glXMakeCurrent(display, window.into(), context) != 0).then_some(())?;
        c::glClearColor(1.0, 0.0, 1.0, 1.0);
        c::glClear(COLOUR_BUFFER);
        c::glXSwapBuffers(display, window.into());
    }
    c::glFinish();
    let shows = |_| {
        std::thread::sleep(Duration::from_millis(10));
        let pixel = x.get_image(ImageFormat::Z_PIXMAP, root, 9, 9, 1, 1, !0).map(|it| it.reply());
        matches!(pixel, Ok(Ok(pixel)) if pixel.data.starts_with(&[255, 0, 255]))
    };
    (0..300).any(shows).then(|| c::glGetString(RENDERER).bytes())
}
