//! Waiting for the GPU at the end of each picture, so that a profile has its time.

use super::gl::api::driver;
use crate::os::core;
use crate::window::x11::graphics;
use retake_hook_core::profile::{self, Gpu};

mod c {
    functions! {
        super::driver;
        safe fn glFinish();
    }
}

/// Call this before the current context's buffers are swapped.
pub fn finish_opengl() {
    if core().settings.profile {
        core().workers.in_driver(|| {
            let gpu = if super::gl::is_software() { Gpu::Software } else { Gpu::Card };
            profile::wait_for(gpu, c::glFinish);
        });
    }
}

/// The same for Vulkan, where `finish` waits for the queue.
pub fn finish_vulkan(finish: impl FnOnce()) {
    if core().settings.profile {
        let gpu = if graphics::uses_gpu() { Gpu::Card } else { Gpu::Software };
        core().workers.in_driver(|| profile::wait_for(gpu, finish));
    }
}
