use super::{play, scene, start};
use retake_cutscene::{ActiveScene, Frame, Rate, SceneEvent, SoundRequest, Stage};

fn describe(event: &SceneEvent) -> Option<String> {
    let SceneEvent::Sound(sound) = event else { return None };
    Some(match sound {
        SoundRequest::Play { element, volume, .. } => format!("play {element} at {volume}"),
        SoundRequest::Fade { element, volume, over, .. } => {
            format!("fade {element} to {volume} in {over:?}")
        }
        SoundRequest::Stop { element, .. } => format!("stop {element}"),
        other => panic!("{other:?}"),
    })
}

fn heard(mut playing: ActiveScene) -> Vec<String> {
    let events = play(&mut playing).into_iter();
    events.filter_map(|(frame, event)| Some(format!("{frame}: {}", describe(&event)?))).collect()
}

const CONCERT: &str = r#"
    <step type="deactivate"><music ID="0"/></step>
    <step type="activate"><music ID="1"/></step>
    <step type="wait" duration="1000"><step type="activate"><fx ID="1"/></step></step>
    <step type="wait" duration="2000"><step type="activate"><music ID="2"/></step></step>"#;

#[test]
fn music_replaces_music_and_deactivating_any_stops_it() {
    let stop = r#"<step type="wait" duration="3000"><step type="deactivate"><music ID="0"/></step></step>"#;
    assert_eq!(
        heard(start(&format!("{CONCERT}{stop}"), "10")),
        [
            "0: play music 1 at 1",
            "10: play fx 1 at 1",
            "20: stop music 1",
            "20: play music 2 at 0.5",
            "30: stop music 2"
        ]
    );
}

#[test]
fn music_that_fades_in_starts_silent_whichever_step_is_written_first() {
    let music = r#"<step type="activate"><music ID="1"/></step>"#;
    let fade = r#"<step type="fade" from="0" to="0.8" duration="2000"><music ID="1"/></step>"#;
    for steps in [[music, fade], [fade, music]] {
        let heard = heard(start(&steps.concat(), "10"));
        assert_eq!(heard, ["0: play music 1 at 0", "0: fade music 1 to 0.8 in 2s"]);
    }
}

#[test]
fn skipping_starts_only_the_music_that_remains() {
    let skipped =
        |mut playing: ActiveScene| playing.skip().iter().filter_map(describe).collect::<Vec<_>>();
    let mut playing = start(CONCERT, "10");
    assert_eq!(skipped(playing.clone()), ["play music 2 at 0.5"]);
    playing.advance_to(Frame(3));
    assert_eq!(skipped(playing), ["stop music 1", "play music 2 at 0.5"]);
}

#[test]
fn music_that_the_stage_has_active_plays_from_the_start() {
    let stage =
        Stage::parse("stage.xml", r#"<stage><music ID="1" active="true"/></stage>"#).unwrap();
    let playing = ActiveScene::new(
        scene(r#"<step type="wait" duration="0"/>"#),
        stage.world(),
        Rate::default(),
    );
    assert_eq!(heard(playing), ["0: play music 1 at 1"]);
}

/// What is heard of some steps that run a second into the first music.
fn heard_later(steps: &str) -> Vec<String> {
    let music = r#"<step type="activate"><music ID="1"/></step>"#;
    let steps = format!(r#"{music}<step type="wait" duration="1000">{steps}</step>"#);
    heard(start(&steps, "10")).split_off(1)
}

#[test]
fn a_fade_of_music_that_is_playing_starts_where_the_scene_says() {
    let fade = |how| format!(r#"<step type="fade" {how}><music ID="1"/></step>"#);
    for steps in [
        fade("from='0' to='0.8' duration='2000'"),
        fade("to='0'") + &fade("to='0.8' duration='2000'"),
    ] {
        let expected = ["10: fade music 1 to 0 in 0ns", "11: fade music 1 to 0.8 in 1.9s"];
        assert_eq!(heard_later(&steps), expected);
    }
    assert_eq!(heard_later(&fade("to='0.5'")), ["10: fade music 1 to 0.5 in 0ns"]);
}

#[test]
fn music_that_stops_as_it_fades_does_not_flare_up() {
    let steps = r#"<step type="fade" to="0"><music ID="1"/></step>
        <step type="deactivate"><music ID="1"/></step>"#;
    assert_eq!(heard_later(steps), ["10: stop music 1"]);
}
