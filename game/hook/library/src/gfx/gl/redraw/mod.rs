//! Drawing larger than the game knows. A framebuffer of the hook's stands in for the window's, the
//! game's own are enlarged if they are of the screen's size, and all that is counted in pixels is
//! scaled on its way to the driver and back. This lies below the hashing, so the checks still hold.

mod bitmaps;
mod framebuffers;
mod images;
mod lengths;
mod shaders;
mod transfers;
mod window;

use super::api::{self, driver};
use super::attachments::{COLOUR, DEPTH, Image, Side};
use crate::os::{self, Address, StandIn, Text};
use crate::window::WINDOW_SIZE;
use images::Storage;
use retake_events::Size;
use retake_hook_core::Lock;
use retake_wire::{Scale, Way};
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::sync::MutexGuard;
use window::Window;

/// What only this part stands in for.
pub const EXPORTED: [&[StandIn]; 5] = [
    bitmaps::STAND_INS,
    framebuffers::STAND_INS,
    images::STAND_INS,
    lengths::STAND_INS,
    shaders::STAND_INS,
];
/// What other stand-ins pass their calls on to.
const BELOW: [&[StandIn]; 4] = [
    framebuffers::below::STAND_INS,
    images::below::STAND_INS,
    lengths::below::STAND_INS,
    transfers::below::STAND_INS,
];

static STATE: Lock<State> = Lock::new(State {
    scale: Scale::ONE,
    context: 0,
    windows: BTreeMap::new(),
    images: BTreeMap::new(),
    enlarges_all_targets: false,
});

struct State {
    scale: Scale,
    /// The current one, which has an entry in `windows`.
    context: usize,
    windows: BTreeMap<usize, Window>,
    images: BTreeMap<Image, Storage>,
    enlarges_all_targets: bool,
}

fn scale() -> Option<Scale> {
    os::active()?.redraw.filter(|it| it.way == Way::OpenGl).map(|it| it.scale)
}

pub fn is_on() -> bool {
    scale().is_some()
}

/// Ours of this name, if the game is being redrawn.
pub fn stand_in(name: Text) -> Option<Address> {
    let mut lists = BELOW.iter().chain(&EXPORTED).filter(|_| is_on());
    lists.find_map(|list| os::find_stand_in(list, name))
}

/// Where a call goes once it has been hashed.
pub fn next(name: &CStr) -> Option<Address> {
    driver(name).map(|real| stand_in(name.into()).unwrap_or(real))
}

/// The state, if the game is being redrawn, with the current context ready for that.
fn enter() -> Option<MutexGuard<'static, State>> {
    let (scale, context) = (scale()?, api::current_context()?);
    let mut state = STATE.lock();
    (state.scale, state.context) = (scale, context);
    let is_new = !state.windows.contains_key(&context);
    if is_new {
        state.windows.insert(context, Window::new());
    }
    let size = WINDOW_SIZE.lock().unwrap_or(state.window().size);
    if is_new || size != state.window().size {
        state.fit_window(size);
    }
    Some(state)
}

/// That of what is being drawn on.
pub fn drawing_scale() -> Scale {
    enter().map_or(Scale::ONE, |mut state| state.window().in_force)
}

/// SDL's renderer is to draw. A game counts its targets in the renderer's pixels, so all may grow.
pub fn enlarge_all_targets() {
    STATE.lock().enlarges_all_targets = true;
}

/// A context has been made current, which may be a new one at an old one's address.
pub fn check_context() {
    let Some(context) = scale().and_then(|_| api::current_context()) else { return };
    let windows = &mut STATE.lock().windows;
    if windows.get(&context).is_some_and(|it| api::glIsFramebuffer(it.framebuffer) == 0) {
        windows.remove(&context);
    }
}

/// The framebuffer that is the window's to the game.
pub fn window_framebuffer() -> u32 {
    enter().map_or(0, |mut state| state.window().framebuffer)
}

/// Gets ready for a drawing call.
pub fn prepare_to_draw() {
    if is_on() {
        shaders::set_scale(drawing_scale());
    }
}

/// Has `read` read the large picture, of which it is given the size. Says whether there is one.
pub fn read_window(read: impl FnOnce(Size)) -> bool {
    let Some(mut state) = enter() else { return false };
    let (before, scale) = (Side::Read.bound(), state.scale);
    let Window { framebuffer, size, .. } = *state.window();
    Side::Read.bind(framebuffer);
    state.reading_at(scale, api::COLOUR_BIT, || read(scale.size(size)));
    Side::Read.bind(before);
    true
}

impl State {
    fn window(&mut self) -> &mut Window {
        self.windows.get_mut(&self.context).expect("`enter` has made it")
    }

    /// The image that gives a bound framebuffer its size, if that has been enlarged.
    fn large_image(&self, side: Side) -> Option<Storage> {
        let point = if side == Side::Read { Side::read_point() } else { None };
        let points = [point.unwrap_or(COLOUR), DEPTH].into_iter().filter(|_| side.bound() != 0);
        let image = points.into_iter().find_map(|point| side.image_at(point))?;
        self.images.get(&image).copied().filter(|storage| storage.is_large)
    }

    fn scale_of(&self, side: Side) -> Scale {
        self.large_image(side).map_or(Scale::ONE, |_| self.scale)
    }

    /// The game may be drawing on something of another scale now.
    fn follow_target(&mut self) {
        let scale = self.scale_of(Side::Draw);
        self.window().put_in_force(scale);
    }
}

/// How SDL finds the functions that its renderer calls.
pub mod for_sdl {
    use super::{Address, Text, driver, stand_in};

    stand_ins! {
        #[inline(never)] real = driver;

        fn glXGetProcAddress | glXGetProcAddressARB | eglGetProcAddress(name: Text) -> Option<Address> {
            real().map(|real| stand_in(name).unwrap_or(real))
        }
    }
}
