//! What happens to a picture between the game and the player's eye: the monitor's gamma, the
//! window's opacity and the cursor.

mod shapes;

pub use shapes::Shape;

use crate::Rules;
use crate::input::aimed_window;
use retake_events::{Channels, Event, HookRules, Layout, Size, Window};
use retake_wire::{CursorImage, Redraw, Scale, Settings};
use std::sync::Arc;
use std::time::Duration;

/// How long the cursor stays in the video after the mouse was last used.
const LINGER: Duration = Duration::from_secs(2);

/// For red, green and blue, what each of the 256 levels becomes, in 16 bits.
pub type Ramps = [[u16; 256]; 3];

/// The ramps that change nothing.
pub fn plain_ramps() -> Ramps {
    [std::array::from_fn(|level| level as u16 * 257); 3]
}

/// The ramps of a brightness, where 1 changes nothing and 0 is black.
pub fn gamma_ramps(brightness: f32) -> Ramps {
    let level = |level: usize| libm::powf(level as f32 / 255.0, 1.0 / brightness) * 65535.0 + 0.5;
    [std::array::from_fn(|at| if brightness > 0.0 { level(at) as u16 } else { 0 }); 3]
}

#[derive(Clone, Copy, PartialEq)]
enum When {
    InUse,
    Always,
    Never,
}

/// The state of the screen.
pub struct Screen {
    draws_cursor: When,
    /// From the window's pixels to the picture's.
    scale: Scale,
    /// `None` while the game hides it.
    cursor: Option<Arc<CursorImage>>,
    /// Where the mouse is, in the window's pixels.
    pub mouse: (i32, i32),
    used_at: Option<Duration>,
    is_hovered: bool,
    is_on_main_window: bool,
    levels: Option<Arc<[[u8; 256]; 3]>>,
}

/// What the screen does to a picture at one moment.
#[derive(Clone, Default, PartialEq)]
pub struct Look {
    levels: Option<Arc<[[u8; 256]; 3]>>,
    cursor: Option<(Arc<CursorImage>, (i32, i32))>,
}

impl Screen {
    /// With the usual cursor, which has not been used yet.
    pub fn new(settings: &Settings, rules: Rules) -> Self {
        let option = settings.option(HookRules::CURSOR);
        let scale = Redraw::of(settings).map_or(Scale::ONE, |redraw| redraw.scale);
        let draws_cursor = match option.map(ToString::to_string).as_deref() {
            Some("on") => When::Always,
            Some("auto") => When::InUse,
            None if rules.as_seen => When::InUse,
            _ => When::Never,
        };
        Self {
            draws_cursor,
            scale,
            cursor: Some(enlarge(Shape::Arrow.image(), scale)),
            mouse: (0, 0),
            used_at: None,
            is_hovered: true,
            is_on_main_window: true,
            levels: None,
        }
    }

    /// Gives the cursor an image whose colours are multiplied by their alpha, or hides it.
    pub fn set_cursor(&mut self, image: Option<CursorImage>) {
        self.cursor = image.map(|image| enlarge(image, self.scale));
    }

    /// The same, for an image that the game has made to suit a redraw.
    pub fn set_large_cursor(&mut self, image: CursorImage) {
        self.cursor = Some(Arc::new(image));
    }

    /// Has the usual cursor drawn on pictures that are so many times as large as the window.
    pub fn set_scale(&mut self, scale: Scale) {
        self.scale = scale;
        self.set_cursor(Some(Shape::Arrow.image()));
    }

    /// Sets the gamma, and how much of the window shows over the black behind it.
    pub fn set_levels(&mut self, ramps: &Ramps, opacity: f32) {
        let narrow = |ramp: [u16; 256]| ramp.map(|it| (f32::from(it >> 8) * opacity + 0.5) as u8);
        let changes = *ramps != plain_ramps() || opacity != 1.0;
        self.levels = changes.then(|| Arc::new(ramps.map(narrow)));
    }

    /// Follows the take's input. The cursor moves whether or not the game looks for events.
    pub fn note(&mut self, event: &Event, now: Duration) {
        match event {
            Event::MouseMove(motion) => {
                (self.mouse, self.used_at) = ((motion.x, motion.y), Some(now))
            }
            Event::MouseButton(_) | Event::Wheel(_) => self.used_at = Some(now),
            Event::Window(Window::Hover(has)) => self.is_hovered = *has,
            _ => {
                self.is_on_main_window =
                    aimed_window(event).map_or(self.is_on_main_window, |it| it == 0)
            }
        }
    }

    /// What it does to a picture now.
    pub fn look(&self, now: Duration, mouse_is_captured: bool) -> Look {
        let is_due = match self.draws_cursor {
            When::InUse => self.used_at.is_some_and(|time| now <= time + LINGER),
            when => when == When::Always,
        };
        let shows = is_due && self.is_hovered && self.is_on_main_window && !mouse_is_captured;
        let at = (self.scale.up(self.mouse.0), self.scale.up(self.mouse.1));
        let cursor = self.cursor.clone().filter(|_| shows).map(|image| (image, at));
        Look { levels: self.levels.clone(), cursor }
    }
}

fn enlarge(image: CursorImage, scale: Scale) -> Arc<CursorImage> {
    let (Size { width, height }, size) = (image.size, scale.size(image.size));
    let pixel = |at: u32| {
        let (x, y) = (at % size.width * width / size.width, at / size.width * height / size.height);
        image.pixels.get((y * width + x) as usize).copied().unwrap_or_default()
    };
    let [x, y] = [image.x, image.y].map(|at| scale.up(at as i32) as u32);
    Arc::new(CursorImage { size, x, y, pixels: (0..size.pixels() as u32).map(pixel).collect() })
}

impl Look {
    /// Changes a picture of four bytes a pixel.
    pub fn apply(&self, layout: Layout, pixels: &mut [u8]) {
        // Where red, green and blue are in a pixel.
        let places = if layout.channels == Channels::Rgba { [0, 1, 2] } else { [2, 1, 0] };
        if let Some(levels) = &self.levels {
            for pixel in pixels.as_chunks_mut::<4>().0 {
                for (levels, at) in levels.iter().zip(places) {
                    pixel[at] = levels[usize::from(pixel[at])];
                }
            }
        }
        let Some((image, (x, y))) = &self.cursor else { return };
        let (left, top) = (i64::from(*x) - i64::from(image.x), i64::from(*y) - i64::from(image.y));
        let (width, height) = (i64::from(layout.size.width), i64::from(layout.size.height));
        for (row, y) in image.pixels.chunks(image.size.width.max(1) as usize).zip(top..height) {
            let stored = if layout.bottom_up { height - 1 - y } else { y };
            for (over, x) in row.iter().zip(left..width).filter(|&(_, x)| x >= 0 && y >= 0) {
                let pixel = &mut pixels[(stored * i64::from(layout.stride) + 4 * x) as usize..];
                let [alpha, colour @ ..] = over.to_be_bytes();
                for (level, at) in colour.into_iter().zip(places) {
                    let under = (u32::from(pixel[at]) * u32::from(255 - alpha) + 127) / 255;
                    pixel[at] = level.saturating_add(under as u8);
                }
            }
        }
    }
}

#[test]
fn the_cursor_is_blended_over_the_dimmed_picture_and_cut_at_its_edge() {
    let pixels = vec![0xffff_ffff, 0xffff_ffff, 0xffff_ffff, 0x8080_0000];
    let image = Arc::new(CursorImage { size: Size::new(2, 2), x: 1, y: 1, pixels });
    let levels = Some(Arc::new([std::array::from_fn(|level| level as u8 / 2); 3]));
    let layout = Layout { bottom_up: true, ..Layout::packed(Size::new(1, 2), Channels::Bgra) };
    let mut picture = [200; 8];
    Look { levels, cursor: Some((image, (0, 0))) }.apply(layout, &mut picture);
    assert_eq!(picture, [100, 100, 100, 200, 50, 50, 178, 200]);
}
