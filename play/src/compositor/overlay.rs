//! The frame number and the held keys, written on each frame.

use retake_canvas::{Align, Canvas, Font, Pen, Typeface};
use retake_format::script::held_name;
use retake_format::{Event, Frame, InputState, Size};
use std::collections::VecDeque;

/// Follows the input, to say what was held in a frame whose picture comes later.
#[derive(Default)]
pub struct Captions {
    held: InputState,
    /// Input from after the latest frame that was asked about.
    coming: VecDeque<(Frame, Event)>,
}

impl Captions {
    pub fn push(&mut self, frame: Frame, event: &Event) {
        if event.is_input() {
            self.coming.push_back((frame, event.clone()));
        }
    }

    /// Takes in the input up to and including a frame.
    pub fn catch_up(&mut self, frame: Frame) {
        while let Some((_, event)) = self.coming.pop_front_if(|(at, _)| *at <= frame) {
            self.held.apply(&event);
        }
    }

    pub fn of(&mut self, frame: Frame) -> String {
        self.catch_up(frame);
        let names = self.held.events().filter_map(held_name);
        names.fold(frame.to_string(), |caption, name| caption + "  " + &name)
    }
}

pub struct Overlay(Font);

impl Overlay {
    pub fn new() -> Self {
        Self(Font::new(Typeface::Regular))
    }

    /// Writes in the bottom left corner, on a darkened plate.
    pub fn draw(&mut self, text: &str, rgba: &mut [u8], size: Size) {
        let (width, height) = (size.width as usize, size.height as f32);
        let em = (height / 28.0).max(11.0);
        let plate_bytes = ((self.0.width(text, em) + em) as usize).min(width) * 4;
        for row in rgba.rchunks_exact_mut(width * 4).take((em * 1.5) as usize) {
            row[..plate_bytes].iter_mut().for_each(|level| *level /= 4);
        }
        let pen = Pen { size: em, colour: [u8::MAX; 4], align: Align::Left };
        self.0.draw(&mut Canvas::new(rgba, size), text, em / 2.0, height - em * 0.4, pen);
    }
}
