//! Following what is left wrong by drawing that was skipped. A command buffer gets a list of what it
//! does to images, which takes effect when it is submitted.

use super::{Outcome, loader};
use crate::os::{self, Opaque, Out, items};
use retake_hook_core::{Canvas, Lock};
use std::collections::BTreeMap;
use std::sync::MutexGuard;
use xxhash_rust::xxh64::xxh64;

static OBJECTS: Lock<Objects> = Lock::new(Objects {
    views: BTreeMap::new(),
    lists: BTreeMap::new(),
    wipes: BTreeMap::new(),
    sets: BTreeMap::new(),
    buffers: BTreeMap::new(),
});

/// By their handles.
struct Objects {
    views: BTreeMap<u64, Canvas>,
    /// The views of a framebuffer, or the images of a swapchain.
    lists: BTreeMap<u64, Vec<u64>>,
    /// For each attachment of a render pass, whether it starts afresh.
    wipes: BTreeMap<u64, Vec<bool>>,
    /// The views of a descriptor set, by binding and element, and whether each may be written.
    sets: BTreeMap<u64, BTreeMap<[u32; 2], (u64, bool)>>,
    buffers: BTreeMap<usize, Commands>,
}

#[derive(Default)]
struct Commands {
    steps: Vec<Step>,
    targets: Vec<Canvas>,
    /// The descriptor sets, by kind of pipeline and number, and whether they are in `steps` yet.
    bound: BTreeMap<[u32; 2], u64>,
    are_noted: bool,
}

enum Step {
    Wipe(Canvas),
    Skip(Canvas),
    Copy(Canvas, Canvas),
    /// It goes where it cannot be followed.
    Use(Canvas),
}

/// The beginnings of Vulkan's structs, as words, with the fields that are needed.
#[repr(C)]
struct Fields<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Fields<WORDS> {
    fn handle(&self, at: usize) -> u64 {
        u64::from(self.0[at]) | u64::from(self.0[at + 1]) << 32
    }

    /// # Safety
    /// Those words are a count, and a pointer to so many.
    unsafe fn list<T>(&self, count: usize, start: usize) -> &[T] {
        // SAFETY: the caller's promise.
        unsafe { items(self.handle(start) as *const T, self.0[count]) }
    }
}

pub fn is_followed() -> bool {
    os::active().is_some_and(|core| core.skipping.is_some())
}

fn objects() -> Option<MutexGuard<'static, Objects>> {
    is_followed().then(|| OBJECTS.lock())
}

fn give_up() {
    os::active().iter().flat_map(|core| &core.skipping).for_each(|it| it.lock().give_up());
}

/// Whether an attachment with this load operation starts afresh.
pub fn wipes(load: u32) -> bool {
    matches!(load, 1 | 2)
}

/// Notes something that a call has made.
fn note(made: Out<u64>, outcome: Outcome, note: impl FnOnce(&mut Objects, u64)) -> Outcome {
    // SAFETY: a call that succeeds has set it.
    let handle = (outcome == 0).then(|| unsafe { made.get() }).flatten();
    if let Some((mut objects, handle)) = objects().zip(handle) {
        note(&mut objects, handle);
    }
    outcome
}

fn record(commands: Opaque, record: impl FnOnce(&mut Commands)) {
    if let Some(mut objects) = objects() {
        record(objects.buffers.entry(commands.address()).or_default());
    }
}

pub fn begin_buffer(commands: Opaque) {
    record(commands, |commands| *commands = Commands::default());
}

/// The views of a render pass's framebuffer, and whether each starts afresh.
pub fn attachments(pass: u64, framebuffer: u64) -> Vec<(u64, bool)> {
    let Some(objects) = objects() else { return Vec::new() };
    let (views, wipes) = (objects.lists.get(&framebuffer), objects.wipes.get(&pass));
    views.into_iter().flatten().copied().zip(wipes.into_iter().flatten().copied()).collect()
}

/// A pass replaces only what earlier ones drew in the same `area`.
pub fn begin_pass(commands: Opaque, views: &[(u64, bool)], area: [u32; 4], is_skipped: bool) {
    let Some(mut objects) = objects() else { return };
    let Objects { views: known, buffers, .. } = &mut *objects;
    let Commands { steps, targets, are_noted, .. } = buffers.entry(commands.address()).or_default();
    targets.clear();
    for (view, wipes) in views.iter().filter_map(|(view, wipes)| Some((known.get(view)?, *wipes))) {
        let canvas =
            Canvas { part: xxh64(bytemuck::cast_slice(&area), view.part.into()) as u32, ..*view };
        steps.extend(wipes.then_some(Step::Wipe(canvas)));
        steps.extend(is_skipped.then_some(Step::Skip(canvas)));
        targets.push(canvas);
    }
    steps.extend(copies(targets, targets));
    *are_noted = false;
}

fn copies(sources: &[Canvas], targets: &[Canvas]) -> impl Iterator<Item = Step> {
    sources.iter().flat_map(|&from| targets.iter().map(move |&to| Step::Copy(from, to)))
}

/// Notes a call that draws or, for the other kind of `pipeline`, computes.
pub fn run(commands: Opaque, pipeline: u32) {
    let Some(mut objects) = objects() else { return };
    let Objects { views, sets, buffers, .. } = &mut *objects;
    let Commands { steps, targets, bound, are_noted } =
        buffers.entry(commands.address()).or_default();
    if pipeline == 0 && std::mem::replace(are_noted, true) {
        return;
    }
    let in_use = bound.range([pipeline, 0]..=[pipeline, u32::MAX]).filter_map(|it| sets.get(it.1));
    let images = in_use
        .flat_map(BTreeMap::values)
        .filter_map(|(view, is_written)| Some((*views.get(view)?, *is_written)));
    let sources = Vec::from_iter(images.clone().map(|image| image.0));
    let mut written = Vec::from_iter(images.filter(|image| image.1).map(|image| image.0));
    written.extend(targets.iter().filter(|_| pipeline == 0));
    steps.extend(copies(&sources, &written));
    steps.extend(sources.into_iter().filter(|_| written.is_empty()).map(Step::Use));
}

/// Copying to the same regions again replaces what the last such copy left.
fn transfer(commands: Opaque, from: u64, to: u64, regions: &[u32]) {
    let to = Canvas { image: to, part: xxh64(bytemuck::cast_slice(regions), 0) as u32 };
    record(commands, |it| it.steps.extend([Step::Wipe(to), Step::Copy(Canvas::whole(from), to)]));
}

fn submit(buffers: impl Iterator<Item = usize>) {
    let Some((objects, skipping)) = objects().zip(os::active().and_then(|it| it.skipping.as_ref()))
    else {
        return;
    };
    let mut skipping = skipping.lock();
    for step in buffers.filter_map(|it| objects.buffers.get(&it)).flat_map(|it| &it.steps) {
        match *step {
            Step::Wipe(canvas) => skipping.wipe(canvas),
            Step::Skip(canvas) => skipping.skip(canvas, false),
            Step::Copy(from, to) => skipping.copy(from, to),
            Step::Use(canvas) if skipping.is_stale(canvas) => skipping.give_up(),
            Step::Use(_) => {}
        }
    }
}

/// # Safety
/// These are the arguments of a valid `vkQueueSubmit`.
pub unsafe fn note_submits(count: u32, submits: Opaque) {
    // SAFETY: the caller's promise.
    unsafe {
        let submits = items(submits.address() as *const Fields<18>, count);
        submit(submits.iter().flat_map(|it| it.list(10, 12)).copied());
    }
}

/// # Safety
/// This is the argument of a valid `vkQueuePresentKHR`.
pub unsafe fn note_present(what: Opaque) {
    let Some((objects, skipping)) = objects().zip(os::active().and_then(|it| it.skipping.as_ref()))
    else {
        return;
    };
    // SAFETY: the caller's promise.
    let shown = unsafe {
        let what = &*(what.address() as *const Fields<14>);
        what.list::<u64>(8, 10).iter().zip(what.list::<u32>(8, 12))
    };
    let mut skipping = skipping.lock();
    skipping.wipe(Canvas::WINDOW);
    for &image in shown.filter_map(|(chain, &nth)| objects.lists.get(chain)?.get(nth as usize)) {
        skipping.copy(Canvas::whole(image), Canvas::WINDOW);
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = loader;

    fn vkCreateImageView(device: Opaque, info: &Fields<18>, allocator: Opaque, made: Out<u64>) -> Outcome {
        let canvas = Canvas { image: info.handle(6), part: info.0[15] ^ info.0[17].reverse_bits() };
        note(made, real(), |objects, view| _ = objects.views.insert(view, canvas))
    }

    fn vkCreateFramebuffer(device: Opaque, info: &Fields<12>, allocator: Opaque, made: Out<u64>) -> Outcome {
        const IMAGELESS: u32 = 1;
        if info.0[4] & IMAGELESS != 0 {
            give_up();
            return real();
        }
        // SAFETY: those are its views.
        note(made, real(), |objects, it| _ = objects.lists.insert(it, unsafe { info.list(8, 10) }.into()))
    }

    fn vkGetSwapchainImagesKHR(device: Opaque, chain: u64, count: Out<u32>, images: *const u64) -> Outcome {
        let outcome = real();
        if let Some(mut objects) = objects().filter(|_| outcome >= 0 && !images.is_null()) {
            // SAFETY: the call has set the count, and that many.
            objects.lists.insert(chain, unsafe { items(images, count.get().unwrap_or(0)) }.into());
        }
        outcome
    }

    fn vkCreateRenderPass(device: Opaque, info: &Fields<8>, allocator: Opaque, made: Out<u64>) -> Outcome {
        // SAFETY: those are its attachments.
        let loads = unsafe { info.list::<[u32; 9]>(5, 6) }.iter().map(|it| wipes(it[3]));
        note(made, real(), |objects, pass| _ = objects.wipes.insert(pass, loads.collect()))
    }

    fn vkCreateRenderPass2 | vkCreateRenderPass2KHR(
        device: Opaque, info: &Fields<8>, allocator: Opaque, made: Out<u64>
    ) -> Outcome {
        // SAFETY: those are its attachments.
        let loads = unsafe { info.list::<[u32; 14]>(5, 6) }.iter().map(|it| wipes(it[7]));
        note(made, real(), |objects, pass| _ = objects.wipes.insert(pass, loads.collect()))
    }

    fn vkUpdateDescriptorSets(device: Opaque, count: u32, writes: *const Fields<16>, copies: u32, what: Opaque) {
        /// Images with and without a sampler, to write to, and of the pass itself.
        const IMAGES: [u32; 4] = [1, 2, STORAGE, 10];
        const STORAGE: u32 = 3;
        if let Some(mut objects) = objects() {
            // SAFETY: the caller has that many, and those of images have their views.
            for write in unsafe { items(writes, count) }.iter().filter(|it| IMAGES.contains(&it.0[9])) {
                // SAFETY: as above.
                let views = unsafe { write.list::<[u64; 3]>(8, 10) }.iter().zip(write.0[7]..);
                let entries = views.map(|(it, nth)| ([write.0[6], nth], (it[1], write.0[9] == STORAGE)));
                objects.sets.entry(write.handle(4)).or_default().extend(entries);
            }
        }
        if copies > 0 {
            give_up();
        }
        real();
    }

    fn vkCmdBindDescriptorSets(
        commands: Opaque, pipeline: u32, layout: u64, first: u32, count: u32, sets: *const u64,
        offset_count: u32, offsets: Opaque
    ) {
        // SAFETY: the caller has that many.
        let sets = unsafe { items(sets, count) }.iter().zip(first..).map(|(&set, nth)| ([pipeline, nth], set));
        record(commands, |it| {
            it.bound.extend(sets);
            it.are_noted = false;
        });
        real();
    }

    fn vkCmdDispatch(commands: Opaque, x: u32, y: u32, z: u32) {
        run(commands, 1);
        real();
    }

    fn vkCmdDispatchIndirect(commands: Opaque, buffer: u64, offset: u64) {
        run(commands, 1);
        real();
    }

    fn vkCmdCopyImage | vkCmdResolveImage(
        commands: Opaque, from: u64, layout: u32, to: u64, to_layout: u32, count: u32, regions: *const [u32; 17]
    ) {
        // SAFETY: the caller has that many.
        transfer(commands, from, to, unsafe { items(regions, count) }.as_flattened());
        real();
    }

    fn vkCmdBlitImage(
        commands: Opaque, from: u64, layout: u32, to: u64, to_layout: u32, count: u32,
        regions: *const [u32; 20], filter: u32
    ) {
        // SAFETY: the caller has that many.
        transfer(commands, from, to, unsafe { items(regions, count) }.as_flattened());
        real();
    }

    fn vkCmdCopyImageToBuffer(commands: Opaque, from: u64, layout: u32, to: u64, count: u32, regions: Opaque) {
        record(commands, |it| it.steps.push(Step::Use(Canvas::whole(from))));
        real();
    }

    fn vkCmdCopyImage2 | vkCmdBlitImage2 | vkCmdResolveImage2 | vkCmdCopyImageToBuffer2(
        commands: Opaque, info: &Fields<6>
    ) {
        record(commands, |it| it.steps.push(Step::Use(Canvas::whole(info.handle(4)))));
        real();
    }

    fn vkQueueSubmit2 | vkQueueSubmit2KHR(queue: Opaque, count: u32, submits: *const Fields<16>, fence: u64) -> Outcome {
        // SAFETY: the caller has that many, each with its command buffers.
        let buffers = unsafe { items(submits, count).iter().flat_map(|it| it.list::<Fields<8>>(8, 10)) };
        submit(buffers.map(|it| it.handle(4) as usize));
        real()
    }

    fn vkCmdExecuteCommands(commands: Opaque, count: u32, others: Opaque) {
        give_up();
        real();
    }

    fn vkCreateDescriptorUpdateTemplate | vkCreateDescriptorUpdateTemplateKHR(
        device: Opaque, info: Opaque, allocator: Opaque, made: Opaque
    ) -> Outcome {
        give_up();
        real()
    }

    fn vkCmdPushDescriptorSetKHR(commands: Opaque, pipeline: u32, layout: u64, set: u32, count: u32, writes: Opaque) {
        give_up();
        real();
    }
}
