//! What a replay is compared with.

use std::fmt;

records! {
    /// A side of a run that is checked by itself.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum Aspect {
        /// The values that an SDK game names as its state.
        State,
        /// Sound events, and the samples of a game's own mixer.
        Sound,
        /// What a hooked game asks to have drawn.
        Picture,
        /// When and how the run ends.
        Exit,
    }

    /// A digest of one aspect over the frames since its last check.
    #[derive(Copy)]
    pub struct Check {
        /// What was digested.
        pub aspect: Aspect,
        /// The low bytes of the hash.
        pub digest: [u8; 2],
    }

    /// One byte of the hash of a single frame's state, which dates a desync to its frame.
    #[derive(Copy)]
    pub struct Trace(pub u8);

    /// The brightness of some cells of a picture. Unlike a digest, it can be compared loosely, and
    /// so holds on another renderer.
    #[doc(hidden)]
    pub struct Thumbnail {
        /// Two cells to a byte, the first in the low half: a third of the level, modulo 16.
        pub cells: Vec<u8>,
    }
}

impl Thumbnail {
    /// That of cells with these levels.
    pub fn of(levels: impl IntoIterator<Item = u8>) -> Self {
        let steps = Vec::from_iter(levels.into_iter().map(|level| level / 3 % 16));
        Self {
            cells: steps
                .chunks(2)
                .map(|it| it.iter().rfold(0, |byte, step| byte << 4 | step))
                .collect(),
        }
    }

    /// Levels that differ by up to 3 always agree, and those that differ by 6 to 42 never do.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_near = |a: u8, b: u8| matches!(a.wrapping_sub(b) % 16, 0 | 1 | 15);
        let mut pairs = self.cells.iter().zip(&other.cells);
        self.cells.len() == other.cells.len()
            && pairs.all(|(a, b)| is_near(*a, *b) && is_near(a >> 4, b >> 4))
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::State => "state",
            Self::Sound => "sound",
            Self::Picture => "picture",
            Self::Exit => "exit",
        })
    }
}
