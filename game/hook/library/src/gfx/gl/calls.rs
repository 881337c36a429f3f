//! The stand-ins for OpenGL: the calls that say where things are, and the calls that draw.

use super::attachments::Side;
use super::discard::{self, prepare_to};
use super::names::{LISTS, TEXTURES};
use super::redraw::next;
use super::skipped::{self, Effect};
use super::{hash_state, is_hashed, samplers, unhashed, uploads, vertices};
use crate::gfx::Hashed;
use crate::os::{Opaque, active, core, items, may_be_game};

fn draw(hash: impl FnOnce(), real: impl FnOnce()) {
    carry_out(Effect::Draws, hash, real);
}

fn carry_out(effect: Effect, hash: impl FnOnce(), real: impl FnOnce()) {
    if !may_be_game() {
        return real();
    }
    let pause = retake_hook_core::profile::pause();
    hash();
    drop(pause);
    if prepare_to(effect) {
        real();
    }
}

fn draw_instances(count: i32, hash: impl FnOnce(), real: impl FnOnce()) {
    let hash_all = || {
        hash();
        vertices::hash_instances(count);
    };
    draw(hash_all, real);
}

/// For a call that cannot be left out, as others depend on it.
fn draw_or_discard(effect: Effect, real: impl FnOnce()) {
    if may_be_game() {
        hash_state();
        prepare_to(effect);
    }
    real();
}

fn hash_words(words: &[u32]) {
    if is_hashed() {
        core().drawn.list(words);
    }
}

macro_rules! hashed {
    (
        $real:ident;
        places { $($($name:ident)|+ ($($argument:ident: $type:ty),*);)* }
        $($others:tt)*
    ) => {
        stand_ins! {
            #[unsafe(no_mangle)] $real = next;
            $(fn $($name)|+ ($($argument: $type),*) {
                if may_be_game() {
                    $($argument.hash();)*
                }
                $real();
            })*
            $($others)*
        }
    };
}

hashed! {
    real;

    places {
        glVertex2i(x: i32, y: i32);
        glVertex2f(x: f32, y: f32);
        glVertex2d(x: f64, y: f64);
        glVertex3i(x: i32, y: i32, z: i32);
        glVertex3f | glTranslatef | glScalef | glColor3f(x: f32, y: f32, z: f32);
        glVertex3d | glTranslated(x: f64, y: f64, z: f64);
        glVertex2fv(point: Option<&[f32; 2]>);
        glVertex3fv(point: Option<&[f32; 3]>);
        glRotatef | glColor4f | glClearColor(a: f32, b: f32, c: f32, d: f32);
        glRotated(angle: f64, x: f64, y: f64, z: f64);
        glTexCoord2f(s: f32, t: f32);
        glColor4ub(red: u8, green: u8, blue: u8, alpha: u8);
        glLoadMatrixf | glMultMatrixf(matrix: Option<&[f32; 16]>);
        glLoadMatrixd | glMultMatrixd(matrix: Option<&[f64; 16]>);
    }

    // A uniform's location is the driver's choice.
    fn glUniformMatrix4fv(location: i32, count: i32, transpose: u8, matrices: *const [f32; 16]) {
        if may_be_game() {
            // SAFETY: the caller has that many.
            core().drawn.list(unsafe { items(matrices, count) });
        }
        real();
    }

    fn glRectf(left: f32, bottom: f32, right: f32, top: f32) {
        if may_be_game() {
            [left, bottom, right, top].into_iter().for_each(Hashed::hash);
        }
        unhashed::prepare(Effect::Draws);
        real();
    }

    fn glClear(buffers: u32) {
        carry_out(Effect::Clears(buffers), || if is_hashed() { core().drawn.add_settings() }, real);
    }

    fn glDrawArrays(mode: u32, first: u32, count: i32) {
        hash_words(&[mode]);
        // SAFETY: these are the call's own arguments.
        draw(|| unsafe { vertices::hash_range(first, count) }, real);
    }

    fn glDrawArraysInstanced(mode: u32, first: u32, count: i32, instances: i32) {
        // SAFETY: these are the call's own arguments.
        draw_instances(instances, || unsafe { vertices::hash_range(first, count) }, real);
    }

    fn glDrawElements(mode: u32, count: i32, kind: u32, indices: usize) {
        hash_words(&[mode]);
        // SAFETY: these are the call's own arguments.
        draw(|| unsafe { vertices::hash_indexed(count, kind, indices, 0) }, real);
    }

    fn glDrawElementsInstanced(mode: u32, count: i32, kind: u32, indices: usize, instances: i32) {
        // SAFETY: these are the call's own arguments.
        draw_instances(instances, || unsafe { vertices::hash_indexed(count, kind, indices, 0) }, real);
    }

    fn glDrawElementsBaseVertex(mode: u32, count: i32, kind: u32, indices: usize, base: u32) {
        // SAFETY: these are the call's own arguments.
        draw(|| unsafe { vertices::hash_indexed(count, kind, indices, base) }, real);
    }

    fn glDrawRangeElements(mode: u32, start: u32, end: u32, count: i32, kind: u32, indices: usize) {
        // SAFETY: these are the call's own arguments.
        draw(|| unsafe { vertices::hash_indexed(count, kind, indices, 0) }, real);
    }

    fn glDrawElementsInstancedBaseVertex(
        mode: u32, count: i32, kind: u32, indices: usize, instances: i32, base: u32
    ) {
        if !is_hashed() {
            unhashed::prepare(Effect::Draws);
            return real();
        }
        // SAFETY: these are the call's own arguments.
        draw_instances(instances, || unsafe { vertices::hash_indexed(count, kind, indices, base) }, real);
    }

    fn glBegin(mode: u32) {
        hash_words(&[mode]);
        draw_or_discard(Effect::Draws, real);
    }

    fn glCallList(list: u32) {
        if is_hashed() {
            LISTS.lock().hash_name(list);
        }
        draw_or_discard(Effect::CallsList, real);
    }

    fn glCallLists(count: i32, kind: u32, lists: *const u8) {
        if is_hashed() {
            // SAFETY: these are the call's own arguments.
            let offsets = unsafe { vertices::integers(kind, lists, count) };
            offsets.for_each(|offset| LISTS.lock().hash(offset));
        }
        draw_or_discard(Effect::CallsList, real);
    }

    fn glListBase(base: u32) {
        LISTS.lock().current = base;
        real();
    }

    fn glDeleteLists(first: u32, count: i32) {
        LISTS.lock().delete((first..=u32::MAX).take(count.clamp(0, 1 << 16) as usize));
        real();
    }

    fn glDrawPixels(width: i32, height: i32, format: u32, kind: u32, pixels: *const u8) {
        if is_hashed() {
            // SAFETY: these are the call's own arguments.
            unsafe { uploads::hash_pixels(width, height, format, kind, pixels) };
        }
        draw_or_discard(Effect::Draws, real);
    }

    fn glMultiDrawArrays(mode: u32, firsts: *const u32, counts: *const i32, draws: i32) {
        if is_hashed() {
            // SAFETY: these are the call's own arguments.
            unsafe {
                let ranges = items(firsts, draws).iter().zip(items(counts, draws));
                ranges.for_each(|(&first, &count)| vertices::hash_range(first, count));
            }
        }
        draw_or_discard(Effect::Draws, real);
    }

    fn glMultiDrawElements(mode: u32, counts: *const i32, kind: u32, indices: *const usize, draws: i32) {
        if is_hashed() {
            // SAFETY: these are the call's own arguments.
            unsafe {
                let ranges = items(indices, draws).iter().zip(items(counts, draws));
                ranges.for_each(|(&start, &count)| vertices::hash_indexed(count, kind, start, 0));
            }
        }
        draw_or_discard(Effect::Draws, real);
    }

    fn glClearBufferfv(buffer: u32, index: i32, value: Opaque) {
        draw_or_discard(Effect::of_clearing(buffer), real);
    }

    fn glBindTexture(target: u32, name: u32) {
        if may_be_game() {
            TEXTURES.lock().current = name;
            samplers::note_binding(target, name);
        }
        real();
    }

    fn glTexImage2D(
        target: u32, level: i32, storage: i32, width: i32, height: i32, border: i32, format: u32,
        kind: u32, pixels: *const u8
    ) {
        if may_be_game() {
            // SAFETY: these are the call's own arguments.
            unsafe { uploads::hash(width, height, format, kind, pixels) };
        }
        real();
    }

    fn glTexSubImage2D(
        target: u32, level: i32, x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32,
        pixels: *const u8
    ) {
        if may_be_game() {
            // SAFETY: these are the call's own arguments.
            unsafe { uploads::hash(width, height, format, kind, pixels) };
        }
        real();
    }

    fn glDeleteTextures(count: i32, names: *const u32) {
        if may_be_game() {
            // SAFETY: the caller has that many.
            let names = unsafe { items(names, count) }.iter().copied();
            TEXTURES.lock().delete(names.clone());
            names.clone().for_each(samplers::forget);
            names.for_each(skipped::forget_texture);
        }
        real();
    }

    fn glNewList(list: u32, mode: u32) {
        discard::set_listing(true);
        real();
    }

    fn glEndList() {
        discard::set_listing(false);
        real();
    }

    fn glBindFramebuffer | glBindFramebufferEXT(binding: u32, framebuffer: u32) {
        if binding != Side::Read as u32 {
            discard::set_framebuffer(framebuffer);
        }
        real();
    }

    fn glReadPixels(x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32, out: Opaque) {
        active().inspect(|core| core.note_read_back());
        real();
    }
}
