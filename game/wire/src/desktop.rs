//! What a game on a private X server and the player's window say to each other. Both are the hook,
//! in two processes of one run, so these are no part of the protocol that stays stable.

use retake_events::{Event, Layout, Name, SampleRate, Size};

/// From the game to the window.
#[derive(Clone, Debug, PartialEq)]
pub enum ToDesktop {
    /// The game gave its window this title.
    Title(Name),
    /// The game gave its window this size, which the player may or may not change.
    Size(Size, bool),
    /// A picture is in the next slot.
    Picture(Layout),
    /// A frame's sound, left and right in turn.
    Samples(SampleRate, Vec<f32>),
    /// The cursor has this image, or else the usual one.
    Cursor(Option<CursorImage>),
    /// The game has captured the mouse, or let it go.
    Capture(bool),
}

/// From the window to the game.
#[derive(Clone, Debug, PartialEq)]
pub enum FromDesktop {
    /// The first message: the window can be opened.
    Ready,
    /// The player did something.
    Event(Event),
    /// The oldest picture's slot is free again.
    Release,
    /// Something that the user should know.
    Notice(Name),
    /// The player's display shows so many pictures a second.
    Refresh(u32),
}

/// A mouse cursor.
#[derive(Clone, Debug, PartialEq)]
pub struct CursorImage {
    /// How large it is.
    pub size: Size,
    /// The pixel that points, from the left.
    pub x: u32,
    /// And from the top.
    pub y: u32,
    /// Row by row, with alpha in the high byte and blue in the low one.
    pub pixels: Vec<u32>,
}
