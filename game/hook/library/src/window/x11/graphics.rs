//! Leading a game on the private server to the graphics card, or to software. The host chooses, when
//! a driver first looks for one of its variables.

use crate::os::{self, core};
use crate::window::route::{self, Route};
use retake_hook_core::thread::as_system;
use retake_wire::NoticeKind;
use std::ffi::CStr;
use std::io::Read;
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;

/// The server cannot share the card's memory. Mesa's Vulkan can present by a copy, and Zink carries
/// OpenGL over that.
pub const FOR_GPU: &[(&CStr, &CStr)] = &[
    (c"MESA_VK_WSI_DEBUG", c"sw"),
    (c"__GLX_VENDOR_LIBRARY_NAME", c"mesa"),
    (c"MESA_LOADER_DRIVER_OVERRIDE", c"zink"),
    (c"GALLIUM_DRIVER", c"zink"),
    (c"LIBGL_KOPPER_DRI2", c"1"),
];
const FOR_SOFTWARE: &[(&CStr, &CStr)] = &[
    (c"VK_LOADER_DRIVERS_SELECT", c"*lvp*"),
    (c"__GLX_VENDOR_LIBRARY_NAME", c"mesa"),
    (c"LIBGL_ALWAYS_SOFTWARE", c"1"),
];

static USES_GPU: OnceLock<bool> = OnceLock::new();

/// Whether the game has been led to the graphics card.
pub fn uses_gpu() -> bool {
    USES_GPU.get() == Some(&true)
}

/// What a variable must be, if it is one of those.
pub fn variable(name: &CStr) -> Option<&'static CStr> {
    let find = |list: &[(&CStr, &'static CStr)]| Some(list.iter().find(|it| it.0 == name)?.1);
    let (on_gpu, in_software) = (find(FOR_GPU), find(FOR_SOFTWARE));
    on_gpu.or(in_software).and(os::active())?;
    let applies = match route::route() {
        // A game may start Vulkan before it opens its window.
        Route::Unknown => name == FOR_GPU[0].0 || name == FOR_SOFTWARE[0].0,
        route => route != Route::Sdl,
    };
    if !applies || !route::is_private() {
        return None;
    }
    if *USES_GPU.get_or_init(|| as_system(ask)) { on_gpu } else { in_software }
}

fn ask() -> bool {
    let mut answer = Vec::new();
    let host = UnixStream::connect(os::folder().graphics_socket());
    let Ok(mut host) = host else { return false };
    host.read_to_end(&mut answer).ok();
    let Some((&uses_gpu, note)) = answer.split_first() else {
        os::die("cannot start the game's graphics; try --graphics software")
    };
    core().outbox.notice(NoticeKind::Other, &String::from_utf8_lossy(note));
    uses_gpu == 1
}
