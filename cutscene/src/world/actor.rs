//! One member of the cast: at an instant, and over time.

use crate::Role;
use crate::tween::Tween;
use std::sync::Arc;
use std::time::Duration;

/// How an element is at one instant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// Whether it is shown or, for music, playing.
    pub active: bool,
    /// Pixels to the right. For the camera, the middle of the view.
    pub x: f64,
    /// Pixels down.
    pub y: f64,
    /// Pixels a second, for a move with no duration.
    pub speed: f64,
    /// How much it is enlarged, or the camera enlarges.
    pub zoom: f64,
    /// Degrees clockwise.
    pub turn: f64,
    /// What `fade` changes, from 0 to 1: opacity, volume, or the camera's brightness.
    pub level: f64,
    /// All of its text.
    pub text: Arc<str>,
    /// How much of the text has been typed out, from 0 to 1.
    pub typed: f64,
}

/// An [`Actor`] over time.
#[derive(Clone, Debug)]
pub(super) struct ActorTweens {
    pub active: bool,
    pub position: [Tween; 2],
    pub speed: f64,
    pub zoom: Tween,
    pub turn: Tween,
    pub level: Tween,
    /// What `level` returns to on deactivation, so that what faded out can come back.
    pub full_level: f64,
    pub text: Arc<str>,
    pub typed: Tween,
}

impl Actor {
    /// As a stage declares it with nothing but an `ID`: shown but not playing, at 0, 0, with a
    /// speed of 150.
    pub fn new(role: Role) -> Self {
        Self {
            active: !role.is_sound(),
            x: 0.0,
            y: 0.0,
            speed: 150.0,
            zoom: 1.0,
            turn: 0.0,
            level: 1.0,
            text: Arc::default(),
            typed: 1.0,
        }
    }

    /// The part of the text that has been typed out.
    pub fn typed_text(&self) -> &str {
        let count = (self.text.chars().count() as f64 * self.typed) as usize;
        self.text.char_indices().nth(count).map_or(&self.text, |(end, _)| &self.text[..end])
    }
}

impl ActorTweens {
    pub fn still(actor: Actor) -> Self {
        Self {
            active: actor.active,
            position: [actor.x, actor.y].map(Tween::still),
            speed: actor.speed,
            zoom: Tween::still(actor.zoom),
            turn: Tween::still(actor.turn),
            level: Tween::still(actor.level),
            full_level: actor.level,
            text: actor.text,
            typed: Tween::still(actor.typed),
        }
    }

    pub fn at(&self, time: Duration) -> Actor {
        let [x, y] = self.position.each_ref().map(|axis| axis.at(time));
        Actor {
            active: self.active,
            x,
            y,
            speed: self.speed,
            // An ease may overshoot.
            zoom: self.zoom.at(time).max(0.0),
            turn: self.turn.at(time),
            level: self.level.at(time).clamp(0.0, 1.0),
            text: self.text.clone(),
            typed: self.typed.at(time),
        }
    }

    pub fn deactivate(&mut self) {
        self.active = false;
        self.level = Tween::still(self.full_level);
    }
}
