//! Vulkan. Its pictures are read from the private server's screen, so the hook needs only to know
//! when the game presents, and when it waits for the graphics card.

mod draws;
mod skipped;

use crate::os::modules::Library;
use crate::os::{self, Address, Opaque, Text, core};
use crate::window::route::draws_on_server;
use crate::window::sdl::native;
use crate::window::x11::{self, Source};
use retake_hook_core::{Lock, Vsync};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

/// `VkResult`.
type Outcome = i32;

/// `VkSwapchainCreateInfoKHR`, up to the one field that is needed.
#[repr(C)]
struct SwapchainSettings {
    before: [u64; 11],
    present_mode: u32,
}

static VSYNC: Lock<Vsync> = Lock::new(Vsync::On);

/// Where the functions are that the game has looked up, and been given ours for.
static LOOKED_UP: Lock<BTreeMap<Vec<u8>, usize>> = Lock::new(BTreeMap::new());

/// The loader's own functions serve every device, but it has none of most extensions.
fn loader(name: &CStr) -> Option<Address> {
    let looked_up = || NonNull::new(*LOOKED_UP.lock().get(name.to_bytes())? as *mut c_void);
    Library::named(&["libvulkan.so"]).and_then(|it| it.symbol(name)).or_else(looked_up)
}

/// Ours of this name, if there is one.
pub fn stand_in(name: Text) -> Option<Address> {
    let following = if skipped::is_followed() { skipped::STAND_INS } else { &[] };
    [STAND_INS, draws::STAND_INS, following].iter().find_map(|it| os::find_stand_in(it, name))
}

mod vk {
    functions! {
        super::loader;
        unsafe fn vkQueueWaitIdle(queue: crate::os::Opaque) -> super::Outcome;
    }
}

fn in_driver<T>(real: impl FnOnce() -> T) -> T {
    if draws_on_server() { core().workers.in_driver(real) } else { real() }
}

stand_ins! {
    #[unsafe(no_mangle)] real = loader;

    fn vkGetInstanceProcAddr | vkGetDeviceProcAddr(owner: Opaque, name: Text) -> Option<Address> {
        let is_followed = os::active().is_some_and(|core| core.rules.private_display);
        let (real, ours) = (real()?, stand_in(name).filter(|_| is_followed));
        LOOKED_UP.lock().extend(ours.map(|_| (name.bytes().into(), real.as_ptr() as usize)));
        ours.or(Some(real))
    }

    fn vkCreateSwapchainKHR(
        device: Opaque, settings: &SwapchainSettings, allocator: Opaque, out: Opaque
    ) -> Outcome {
        /// FIFO, and its relaxed form.
        const SYNCED: [u32; 2] = [2, 3];
        *VSYNC.lock() = SYNCED.contains(&settings.present_mode).into();
        in_driver(real)
    }

    fn vkQueuePresentKHR(queue: Opaque, what: Opaque) -> Outcome {
        if os::may_be_game() {
            native::note_own_present();
        }
        if !draws_on_server() {
            return real();
        }
        x11::note_source(Source::Vulkan);
        core().expect_thumbnails();
        // SAFETY: the caller has the queue to itself for this call.
        super::timing::finish_vulkan(|| _ = unsafe { vk::vkQueueWaitIdle(queue) });
        let _pause = retake_hook_core::profile::pause();
        // A swapchain gets its images back only by presenting them, so none is left out.
        let outcome = in_driver(|| {
            x11::present_and_wait(|| {
                let outcome = real();
                // SAFETY: the caller has the queue to itself for this call.
                unsafe { vk::vkQueueWaitIdle(queue) };
                outcome
            })
        });
        let vsync = *VSYNC.lock();
        // SAFETY: it is the call's own argument.
        unsafe { skipped::note_present(what) };
        core().present(vsync, || (), || ());
        outcome
    }

    fn vkAcquireNextImageKHR(
        device: Opaque, swapchain: u64, limit: u64, semaphore: u64, fence: u64, index: Opaque
    ) -> Outcome {
        in_driver(real)
    }

    fn vkQueueSubmit(queue: Opaque, count: u32, work: Opaque, fence: u64) -> Outcome {
        // SAFETY: these are the call's own arguments.
        unsafe { skipped::note_submits(count, work) };
        in_driver(real)
    }

    fn vkWaitForFences(device: Opaque, count: u32, fences: Opaque, all: u32, limit: u64) -> Outcome {
        in_driver(real)
    }

    fn vkQueueWaitIdle | vkDeviceWaitIdle(what: Opaque) -> Outcome {
        in_driver(real)
    }
}
