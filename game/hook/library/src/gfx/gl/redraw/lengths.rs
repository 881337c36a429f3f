//! The state that is counted in pixels. The driver has it at the scale of what is being drawn on.

use super::window::Window;
use super::{drawing_scale, enter};
use crate::gfx::gl::api::{self, SCISSOR_BOX, VIEWPORT, driver};
use crate::os::Opaque;
use retake_wire::Scale;

const LINE_WIDTH: u32 = 0xb21;
const POINT_SIZE: u32 = 0xb11;
const ZOOM: [u32; 2] = [0xd16, 0xd17];
const LENGTHS: [u32; 6] = [VIEWPORT, SCISSOR_BOX, LINE_WIDTH, POINT_SIZE, ZOOM[0], ZOOM[1]];
/// The two bindings, the buffers to draw and read, double buffering and the bits of each channel.
const ABOUT_THE_WINDOW: [u32; 12] =
    [0x8ca6, 0x8caa, 0xc01, 0x8825, 0xc02, 0xc32, 0xd52, 0xd53, 0xd54, 0xd55, 0xd56, 0xd57];

impl Window {
    /// Converts the lengths to another scale.
    pub fn put_in_force(&mut self, scale: Scale) {
        let old = std::mem::replace(&mut self.in_force, scale);
        if old == scale {
            return;
        }
        let rectangle = |name| scale.rectangle(old.inverse().rectangle(api::rectangle(name)));
        // Rounded, so that the game gets back the very number that it gave.
        let own = |name| (f64::from(api::float(name)) / old.0 * 1e4).round() / 1e4;
        let length = |name| (own(name) * scale.0) as f32;
        let [x, y, width, height] = rectangle(VIEWPORT);
        api::glViewport(x, y, width, height);
        let [x, y, width, height] = rectangle(SCISSOR_BOX);
        api::glScissor(x, y, width, height);
        if api::has_wide_lines() {
            api::glLineWidth(length(LINE_WIDTH));
        }
        if !api::is_embedded() {
            api::glPointSize(length(POINT_SIZE));
        }
        if api::has_fixed_functions() {
            api::glPixelZoom(length(ZOOM[0]), length(ZOOM[1]));
        }
    }
}

/// Makes a call that reads, saves or restores the lengths, with those that the game gave.
fn unscaled(real: impl FnOnce()) {
    let Some(mut state) = enter() else { return real() };
    state.window().put_in_force(Scale::ONE);
    real();
    state.follow_target();
}

fn scaled(length: f32) -> f32 {
    length * drawing_scale().0 as f32
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glGetIntegerv | glGetFloatv | glGetDoublev(name: u32, values: Opaque) {
        if LENGTHS.contains(&name) {
            return unscaled(real);
        }
        match ABOUT_THE_WINDOW.contains(&name).then(enter).flatten() {
            Some(mut state) => state.window().on_the_real_one(real),
            None => real(),
        }
    }

    fn glPushAttrib(groups: u32) {
        unscaled(real);
    }

    fn glPopAttrib() {
        unscaled(real);
    }
}

pub mod below {
    use super::{api, drawing_scale, driver, scaled};

    stand_ins! {
        #[inline(never)] real = driver;

        fn glViewport(x: i32, y: i32, width: i32, height: i32) {
            let [x, y, width, height] = drawing_scale().rectangle([x, y, width, height]);
            api::glViewport(x, y, width, height);
        }

        fn glScissor(x: i32, y: i32, width: i32, height: i32) {
            let [x, y, width, height] = drawing_scale().rectangle([x, y, width, height]);
            api::glScissor(x, y, width, height);
        }

        fn glLineWidth(width: f32) {
            api::glLineWidth(if api::has_wide_lines() { scaled(width) } else { width });
        }

        fn glPointSize(size: f32) {
            api::glPointSize(scaled(size));
        }

        fn glPixelZoom(x: f32, y: f32) {
            api::glPixelZoom(scaled(x), scaled(y));
        }

        fn glWindowPos2f(x: f32, y: f32) {
            api::glWindowPos2f(scaled(x), scaled(y));
        }

        fn glWindowPos2i(x: i32, y: i32) {
            api::glWindowPos2f(scaled(x as f32), scaled(y as f32));
        }
    }
}
