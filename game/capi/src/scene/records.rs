//! A scene's cast and events, as a C program reads them.

use super::SceneHandle;
use crate::boundary::Text;
use crate::status::misuse;
use retake_cutscene::{self as cutscene, ActiveStep, Element, Role, SceneEvent, SoundRequest};
use retake_sdk::Result;

/// The header numbers them from 1.
const ROLES: [Role; 5] = [Role::Camera, Role::Entity, Role::Ui, Role::Music, Role::Fx];

const STARTED: i32 = 0;
const ENDED: i32 = 1;
const PLAY: i32 = 2;
const FADE: i32 = 3;
const STOP: i32 = 4;

#[repr(C)]
pub struct Actor {
    size: usize,
    role: i32,
    id: Text,
    file: Text,
    active: bool,
    x: f64,
    y: f64,
    speed: f64,
    zoom: f64,
    turn: f64,
    level: f64,
    text: Text,
    typed_bytes: usize,
}

#[derive(Default)]
#[repr(C)]
pub struct Event {
    size: usize,
    what: i32,
    role: i32,
    id: Text,
    file: Text,
    step: usize,
    kind: Text,
    marker: Text,
    volume: f32,
    fade_ms: u32,
}

pub fn element(role: i32, id: Text) -> Result<Element> {
    let known = (1..).zip(ROLES).find(|&(number, _)| number == role);
    let unknown = || misuse(format!("an actor's role is {role}: use one such as RETAKE_ENTITY"));
    Ok(Element::new(known.ok_or_else(unknown)?.1, &id.read()))
}

fn role_of(element: &Element) -> i32 {
    (1..).zip(ROLES).find(|&(_, role)| role == element.role()).map_or(0, |(number, _)| number)
}

impl Actor {
    pub fn of(element: &Element, blend: f32, handle: &SceneHandle) -> Self {
        let actor = handle.scene.world().actor(element, blend);
        let cutscene::Actor { active, x, y, speed, zoom, turn, level, .. } = actor;
        Self {
            size: size_of::<Self>(),
            role: role_of(element),
            id: handle.strings.get(element.id()),
            file: handle.file(element),
            active,
            x,
            y,
            speed,
            zoom,
            turn,
            level,
            text: handle.strings.get(&*actor.text),
            typed_bytes: actor.typed_text().len(),
        }
    }

    pub fn read(&self) -> Result<(Element, cutscene::Actor)> {
        let element = element(self.role, self.id)?;
        let numbers = [self.x, self.y, self.speed, self.zoom, self.turn, self.level];
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(misuse(format!("{element} has a number that is not finite")));
        }
        let mut actor = cutscene::Actor::new(element.role());
        [actor.x, actor.y, actor.speed, actor.zoom, actor.turn, actor.level] = numbers;
        (actor.active, actor.text) = (self.active, self.text.read().into());
        Ok((element, actor))
    }
}

impl Event {
    /// Unless it is of a kind that the header lacks.
    pub fn of(event: &SceneEvent, handle: &SceneHandle) -> Option<Self> {
        let about = |what, element: Option<&Element>| Self {
            size: size_of::<Self>(),
            what,
            role: element.map_or(0, role_of),
            id: handle.strings.get(element.map_or("", Element::id)),
            file: element.map(|element| handle.file(element)).unwrap_or_default(),
            kind: Text::of(c""),
            ..Self::default()
        };
        let of_step = |what, step: &ActiveStep| Self {
            step: step.index(),
            kind: handle.strings.get(step.kind()),
            marker: handle.text(step.marker()),
            ..about(what, step.target())
        };
        Some(match event {
            SceneEvent::Started(step) => of_step(STARTED, step),
            SceneEvent::Ended(step) => of_step(ENDED, step),
            SceneEvent::Sound(SoundRequest::Play { element, volume, .. }) => {
                Self { volume: *volume as f32, ..about(PLAY, Some(element)) }
            }
            SceneEvent::Sound(SoundRequest::Fade { element, volume, over, .. }) => {
                let fade_ms = over.as_millis().try_into().unwrap_or(u32::MAX);
                Self { volume: *volume as f32, fade_ms, ..about(FADE, Some(element)) }
            }
            SceneEvent::Sound(SoundRequest::Stop { element, .. }) => about(STOP, Some(element)),
            _ => return None,
        })
    }
}
