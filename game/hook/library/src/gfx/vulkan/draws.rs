//! Leaving out the drawing that no check needs.

use super::{Outcome, loader};
use crate::os::{self, Opaque, items};
use retake_hook_core::Lock;
use std::collections::BTreeMap;

/// The command buffers that are being filled to be run once, and whether their draws are left out.
/// One that is run again and again must have them all.
static ONE_TIME: Lock<BTreeMap<usize, bool>> = Lock::new(BTreeMap::new());

/// `VkCommandBufferBeginInfo`, `VkRenderPassBeginInfo`, `VkRenderingInfo` and
/// `VkRenderingAttachmentInfo`, with the fields that are needed.
#[repr(C)]
struct Usage {
    before: [u64; 2],
    flags: u32,
}

#[repr(C)]
struct Pass {
    before: [u64; 3],
    framebuffer: u64,
}

#[repr(C)]
struct Rendering<'a> {
    before: [u32; 11],
    count: u32,
    colours: *const Attachment,
    depth: Option<&'a Attachment>,
}

#[repr(C)]
struct Attachment {
    before: [u64; 2],
    view: u64,
}

fn begin(commands: Opaque, target: u64) {
    let Some(core) = os::active() else { return };
    let target = core.targets.lock().begin(target);
    if let Some(leaves_out) = ONE_TIME.lock().get_mut(&commands.address()) {
        *leaves_out = core.may_leave_out(target);
    }
}

fn draw(commands: Opaque, real: impl FnOnce()) {
    if ONE_TIME.lock().get(&commands.address()) != Some(&true) {
        real();
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = loader;

    fn vkBeginCommandBuffer(commands: Opaque, usage: &Usage) -> Outcome {
        const ONE_TIME_SUBMIT: u32 = 1;
        if usage.flags & ONE_TIME_SUBMIT != 0 {
            ONE_TIME.lock().insert(commands.address(), false);
        }
        real()
    }

    fn vkEndCommandBuffer(commands: Opaque) -> Outcome {
        ONE_TIME.lock().remove(&commands.address());
        real()
    }

    fn vkCmdBeginRenderPass(commands: Opaque, pass: &Pass, contents: u32) {
        begin(commands, pass.framebuffer);
        real();
    }

    fn vkCmdBeginRenderPass2(commands: Opaque, pass: &Pass, subpass: Opaque) {
        begin(commands, pass.framebuffer);
        real();
    }

    fn vkCmdBeginRendering(commands: Opaque, pass: &Rendering) {
        // SAFETY: the caller has that many, each of which begins so.
        let first = unsafe { items(pass.colours, pass.count.min(1)) }.first();
        begin(commands, first.or(pass.depth).map_or(0, |attachment| attachment.view));
        real();
    }

    fn vkCmdDraw(commands: Opaque, count: u32, instances: u32, first: u32, first_instance: u32) {
        draw(commands, real);
    }

    fn vkCmdDrawIndexed(
        commands: Opaque, count: u32, instances: u32, first: u32, offset: i32, first_instance: u32
    ) {
        draw(commands, real);
    }

    fn vkCmdDrawIndirect | vkCmdDrawIndexedIndirect(
        commands: Opaque, buffer: u64, offset: u64, count: u32, stride: u32
    ) {
        draw(commands, real);
    }
}
