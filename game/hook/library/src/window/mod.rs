//! What the player does and sees.

pub mod route;
pub mod sdl;
pub mod x11;

use retake_events::Size;
use retake_hook_core::Lock;

/// The size of the window that OpenGL draws on, once that is known.
pub static WINDOW_SIZE: Lock<Option<Size>> = Lock::new(None);
