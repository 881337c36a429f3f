//! A resizable window and its keyboard.

use crate::Key;
use anyhow::{Result, anyhow};
use minifb::{InputCallback, ScaleMode, WindowOptions};
use retake_events::Size;
use std::sync::mpsc::{self, Receiver, Sender};

/// A window that shows RGBA pictures. It never waits: the caller keeps the pace.
pub struct Window {
    window: minifb::Window,
    presses: Receiver<Key>,
    pressed: Vec<Key>,
    converted: Vec<u32>,
}

/// Catches a key that goes down and up again between two polls.
struct Presses(Sender<Key>);

impl InputCallback for Presses {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        if down {
            // The receiver goes only with the window.
            self.0.send(key).ok();
        }
    }
}

impl Window {
    /// Opens a window.
    pub fn open(title: &str, size: Size) -> Result<Self> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::AspectRatioStretch,
            ..WindowOptions::default()
        };
        let mut window =
            minifb::Window::new(title, size.width as usize, size.height as usize, options)
                .map_err(|error| {
                    anyhow!("cannot open a window; is there a display? ({error:?})")
                })?;
        window.set_target_fps(0);
        let (sender, presses) = mpsc::channel();
        window.set_input_callback(Box::new(Presses(sender)));
        Ok(Self { window, presses, pressed: Vec::new(), converted: Vec::new() })
    }

    /// False once the player has closed it.
    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    /// Its size now.
    pub fn size(&self) -> Size {
        let (width, height) = self.window.get_size();
        let side = |side: usize| side.clamp(1, Size::MAX_SIDE as usize) as u32;
        Size::new(side(width), side(height))
    }

    /// Changes the text in its title bar.
    pub fn set_title(&mut self, title: &str) {
        self.window.set_title(&title.replace('\0', ""));
    }

    /// Reads the keyboard. Call it once a step.
    pub fn poll(&mut self) {
        self.window.update();
        self.pressed.clear();
        self.pressed.extend(self.presses.try_iter());
    }

    /// The keys that went down between the last two polls, in order.
    pub fn pressed(&self) -> &[Key] {
        &self.pressed
    }

    /// Whether a key is held, or was tapped between the last two polls.
    pub fn is_down(&self, key: Key) -> bool {
        self.window.is_key_down(key) || self.pressed.contains(&key)
    }

    /// Shows packed RGBA rows, top first, fitted to the window.
    pub fn show(&mut self, rgba: &[u8], size: Size) -> Result<()> {
        let pixels = rgba.as_chunks::<4>().0.iter();
        self.converted.clear();
        self.converted.extend(pixels.map(|&pixel| u32::from_be_bytes(pixel) >> 8));
        self.window
            .update_with_buffer(&self.converted, size.width as usize, size.height as usize)
            .map_err(|error| anyhow!("cannot draw in the window ({error:?})"))
    }
}
