//! The game's calls about framebuffers, in which 0 and the window's buffers mean the hook's.

use super::enter;
use crate::gfx::gl::api::{self, driver};
use crate::gfx::gl::attachments::{COLOUR, Side};
use crate::os::Opaque;

fn side(binding: u32) -> Side {
    if binding == Side::Read as u32 { Side::Read } else { Side::Draw }
}

/// What stands for the front or the back buffer, if the window is bound on that side.
fn buffer_on(side: Side, buffer: u32) -> Option<u32> {
    enter()?.window().is_on(side).then_some(if buffer == 0 { 0 } else { COLOUR })
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glDrawBuffer(buffer: u32) {
        buffer_on(Side::Draw, buffer).map_or_else(real, |buffer| api::glDrawBuffers(1, &buffer));
    }

    fn glDrawBuffers(count: i32, buffers: Option<&u32>) {
        let ours = buffers.filter(|_| count > 0).and_then(|&first| buffer_on(Side::Draw, first));
        ours.map_or_else(real, |buffer| api::glDrawBuffers(1, &buffer));
    }

    fn glReadBuffer(buffer: u32) {
        buffer_on(Side::Read, buffer).map_or_else(real, api::glReadBuffer);
    }

    fn glInvalidateFramebuffer | glDiscardFramebufferEXT(binding: u32, count: i32, points: Opaque) {
        if buffer_on(side(binding), 0).is_none() {
            real();
        }
    }

    fn glGetFramebufferAttachmentParameteriv(binding: u32, point: u32, name: u32, value: Opaque) {
        match enter() {
            Some(mut state) => state.window().on_the_real_one(real),
            None => real(),
        }
    }

    // Deleting one that is bound binds the window.
    fn glDeleteFramebuffers | glDeleteFramebuffersEXT(count: i32, names: Opaque) {
        let Some(mut state) = enter() else { return real() };
        real();
        [Side::Read, Side::Draw].into_iter().for_each(|it| it.bind(state.window().real_name(it.bound())));
        state.follow_target();
    }
}

pub mod below {
    use super::{api, driver, enter};
    use crate::gfx::gl::attachments::Image;

    fn attach(image: Image, real: impl FnOnce()) {
        let Some(mut state) = enter() else { return real() };
        state.note_target(image);
        real();
        state.follow_target();
    }

    stand_ins! {
        #[inline(never)] real = driver;

        fn glBindFramebuffer | glBindFramebufferEXT(binding: u32, framebuffer: u32) {
            let Some(mut state) = enter() else { return real() };
            api::glBindFramebuffer(binding, state.window().real_name(framebuffer));
            state.follow_target();
        }

        fn glFramebufferTexture2D | glFramebufferTexture2DEXT(
            binding: u32, point: u32, kind: u32, texture: u32, level: i32
        ) {
            attach(Image::Texture(texture), real);
        }

        fn glFramebufferTexture(binding: u32, point: u32, texture: u32, level: i32) {
            attach(Image::Texture(texture), real);
        }

        fn glFramebufferTextureLayer(binding: u32, point: u32, texture: u32, level: i32, layer: i32) {
            attach(Image::Texture(texture), real);
        }

        fn glFramebufferRenderbuffer | glFramebufferRenderbufferEXT(
            binding: u32, point: u32, kind: u32, renderbuffer: u32
        ) {
            attach(Image::Renderbuffer(renderbuffer), real);
        }
    }
}
