//! Leaving out the drawing that no check and no wanted picture needs.

use super::{Outcome, loader, skipped};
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
    before: [u64; 2],
    pass: u64,
    framebuffer: u64,
    area: [u32; 4],
}

#[repr(C)]
struct Rendering<'a> {
    before: [u32; 5],
    area: [u32; 4],
    between: [u32; 2],
    count: u32,
    colours: *const Attachment,
    depth: Option<&'a Attachment>,
}

#[repr(C)]
struct Attachment {
    before: [u64; 2],
    view: u64,
    between: u64,
    resolved_view: u64,
    resolved_layout: u32,
    load: u32,
    after: [u32; 5],
}

fn begin(commands: Opaque, target: u64, views: &[(u64, bool)], area: [u32; 4]) {
    let Some(core) = os::active() else { return };
    let target = core.targets.lock().begin(target);
    let leaves_out = ONE_TIME.lock().get_mut(&commands.address()).is_some_and(|leaves_out| {
        *leaves_out = core.may_leave_out(target);
        *leaves_out
    });
    skipped::begin_pass(commands, views, area, leaves_out);
}

fn begin_pass(commands: Opaque, &Pass { pass, framebuffer, area, .. }: &Pass) {
    begin(commands, framebuffer, &skipped::attachments(pass, framebuffer), area);
}

fn draw(commands: Opaque, real: impl FnOnce()) {
    if ONE_TIME.lock().get(&commands.address()) != Some(&true) {
        skipped::run(commands, 0);
        real();
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = loader;

    fn vkBeginCommandBuffer(commands: Opaque, usage: &Usage) -> Outcome {
        const ONE_TIME_SUBMIT: u32 = 1;
        skipped::begin_buffer(commands);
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
        begin_pass(commands, pass);
        real();
    }

    fn vkCmdBeginRenderPass2 | vkCmdBeginRenderPass2KHR(commands: Opaque, pass: &Pass, subpass: Opaque) {
        begin_pass(commands, pass);
        real();
    }

    fn vkCmdBeginRendering | vkCmdBeginRenderingKHR(commands: Opaque, pass: &Rendering) {
        // SAFETY: the caller has that many.
        let all = unsafe { items(pass.colours, pass.count) }.iter().chain(pass.depth);
        let views = Vec::from_iter(all.flat_map(|it| [(it.view, skipped::wipes(it.load)), (it.resolved_view, true)]));
        begin(commands, views.first().map_or(0, |view| view.0), &views, pass.area);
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
