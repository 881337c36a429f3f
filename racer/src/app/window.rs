//! The window, and the keys that drive.

use crate::draw::overlay::Overlay;
use crate::game::{NAME, Racer};
use anyhow::{Context, Result};
use retake_canvas::{Font, Typeface};
use retake_sdk::Session;
use retake_window::{Key, Window};

pub struct GameWindow {
    pub native: Window,
    font: Font,
    /// The racer's picture with the menus over it.
    pixels: Vec<u8>,
}

impl GameWindow {
    pub fn open(racer: &mut Racer) -> Result<Self> {
        let native = Window::open(NAME, racer.screen.own_size)
            .context("the racer needs a window, or else --headless")?;
        racer.screen.has_window = true;
        Ok(Self { native, font: Font::new(Typeface::Racing), pixels: Vec::new() })
    }

    /// Tells the session which controls are held.
    pub fn drive(&self, session: &mut Session) {
        let held = |keys: [Key; 2]| keys.into_iter().any(|key| self.native.is_down(key));
        session.set_axis(
            "steer",
            f32::from(held([Key::Right, Key::D])) - f32::from(held([Key::Left, Key::A])),
        );
        session.set_button("throttle", held([Key::Up, Key::W]));
        session.set_button("brake", held([Key::Down, Key::S]));
        session.set_button("boost", held([Key::Space, Key::LeftShift]));
    }

    /// Obeys a key that acts once, as it goes down.
    pub fn press(&self, key: Key, session: &mut Session, racer: &mut Racer) {
        match key {
            // The next step sees a tap, however short.
            Key::Enter => [true, false].into_iter().for_each(|it| session.set_button("skip", it)),
            Key::C => racer.screen.options.camera = racer.screen.options.camera.next(),
            _ => {}
        }
    }

    /// Shows the racer's last picture, with what `decorate` draws over it.
    pub fn show(&mut self, racer: &Racer, decorate: impl FnOnce(&mut Overlay)) -> Result<()> {
        let (picture, size) = racer.screen.picture();
        picture.clone_into(&mut self.pixels);
        decorate(&mut Overlay::new(&mut self.pixels, size, &mut self.font));
        self.native.show(&self.pixels, size)
    }

    /// One race under `rec`, which keeps the pace and has the take.
    pub fn race(mut self, session: &mut Session, racer: &mut Racer) -> Result<()> {
        racer.quits = true;
        while session.frame(racer, std::time::Duration::ZERO)? {
            racer.screen.fault.take().map_or(Ok(()), Err)?;
            self.show(racer, |_| {})?;
            self.native.poll();
            if !self.native.is_open() || self.native.is_down(Key::Escape) {
                break;
            }
            racer.screen.own_size = self.native.size();
            self.native.pressed().iter().for_each(|&key| self.press(key, session, racer));
            self.drive(session);
        }
        Ok(())
    }
}
