//! Which textures and renderbuffers are enlarged. One that can be given a new size is enlarged when
//! the game first draws on it, and any other as it is made.

use super::transfers::{self, Scratch, whole};
use super::{State, enter};
use crate::gfx::gl::api::{
    self, RENDERBUFFER, RENDERBUFFER_BINDING, TEXTURE_2D, TEXTURE_BINDING, driver, integer,
};
use crate::gfx::gl::attachments::Image;
use crate::os::Out;
use retake_events::Size;

const MULTISAMPLE_TEXTURE: u32 = 0x9100;
const MULTISAMPLE_BINDING: u32 = 0x9104;

/// An image as the game made it.
#[derive(Clone, Copy)]
pub struct Storage {
    pub format: u32,
    pub size: Size,
    pub samples: u32,
    /// The format and type that go with `format`, if it can be given a new size.
    pub pixels: Option<[u32; 2]>,
    pub has_levels: bool,
    pub is_target: bool,
    pub is_large: bool,
}

impl Storage {
    pub fn new(format: u32, size: Size) -> Self {
        let (has_levels, is_target, is_large) = (false, false, false);
        Self { format, size, samples: 0, pixels: None, has_levels, is_target, is_large }
    }
}

pub fn new_renderbuffer(format: u32, Size { width, height }: Size, samples: u32) -> u32 {
    let mut name = 0;
    api::glGenRenderbuffers(1, &mut name);
    let make =
        || api::glRenderbufferStorageMultisample(RENDERBUFFER, samples, format, width, height);
    Image::Renderbuffer(name).with_bound(make);
    name
}

/// Gives a level of the bound texture a size, and no pixels.
pub fn allocate(level: u32, format: u32, Size { width, height }: Size, [order, kind]: [u32; 2]) {
    const UNPACK_BUFFER: u32 = 0x88ec;
    let buffer = integer(api::UNPACK_BUFFER_BINDING);
    api::glBindBuffer(UNPACK_BUFFER, 0);
    // SAFETY: null, with no buffer bound, is no pixels.
    unsafe { api::glTexImage2D(TEXTURE_2D, level, format, width, height, 0, order, kind, 0) };
    api::glBindBuffer(UNPACK_BUFFER, buffer);
}

/// The texture that a call is about, if it is of the usual kind.
pub fn bound(target: u32) -> Option<u32> {
    (target == TEXTURE_2D).then(|| integer(TEXTURE_BINDING))
}

impl State {
    /// It may be padded to powers of two, or leave out the bars beside the picture.
    fn is_of_the_screen(&mut self, size: Size) -> bool {
        let window = self.window().size;
        let sides = [(size.width, window.width), (size.height, window.height)];
        let is_padded =
            sides.iter().all(|&(side, own)| (own..=own.next_power_of_two()).contains(&side));
        let is_boxed = sides.iter().any(|(side, own)| side == own)
            && sides.iter().all(|&(side, own)| (own / 2..=own).contains(&side));
        is_padded || is_boxed
    }

    fn has_room_for(&self, size: Size) -> bool {
        const LARGEST_TEXTURE: u32 = 0xd33;
        let large = self.scale.size(size);
        large.width.max(large.height) <= integer(LARGEST_TEXTURE)
    }

    pub(super) fn large_texture(&self, target: u32) -> Option<(u32, Storage)> {
        let texture = bound(target)?;
        Some((texture, *self.images.get(&Image::Texture(texture)).filter(|it| it.is_large)?))
    }

    /// The game draws on an image. What is on it stays.
    pub(super) fn note_target(&mut self, image: Image) {
        let (Image::Texture(texture), Some(&storage)) = (image, self.images.get(&image)) else {
            return;
        };
        let Some(pixels) = storage.pixels.filter(|_| !storage.is_large) else { return };
        let is_large = (self.enlarges_all_targets || self.is_of_the_screen(storage.size))
            && self.has_room_for(storage.size);
        self.images.insert(image, Storage { is_target: true, is_large, ..storage });
        if !is_large {
            return;
        }
        let (size, large) = (storage.size, self.scale.size(storage.size));
        let kept =
            transfers::has_colours(pixels).then(|| Scratch::texture(storage.format, size, pixels));
        kept.iter()
            .for_each(|kept| transfers::copy((texture, whole(size)), (kept.name(), whole(size))));
        Image::Texture(texture).with_bound(|| allocate(0, storage.format, large, pixels));
        kept.iter()
            .for_each(|kept| transfers::copy((kept.name(), whole(size)), (texture, whole(large))));
        if storage.has_levels {
            (1..=large.width.max(large.height).ilog2()).for_each(|level| {
                Image::Texture(texture)
                    .with_bound(|| allocate(level, storage.format, halved(large, level), pixels));
            });
        }
    }

    /// Notes an image whose size is for good, and gives the size to make it with.
    fn note_fixed(&mut self, image: Image, storage: Storage, is_wanted: bool) -> Size {
        let is_large = is_wanted && self.has_room_for(storage.size);
        self.images.insert(image, Storage { is_large, ..storage });
        if is_large { self.scale.size(storage.size) } else { storage.size }
    }
}

/// S3TC, RGTC, BPTC, ETC and ASTC.
fn is_compressed(format: u32) -> bool {
    matches!(format, 0x83f0..=0x83f3 | 0x8c4c..=0x8c4f | 0x8dbb..=0x8dbe | 0x8e8c..=0x8e8f | 0x9270..=0x93e9)
}

fn halved(Size { width, height }: Size, times: u32) -> Size {
    let [width, height] = [width, height].map(|side| side.unbounded_shr(times).max(1));
    Size::new(width, height)
}

fn renderbuffer_storage(samples: u32, format: u32, size: Size, real: impl FnOnce()) {
    let Some(mut state) = enter() else { return real() };
    let (image, is_wanted) =
        (Image::Renderbuffer(integer(RENDERBUFFER_BINDING)), state.is_of_the_screen(size));
    let size =
        state.note_fixed(image, Storage { samples, ..Storage::new(format, size) }, is_wanted);
    api::glRenderbufferStorageMultisample(RENDERBUFFER, samples, format, size.width, size.height);
    state.follow_target();
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glRenderbufferStorage | glRenderbufferStorageEXT(target: u32, format: u32, width: u32, height: u32) {
        renderbuffer_storage(0, format, Size::new(width, height), real);
    }

    fn glRenderbufferStorageMultisample | glRenderbufferStorageMultisampleEXT(
        target: u32, samples: u32, format: u32, width: u32, height: u32
    ) {
        renderbuffer_storage(samples, format, Size::new(width, height), real);
    }

    // It may be a game's art, which is seldom of the window's very size.
    fn glTexStorage2D(target: u32, levels: u32, format: u32, width: u32, height: u32) {
        let Some((mut state, texture)) = enter().and_then(|it| Some((it, bound(target)?))) else { return real() };
        let size = Size::new(width, height);
        let is_wanted = size == state.window().size && levels == 1 && !is_compressed(format);
        let size = state.note_fixed(Image::Texture(texture), Storage::new(format, size), is_wanted);
        api::glTexStorage2D(target, levels, format, size.width, size.height);
    }

    fn glTexImage2DMultisample | glTexStorage2DMultisample(
        target: u32, samples: u32, format: u32, width: u32, height: u32, is_regular: u8
    ) {
        let Some(mut state) = enter().filter(|_| target == MULTISAMPLE_TEXTURE) else { return real() };
        let (image, size) = (Image::Texture(integer(MULTISAMPLE_BINDING)), Size::new(width, height));
        let is_wanted = state.is_of_the_screen(size);
        let size = state.note_fixed(image, Storage { samples, ..Storage::new(format, size) }, is_wanted);
        let make = if api::is_embedded() { api::glTexStorage2DMultisample } else { api::glTexImage2DMultisample };
        make(target, samples, format, size.width, size.height, is_regular);
        state.follow_target();
    }

    fn glGetTexLevelParameteriv(target: u32, level: u32, name: u32, value: Out<u32>) {
        texture_side(target, level, name).map_or_else(real, |side| value.set(side));
    }

    fn glGetTexLevelParameterfv(target: u32, level: u32, name: u32, value: Out<f32>) {
        texture_side(target, level, name).map_or_else(real, |side| value.set(side as f32));
    }

    fn glGetRenderbufferParameteriv | glGetRenderbufferParameterivEXT(target: u32, name: u32, value: Out<u32>) {
        let storage = enter().and_then(|it| it.images.get(&Image::Renderbuffer(integer(RENDERBUFFER_BINDING))).copied());
        storage.and_then(|it| side(it.size, api::RENDERBUFFER_SIDES, name)).map_or_else(real, |side| value.set(side));
    }
}

fn side(size: Size, names: [u32; 2], name: u32) -> Option<u32> {
    Some([size.width, size.height][names.iter().position(|&it| it == name)?])
}

/// What the game is told of an enlarged texture, if it asks for a side.
fn texture_side(target: u32, level: u32, name: u32) -> Option<u32> {
    side(halved(enter()?.large_texture(target)?.1.size, level), api::TEXTURE_SIDES, name)
}

pub mod below {
    use super::{Image, Size, Storage, allocate, bound, driver, enter, halved};
    use crate::os::items;

    stand_ins! {
        #[inline(never)] real = driver;

        fn glTexImage2D(
            target: u32, level: u32, format: u32, width: u32, height: u32, border: i32, order: u32,
            kind: u32, pixels: usize
        ) {
            let Some((mut state, texture)) = enter().and_then(|it| Some((it, bound(target)?))) else { return real() };
            let (image, scale) = (Image::Texture(texture), state.scale);
            match state.images.get_mut(&image) {
                Some(storage) if level > 0 && storage.is_large => {
                    storage.has_levels = true;
                    allocate(level, format, halved(scale.size(storage.size), level), [order, kind]);
                }
                Some(storage) if level > 0 => {
                    storage.has_levels = true;
                    real();
                }
                old => {
                    let is_target = old.is_some_and(|it| it.is_target);
                    let storage = Storage::new(format, Size::new(width, height));
                    state.images.insert(image, Storage { pixels: Some([order, kind]), ..storage });
                    real();
                    if is_target {
                        state.note_target(image);
                        state.follow_target();
                    }
                }
            }
        }

        fn glDeleteTextures(count: i32, names: *const u32) {
            if let Some(mut state) = enter() {
                // SAFETY: the caller has that many.
                let names = unsafe { items(names, count) };
                names.iter().for_each(|&name| _ = state.images.remove(&Image::Texture(name)));
            }
            real();
        }
    }
}
