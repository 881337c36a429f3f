//! Having an unmodified game draw larger than it was recorded.

use crate::Settings;
use retake_events::{NamedValue, Size, Value};

const WAY: &str = "retake.redraw";
const SCALE: &str = "retake.scale";

/// A way to a larger picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// The game's window is made larger, and its engine stretches the scene over that.
    Window,
    /// The display has more dots to the inch, and the game's toolkit scales by that.
    Dpi,
    /// OpenGL draws on larger buffers than the game knows of. SDL's renderer does so too.
    OpenGl,
}

/// How many times as wide and high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub f64);

/// How a hooked game is to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Redraw {
    /// See [`Way`].
    pub way: Way,
    /// It holds for the whole run, whatever sizes the game gives its window.
    pub scale: Scale,
}

impl Way {
    /// Whether the game can tell, and so asks for other drawing than it did in the take.
    pub fn is_seen(self) -> bool {
        self != Self::OpenGl
    }
}

impl Scale {
    /// The scale that changes nothing.
    pub const ONE: Self = Self(1.0);

    /// From the game's pixels to those that are drawn.
    pub fn up(self, length: i32) -> i32 {
        (f64::from(length) * self.0).round() as i32
    }

    /// And back. For a scale of 1 or more, this undoes [`Self::up`] exactly.
    pub fn inverse(self) -> Self {
        Self(1.0 / self.0)
    }

    /// Scales both sides.
    pub fn size(self, size: Size) -> Size {
        let [width, height] = [size.width, size.height].map(|side| self.up(side as i32) as u32);
        Size::new(width, height)
    }

    /// Scales a corner, width and height by the edges, so that neighbours still meet.
    pub fn rectangle(self, [x, y, width, height]: [i32; 4]) -> [i32; 4] {
        let length = |start: i32, length| {
            self.up(start.saturating_add(length)).saturating_sub(self.up(start))
        };
        [self.up(x), self.up(y), length(x, width), length(y, height)]
    }
}

impl Redraw {
    /// The options that ask for it.
    pub fn options(self) -> [NamedValue; 2] {
        [NamedValue::new(WAY, self.way as i64), NamedValue::new(SCALE, self.scale.0)]
    }

    /// What some settings ask for.
    pub fn of(settings: &Settings) -> Option<Self> {
        let (&Value::Int(number), &Value::F64(scale)) =
            (settings.option(WAY)?, settings.option(SCALE)?)
        else {
            return None;
        };
        let way =
            [Way::Window, Way::Dpi, Way::OpenGl].into_iter().find(|&it| it as i64 == number)?;
        Some(Self { way, scale: Scale(scale) })
    }
}

#[test]
fn a_scaled_rectangle_meets_its_neighbour_and_comes_back_as_it_was() {
    for scale in [1.0, 1.35, 2.25, 3.6].map(Scale) {
        for x in -9..40 {
            let [left, right] = [x, x + 7].map(|x| scale.rectangle([x, 3, 7, 600]));
            assert_eq!(left[0] + left[2], right[0]);
            assert_eq!(scale.inverse().rectangle(left), [x, 3, 7, 600]);
        }
    }
}
