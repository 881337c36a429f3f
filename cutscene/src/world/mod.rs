//! The cast of a scene, and what each kind of step does to it.

mod actor;
mod sound;

pub use actor::Actor;
pub use sound::SoundRequest;

use crate::ease::Curve;
use crate::step::{Kind, SceneStep};
use crate::tween::{Interval, Tween};
use crate::{Element, Role};
use actor::ActorTweens;
use sound::Request;
use std::collections::HashMap;
use std::time::Duration;

/// Where the cast is and how it looks. An element that was never [`set`](Self::set) starts as
/// [`Actor::new`] has it.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// In the order in which they appeared.
    parts: Vec<(Element, ActorTweens)>,
    indices: HashMap<Element, usize>,
    music: Option<Element>,
    requests: Vec<(Request, Element)>,
    /// The times of the frame before this one, and of this one.
    before: Duration,
    now: Duration,
}

impl World {
    /// Adds an element, or puts one where the game has it. Music that is set active is taken to be
    /// playing already.
    pub fn set(&mut self, element: Element, actor: Actor) {
        if element.role() == Role::Music && actor.active {
            self.music = Some(element.clone());
        } else if self.music.as_ref() == Some(&element) {
            self.music = None;
        }
        *self.part_mut(&element) = ActorTweens::still(actor);
    }

    /// An element, `blend` of the way from the frame before (0) to this frame (1).
    pub fn actor(&self, element: &Element, blend: f32) -> Actor {
        match self.indices.get(element) {
            Some(&index) => self.parts[index].1.at(self.time(blend)),
            None => Actor::new(element.role()),
        }
    }

    /// Every element, in the order in which they were set or first acted on.
    pub fn actors(&self, blend: f32) -> impl Iterator<Item = (&Element, Actor)> {
        let time = self.time(blend);
        self.parts.iter().map(move |(element, part)| (element, part.at(time)))
    }

    /// The music that is playing.
    pub fn music(&self) -> Option<&Element> {
        self.music.as_ref()
    }

    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    /// The music that the game has been told to play, which lags [`Self::music`] only before the
    /// first frame.
    pub(crate) fn heard_music(&self) -> Option<Element> {
        self.music.clone().filter(|music| !self.requests.contains(&(Request::Play, music.clone())))
    }

    /// Begins the frame that is at this time.
    pub(crate) fn begin_frame(&mut self, now: Duration) {
        self.before = std::mem::replace(&mut self.now, now).min(now);
    }

    /// Holds everything where it is, and sets the clock to 0 for another scene.
    pub(crate) fn rewind(&mut self) {
        for (_, part) in &mut self.parts {
            *part = ActorTweens {
                full_level: part.full_level,
                ..ActorTweens::still(part.at(self.now))
            };
        }
        (self.before, self.now) = (Duration::ZERO, Duration::ZERO);
    }

    /// How long a move that starts then takes at its target's speed. Rounding down keeps a sum
    /// that is exactly on a frame from landing on the next.
    pub(crate) fn travel_time(&mut self, step: &SceneStep, start: Duration) -> Duration {
        let Some(target) = &step.target else { return Duration::ZERO };
        let part = self.part_mut(target);
        let [dx, dy] = match step.kind {
            Kind::MoveTo => [0, 1].map(|axis| step.point[axis] - part.position[axis].at(start)),
            _ => step.point,
        };
        let distance = (dx * dx + dy * dy).sqrt() * step.curve.legs();
        Duration::from_nanos((distance * 1e9 / part.speed) as u64)
    }

    /// Starts a step.
    pub(crate) fn apply(&mut self, step: &SceneStep, during: Interval) {
        let Some(target) = &step.target else { return };
        match (step.kind, target.role()) {
            (Kind::Activate | Kind::ActivateAt, _) => {
                self.activate(target);
                if step.kind == Kind::ActivateAt {
                    self.part_mut(target).position = step.point.map(Tween::still);
                }
            }
            (Kind::Deactivate, Role::Music) => self.stop_music(),
            (Kind::Deactivate, _) => {
                self.request_if_playing(Request::Stop, target);
                self.part_mut(target).deactivate();
            }
            (Kind::Move | Kind::MoveTo, _) => {
                for (axis, value) in self.part_mut(target).position.iter_mut().zip(step.point) {
                    let origin = if step.kind == Kind::Move { axis.at(during.start) } else { 0.0 };
                    axis.glide(origin + value, during, step.curve);
                }
            }
            (Kind::Text, _) => {
                let part = self.part_mut(target);
                (part.text, part.typed) = (step.text.clone(), Tween::still(0.0));
                part.typed.glide(1.0, during, Curve::default());
            }
            (Kind::Fade | Kind::Zoom | Kind::Turn, role) => {
                // A mixer fades in a straight line.
                let curve = if role.is_sound() { Curve::default() } else { step.curve };
                for tween in self.tweens(step.kind, target) {
                    if let Some(from) = step.from {
                        *tween = Tween::still(from);
                    }
                    tween.glide(step.to, during, curve);
                }
                let jumps = step.from.is_some() || during.start == during.end;
                self.request_if_playing(if jumps { Request::Jump } else { Request::Fade }, target);
            }
            (Kind::Wait | Kind::Marker | Kind::Own, _) => {}
        }
    }

    /// Leaves things as a step that was to last `during` would have.
    pub(crate) fn finish(&mut self, step: &SceneStep, during: Interval) {
        let Some(target) = &step.target else { return };
        self.tweens(step.kind, target).iter_mut().for_each(|tween| tween.finish(during));
        if step.kind == Kind::Fade {
            self.request_if_playing(Request::Fade, target);
        }
    }

    pub(crate) fn activate(&mut self, element: &Element) {
        if element.role().is_sound() {
            self.play(element);
        }
        self.part_mut(element).active = true;
    }

    fn request_if_playing(&mut self, request: Request, element: &Element) {
        if element.role().is_sound() && self.part_mut(element).active {
            self.requests.push((request, element.clone()));
        }
    }

    /// What a kind of step changes little by little.
    fn tweens(&mut self, kind: Kind, element: &Element) -> &mut [Tween] {
        let part = self.part_mut(element);
        std::slice::from_mut(match kind {
            Kind::Move | Kind::MoveTo => return &mut part.position,
            Kind::Fade => &mut part.level,
            Kind::Zoom => &mut part.zoom,
            Kind::Turn => &mut part.turn,
            Kind::Text => &mut part.typed,
            _ => return &mut [],
        })
    }

    fn part_mut(&mut self, element: &Element) -> &mut ActorTweens {
        let index = self.indices.get(element).copied().unwrap_or_else(|| {
            self.indices.insert(element.clone(), self.parts.len());
            self.parts.push((element.clone(), ActorTweens::still(Actor::new(element.role()))));
            self.parts.len() - 1
        });
        &mut self.parts[index].1
    }

    fn time(&self, blend: f32) -> Duration {
        match f64::from(blend) {
            blend @ 0.0..1.0 => self.before + (self.now - self.before).mul_f64(blend),
            ..0.0 => self.before,
            _ => self.now,
        }
    }
}
