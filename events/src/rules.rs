//! The rules under which an unmodified game ran.

use crate::ParseError;
use std::fmt;
use std::str::FromStr;

records! {
    /// A size in pixels. As text it is `1920x1080`.
    #[derive(Copy, Eq, Hash)]
    pub struct Size {
        /// Pixels across.
        pub width: u32,
        /// Pixels down.
        pub height: u32,
    }

    /// The constants of the hook's virtual world. A take stores them, so that it replays the
    /// same after the defaults change.
    #[derive(Copy)]
    #[doc(hidden)]
    pub struct HookRules {
        /// The version of everything that the hook does and the other fields do not say.
        pub behaviour: u16,
        /// How many presents without a sleep are free, before one waits for the next frame.
        pub free_presents: u32,
        /// How many readings of the clock without a sleep make it creep, so that a busy-wait ends.
        pub creep_after_reads: u32,
        /// How far it creeps, in microseconds.
        pub creep_micros: u32,
        /// The wall clock at frame 0, in seconds since 1970.
        pub epoch_seconds: u64,
        /// The size of the display that the game is told it has.
        pub display: Size,
    }
}

impl Default for HookRules {
    fn default() -> Self {
        Self {
            behaviour: 2,
            free_presents: 4,
            creep_after_reads: 200,
            creep_micros: 1000,
            epoch_seconds: 1_000_000_000,
            display: Size::new(1280, 720),
        }
    }
}

/// The names of the values that the hook logs for the tools, and of the options that it takes.
impl HookRules {
    /// The size that the game has given its main window, as text.
    pub const WINDOW: &str = "retake.window";
    /// The game reads back what it draws. As an option, it has everything drawn.
    pub const READS_BACK: &str = "retake.reads_back";
    /// Something that the game's mixer plays and the sound events leave out, in words.
    pub const UNMIXED: &str = "retake.unmixed";
    /// The game is a page in a browser, which draws at any size by itself.
    pub const PAGE: &str = "retake.page";
    /// When to draw the cursor: `auto`, `on` or `off`.
    pub const CURSOR: &str = "retake.cursor";
    /// The frame before which drawing that no ordered picture needs may be left out.
    pub const DRAWS_FROM: &str = "retake.draws_from";
}

impl Size {
    /// The longest side that a picture may have.
    pub const MAX_SIDE: u32 = 16_384;

    /// A size.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// How many pixels that is.
    pub const fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether both sides are from 1 to [`Size::MAX_SIDE`].
    pub fn is_valid(self) -> bool {
        [self.width, self.height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let side = |side: &str| side.trim().parse().ok();
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self::new(side(width)?, side(height)?)))
            .filter(|size| size.is_valid())
            .ok_or_else(|| {
                ParseError::new(text, "a size such as 1920x1080, with sides from 1 to 16384")
            })
    }
}
