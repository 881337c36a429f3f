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
