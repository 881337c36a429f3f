use super::{play, playback, scene};
use retake_cutscene::{Cue, Frame, Playback, Rate, Sound, Stage};

fn describe(cue: &Cue) -> Option<String> {
    let Cue::Sound(sound) = cue else { return None };
    Some(match sound {
        Sound::Play { element, volume, .. } => format!("play {element} at {volume}"),
        Sound::Fade { element, volume, over, .. } => {
            format!("fade {element} to {volume} in {over:?}")
        }
        Sound::Stop { element, .. } => format!("stop {element}"),
        other => panic!("{other:?}"),
    })
}

fn heard(mut playback: Playback) -> Vec<String> {
    let cues = play(&mut playback).into_iter();
    cues.filter_map(|(frame, cue)| Some(format!("{frame}: {}", describe(&cue)?))).collect()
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
        heard(playback(&format!("{CONCERT}{stop}"), "10")),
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
    let start = r#"<step type="activate"><music ID="1"/></step>"#;
    let fade = r#"<step type="fade" from="0" to="0.8" duration="2000"><music ID="1"/></step>"#;
    for steps in [[start, fade], [fade, start]] {
        let heard = heard(playback(&steps.concat(), "10"));
        assert_eq!(heard, ["0: play music 1 at 0", "0: fade music 1 to 0.8 in 2s"]);
    }
}

#[test]
fn skipping_starts_only_the_music_that_remains() {
    let skipped =
        |mut playback: Playback| playback.skip().iter().filter_map(describe).collect::<Vec<_>>();
    let mut playback = playback(CONCERT, "10");
    assert_eq!(skipped(playback.clone()), ["play music 2 at 0.5"]);
    playback.step_to(Frame(3));
    assert_eq!(skipped(playback), ["stop music 1", "play music 2 at 0.5"]);
}

#[test]
fn music_that_the_stage_has_active_plays_from_the_start() {
    let stage =
        Stage::parse("stage.xml", r#"<stage><music ID="1" active="true"/></stage>"#).unwrap();
    let playback =
        Playback::new(scene(r#"<step type="wait" duration="0"/>"#), stage.world(), Rate::default());
    assert_eq!(heard(playback), ["0: play music 1 at 1"]);
}
