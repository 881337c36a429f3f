//! Vulkan. Its pictures are read from the private server's screen, so the hook needs only to know
//! when the game presents, and when it waits for the graphics card.

pub mod draws;

use crate::os::modules::Library;
use crate::os::{self, Address, Opaque, Text, core};
use crate::window::route::{Route, route};
use crate::window::sdl::native;
use crate::window::x11::{self, Source};
use retake_hook_core::{Lock, Vsync};
use std::ffi::CStr;

/// `VkResult`.
type Outcome = i32;

/// `VkSwapchainCreateInfoKHR`, up to the one field that is needed.
#[repr(C)]
struct SwapchainSettings {
    before: [u64; 11],
    present_mode: u32,
}

static VSYNC: Lock<Vsync> = Lock::new(Vsync::On);

/// The loader's own functions serve every device.
fn loader(name: &CStr) -> Option<Address> {
    Library::named(&["libvulkan.so"])?.symbol(name)
}

mod vk {
    functions! {
        super::loader;
        unsafe fn vkQueueWaitIdle(queue: crate::os::Opaque) -> super::Outcome;
    }
}

fn is_ours() -> bool {
    os::may_be_game() && matches!(route(), Route::Server | Route::SdlOnServer)
}

fn in_driver<T>(real: impl FnOnce() -> T) -> T {
    if is_ours() { core().workers.in_driver(real) } else { real() }
}

stand_ins! {
    #[unsafe(no_mangle)] real = loader;

    fn vkGetInstanceProcAddr | vkGetDeviceProcAddr(owner: Opaque, name: Text) -> Option<Address> {
        let ours = [STAND_INS, draws::STAND_INS].iter().find_map(|it| os::find_stand_in(it, name));
        let is_followed = os::active().is_some_and(|core| core.rules.private_display);
        real().map(|real| ours.filter(|_| is_followed).unwrap_or(real))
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
        if !is_ours() {
            return real();
        }
        x11::note_source(Source::Vulkan);
        // A swapchain gets its images back only by presenting them, so none is left out.
        let outcome = in_driver(|| {
            x11::land(|| {
                let outcome = real();
                // SAFETY: the caller has the queue to itself for this call.
                unsafe { vk::vkQueueWaitIdle(queue) };
                outcome
            })
        });
        let vsync = *VSYNC.lock();
        core().present(vsync, || (), || ());
        outcome
    }

    fn vkAcquireNextImageKHR(
        device: Opaque, swapchain: u64, limit: u64, semaphore: u64, fence: u64, index: Opaque
    ) -> Outcome {
        in_driver(real)
    }

    fn vkQueueSubmit(queue: Opaque, count: u32, work: Opaque, fence: u64) -> Outcome {
        in_driver(real)
    }

    fn vkWaitForFences(device: Opaque, count: u32, fences: Opaque, all: u32, limit: u64) -> Outcome {
        in_driver(real)
    }

    fn vkQueueWaitIdle | vkDeviceWaitIdle(what: Opaque) -> Outcome {
        in_driver(real)
    }
}
