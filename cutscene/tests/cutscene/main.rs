//! The library, as a game uses it.

mod curves;
mod director;
mod laws;
mod reading;
mod sounds;
mod steps;

use retake_cutscene::{Actor, Cue, Element, Playback, Scene, Stage};

const STAGE: &str = r#"<stage width="200" height="100">
  <entity ID="1" x="100" y="50"/>
  <entity ID="2" speed="50" active="false"/>
  <UI_element ID="1" text="Hello"/>
  <music ID="1"/><music ID="2" volume="0.5"/><fx ID="1"/>
</stage>"#;

fn scene(steps: &str) -> Scene {
    Scene::parse("scene.xml", &format!("<cutscene>{steps}</cutscene>"), &["Talk"]).unwrap()
}

fn playback(steps: &str, fps: &str) -> Playback {
    let world = Stage::parse("stage.xml", STAGE).unwrap().world();
    Playback::new(scene(steps), world, fps.parse().unwrap())
}

/// Plays to the end, and gives each cue with its frame.
fn play(playback: &mut Playback) -> Vec<(u64, Cue)> {
    let frames = (0..).map_while(|frame| (!playback.is_over()).then(|| (frame, playback.step())));
    frames.flat_map(|(frame, cues)| cues.into_iter().map(move |cue| (frame, cue))).collect()
}

fn entity(playback: &Playback, id: &str) -> Actor {
    playback.world().actor(&Element::entity(id), 1.0)
}

fn cast(playback: &Playback) -> Vec<(Element, Actor)> {
    playback.world().actors(1.0).map(|(element, actor)| (element.clone(), actor)).collect()
}
