//! Playing a cutscene.

mod records;

use crate::boundary::{Array, Strings, Text, Versioned, present};
use crate::status::{Status, handle, misuse, more, quiet};
use records::{Actor, Event, element};
use retake_cutscene::{ActiveScene, ActiveStep, Element, Frame, Rate, Scene, SceneEvent, Stage};
use retake_sdk::Result;
use std::sync::Arc;

#[repr(C)]
pub struct SceneSetup {
    size: usize,
    path: Text,
    xml: Text,
    stage_path: Text,
    stage_xml: Text,
    cast: Array<Actor>,
    cast_count: usize,
    kinds: Text,
    rate: Text,
}

pub struct SceneHandle {
    scene: ActiveScene,
    stage: Option<Arc<Stage>>,
    /// The cast in order, which the world can only go through from its start.
    cast: Vec<Element>,
    /// What the last frame gave, and the same for C.
    events: Vec<SceneEvent>,
    records: Vec<Event>,
    strings: Strings,
}

type Handle<'h> = Option<&'h mut SceneHandle>;

impl SceneHandle {
    fn new(scene: ActiveScene, stage: Option<Arc<Stage>>) -> Self {
        let cast = scene.world().actors(1.0).map(|(element, _)| element.clone()).collect();
        Self { scene, stage, cast, events: vec![], records: vec![], strings: Strings::default() }
    }

    /// Also says whether there is more to play.
    fn run(&mut self, frames: impl FnOnce(&mut ActiveScene) -> Vec<SceneEvent>) -> bool {
        self.strings.tidy();
        self.events = frames(&mut self.scene);
        self.records = self.events.iter().filter_map(|event| Event::of(event, self)).collect();
        // Only a step brings a new member in.
        if !self.events.is_empty() {
            let members = self.scene.world().actors(1.0).skip(self.cast.len());
            self.cast.extend(members.map(|(element, _)| element.clone()));
        }
        !self.scene.is_over()
    }

    fn step(&self, index: usize) -> Option<&ActiveStep> {
        let in_events = self.events.iter().filter_map(|event| match event {
            SceneEvent::Started(step) | SceneEvent::Ended(step) => Some(step),
            _ => None,
        });
        self.scene.active_steps().chain(in_events).find(|step| step.index() == index)
    }

    fn text(&self, text: Option<&str>) -> Text {
        text.map(|text| self.strings.get(text)).unwrap_or_default()
    }

    fn file(&self, element: &Element) -> Text {
        self.text(self.stage.as_ref().and_then(|stage| stage.file(element)))
    }
}

impl SceneSetup {
    fn open(&self) -> Result<SceneHandle> {
        let unreadable = |error: retake_cutscene::Error| misuse(error.to_string());
        let name = |path: &Text, usual: &str| {
            path.given().map_or(usual.into(), |_| path.read().into_owned())
        };
        let stage = match (self.stage_xml.given(), self.stage_path.given()) {
            (Some(_), _) => {
                Some(Stage::parse(&name(&self.stage_path, "the stage"), &self.stage_xml.read()))
            }
            (None, Some(_)) => Some(Stage::load(self.stage_path.path()?)),
            (None, None) => None,
        };
        let stage = stage.transpose().map_err(unreadable)?;
        let kinds = self.kinds.read();
        let kinds = Vec::from_iter(kinds.split_whitespace());
        let scene = match self.xml.given() {
            Some(_) => Scene::parse(&name(&self.path, "the scene"), &self.xml.read(), &kinds),
            None => Scene::load(self.path.path()?, &kinds),
        };
        let rate = self.rate.given().map(|_| self.rate.read().parse::<Rate>()).transpose();
        let rate = rate.map_err(|error| misuse(error.to_string()))?.unwrap_or_default();
        let mut world = stage.as_ref().map(Stage::world).unwrap_or_default();
        for member in self.cast.read_versioned(self.cast_count)? {
            let (element, actor) = member.read()?;
            world.set(element, actor);
        }
        let scene = ActiveScene::new(scene.map_err(unreadable)?, world, rate);
        Ok(SceneHandle::new(scene, stage.map(Arc::new)))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_open(setup: Versioned<SceneSetup>) -> Option<Box<SceneHandle>> {
    handle(|| setup.read()?.open())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_copy(scene: Handle) -> Option<Box<SceneHandle>> {
    handle(|| present(scene).map(|it| SceneHandle::new(it.scene.clone(), it.stage.clone())))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_close(scene: Option<Box<SceneHandle>>) {
    drop(scene);
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_advance(scene: Handle) -> Status {
    more(|| Ok(present(scene)?.run(ActiveScene::advance)))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_advance_to(scene: Handle, frame: u64) -> Status {
    more(|| Ok(present(scene)?.run(|scene| scene.advance_to(Frame(frame).min(Frame::MAX)))))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_skip(scene: Handle) -> Status {
    more(|| Ok(present(scene)?.run(ActiveScene::skip)))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_event_at(scene: Handle<'_>, index: usize) -> Option<&Event> {
    quiet(|| Ok(present(scene)?.records.get(index)))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_attribute(scene: Handle, step: usize, name: Text) -> Text {
    quiet(|| {
        present(scene)
            .map(|it| it.text(it.step(step).and_then(|step| step.attribute(&name.read()))))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_finish(scene: Handle, step: usize) {
    quiet(|| {
        let handle = present(scene)?;
        if let Some(step) = handle.step(step).cloned() {
            handle.scene.finish(&step);
        }
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_actor_at(
    scene: Handle,
    index: usize,
    blend: f32,
    out: Versioned<Actor>,
) -> bool {
    quiet(|| {
        let handle = present(scene)?;
        let Some(element) = handle.cast.get(index) else { return Ok(false) };
        out.write(Actor::of(element, blend, handle)).map(|()| true)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_scene_actor(
    scene: Handle,
    role: i32,
    id: Text,
    blend: f32,
    out: Versioned<Actor>,
) {
    quiet(|| out.write(Actor::of(&element(role, id)?, blend, present(scene)?)));
}
