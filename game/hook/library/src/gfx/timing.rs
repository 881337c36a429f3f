//! Waiting for the GPU at the end of each picture, so that a profile has its time.

use super::gl::api::{driver, glGetString};
use crate::os::core;
use crate::window::x11::graphics;
use retake_hook_core::profile::{self, Gpu};

const SOFTWARE_RENDERERS: [&str; 3] = ["llvmpipe", "softpipe", "SwiftShader"];

mod c {
    functions! {
        super::driver;
        safe fn glFinish();
    }
}

/// Call this before the current context's buffers are swapped.
pub fn finish_opengl() {
    const RENDERER: u32 = 0x1f01;
    if core().settings.profile {
        core().workers.in_driver(|| {
            let renderer = String::from_utf8_lossy(glGetString(RENDERER).bytes());
            let is_software = SOFTWARE_RENDERERS.iter().any(|name| renderer.contains(name));
            profile::wait_for(if is_software { Gpu::Software } else { Gpu::Card }, c::glFinish);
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
