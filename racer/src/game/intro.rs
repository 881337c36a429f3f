//! Plays the cutscene that opens a race.

use crate::draw::lens::Viewpoint;
use crate::draw::overlay::{GOLD, Overlay, PANEL, RED, WHITE, faded};
use crate::race::Race;
use glam::vec2;
use retake_canvas::Align;
use retake_cutscene::{ActiveScene, Actor, Element, Scene, SceneEvent, SoundRequest, World};
use retake_sdk::{Cue, Frame, Rate, Step};
use serde::{Deserialize, Serialize};

/// The scene keeps its own clock, which is fine enough for any rate of steps or pictures.
const TICKS_A_SECOND: u64 = 1000;

/// A scene is a function of time, so this is all that a snapshot needs of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Intro {
    seconds: f32,
}

/// The scene at one moment.
pub struct Pose(ActiveScene);

fn start() -> ActiveScene {
    thread_local! {
        static SCENE: Scene =
            Scene::parse("intro.xml", include_str!("intro.xml"), &[]).expect("the scene is valid");
    }
    let rate = Rate::new(TICKS_A_SECOND, 1).expect("the rate is within the limit");
    ActiveScene::new(SCENE.with(Scene::clone), World::default(), rate)
}

fn tick(seconds: f32) -> Frame {
    Frame(u64::from((seconds * TICKS_A_SECOND as f32) as u32))
}

impl Intro {
    /// Plays a step of the scene, and its sounds. False once it is over.
    pub fn step(&mut self, step: &mut Step) -> bool {
        let Pose(mut playing) = self.pose(0.0);
        self.seconds += step.dt();
        for event in playing.advance_to(tick(self.seconds)) {
            if let SceneEvent::Sound(SoundRequest::Play { element, volume, .. }) = event {
                let sound = format!("racer/{}.wav", element.id());
                step.play(Cue::new(&sound).gain(0.3 * volume as f32));
            }
        }
        !playing.is_over()
    }

    /// The scene as it was `ago` seconds before the last step ended.
    pub fn pose(&self, ago: f32) -> Pose {
        let mut playing = start();
        playing.advance_to(tick(self.seconds - ago));
        Pose(playing)
    }
}

impl Pose {
    fn actor(&self, element: Element) -> Actor {
        self.0.world().actor(&element, 1.0)
    }

    pub fn viewpoint(&self, race: &Race) -> Viewpoint {
        let car = race.player();
        let spot = |entity: &str, height: f32| {
            let Actor { x, y, .. } = self.actor(Element::entity(entity));
            race.track().spot(car.distance + y as f32, car.offset + x as f32, height)
        };
        Viewpoint {
            eye: spot("eye", self.actor(Element::entity("crane")).y as f32),
            target: spot("focus", 1.25),
            zoom: self.actor(Element::camera()).zoom as f32,
        }
    }

    pub fn draw_title(&self, overlay: &mut Overlay, race: &Race) {
        let at = vec2(60.0 + self.actor(Element::ui("title")).x as f32, overlay.extent.y - 170.0);
        let title = race.choices.track.title().to_uppercase();
        overlay.panel(at, vec2(overlay.text_width(&title, 58.0) + 60.0, 76.0), RED);
        overlay.text(&title, at + vec2(28.0, 59.0), Align::Left, 58.0, WHITE);
        let (laps, kilometres) = (race.choices.laps, race.track().length() / 1000.0);
        let facts = format!("{laps} × {kilometres:.2} km");
        overlay.panel(at + vec2(-11.0, 80.0), vec2(230.0, 38.0), PANEL);
        overlay.text(&facts, at + vec2(14.0, 108.0), Align::Left, 25.0, GOLD);
    }

    pub fn draw_fade(&self, overlay: &mut Overlay) {
        overlay.tint(faded([0, 0, 0, 255], 1.0 - self.actor(Element::camera()).level as f32));
    }
}
