//! The library, as a game uses it.

mod curves;
mod director;
mod laws;
mod reading;
mod sounds;
mod steps;

use retake_cutscene::{ActiveScene, Actor, Element, Scene, SceneEvent, Stage};

const STAGE: &str = r#"<stage width="200" height="100">
  <entity ID="1" x="100" y="50"/>
  <entity ID="2" speed="50" active="false"/>
  <UI_element ID="1" text="Hello"/>
  <music ID="1"/><music ID="2" volume="0.5"/><fx ID="1"/>
</stage>"#;

fn scene(steps: &str) -> Scene {
    Scene::parse("scene.xml", &format!("<cutscene>{steps}</cutscene>"), &["Talk"]).unwrap()
}

fn start(steps: &str, fps: &str) -> ActiveScene {
    let world = Stage::parse("stage.xml", STAGE).unwrap().world();
    ActiveScene::new(scene(steps), world, fps.parse().unwrap())
}

/// Plays to the end, and gives each event with its frame.
fn play(playing: &mut ActiveScene) -> Vec<(u64, SceneEvent)> {
    let frames = (0..).map_while(|frame| (!playing.is_over()).then(|| (frame, playing.advance())));
    frames.flat_map(|(frame, events)| events.into_iter().map(move |event| (frame, event))).collect()
}

fn entity(playing: &ActiveScene, id: &str) -> Actor {
    playing.world().actor(&Element::entity(id), 1.0)
}

fn cast(playing: &ActiveScene) -> Vec<(Element, Actor)> {
    playing.world().actors(1.0).map(|(element, actor)| (element.clone(), actor)).collect()
}
