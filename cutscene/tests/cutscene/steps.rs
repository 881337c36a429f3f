use super::{cast, entity, play, start};
use retake_cutscene::{ActiveScene, Element, Frame, Rate, SceneEvent};

fn start_frames(steps: &str, fps: &str) -> Vec<u64> {
    let events = play(&mut start(steps, fps)).into_iter();
    events
        .filter_map(|(frame, event)| matches!(event, SceneEvent::Started(_)).then_some(frame))
        .collect()
}

/// The steps in turn, each inside the one before.
fn chain(steps: &[&str]) -> String {
    steps.concat() + &"</step>".repeat(steps.len())
}

const MARK: &str = r#"<step type="marker" name="here">"#;

#[test]
fn a_wait_of_two_seconds_is_exactly_120_frames() {
    assert_eq!(
        start_frames(&chain(&[r#"<step type="wait" duration="2000">"#, MARK]), "60"),
        [0, 120]
    );
}

#[test]
fn times_add_up_unrounded() {
    let wait = r#"<step type="wait" duration="10">"#;
    assert_eq!(
        start_frames(&chain(&[wait, wait, wait, wait, wait, MARK]), "60"),
        [0, 1, 2, 2, 3, 3]
    );
    // Each takes two thirds of a second, which no decimal is.
    let walk = r#"<step type="move" x="100"><entity ID="1"/>"#;
    assert_eq!(start_frames(&chain(&[walk, walk, walk, MARK]), "60"), [0, 40, 80, 120]);
}

#[test]
fn a_move_runs_at_its_targets_speed_unless_it_has_a_duration() {
    for (step, end_frame) in [
        (r#"<step type="move" x="90" y="-120"><entity ID="1"/>"#, 10),
        (r#"<step type="move" x="90" y="-120" duration="-1"><entity ID="2"/>"#, 30),
        (r#"<step type="move" x="90" y="-120" duration="500"><entity ID="2"/>"#, 5),
        (r#"<step type="move_to" x="400" y="50"><entity ID="1"/>"#, 20),
        (r#"<step type="move" x="150" swing="1"><entity ID="1"/>"#, 30),
        (r#"<step type="move"><entity ID="1"/>"#, 0),
        (r#"<step type="activate" duration="500"><entity ID="1"/>"#, 0),
    ] {
        assert_eq!(start_frames(&chain(&[step, MARK]), "10"), [0, end_frame], "{step}");
    }
}

#[test]
fn a_move_ends_exactly_on_the_spot_and_a_missing_coordinate_is_0() {
    for fps in ["1", "7", "29.97", "1000"] {
        let step = r#"<step type="move_to" x="0.1" ease="overshoot"><entity ID="1"/></step>"#;
        let mut playing = start(step, fps);
        play(&mut playing);
        let actor = entity(&playing, "1");
        assert_eq!((actor.x, actor.y), (0.1, 0.0), "{fps}");
    }
}

#[test]
fn each_gradual_step_changes_its_own_value() {
    let steps = r#"
        <step type="move" x="80" duration="1000" ease="in"><camera/></step>
        <step type="zoom" to="3" duration="1000"><camera/></step>
        <step type="fade" from="0.5" to="0" duration="1000"><entity ID="1"/></step>
        <step type="turn" to="90" duration="1000"><entity ID="1"/></step>
        <step type="text" text="éa\nb" duration="1000"><UI_element ID="1"/></step>"#;
    let mut playing = start(steps, "10");
    playing.advance_to(Frame(5));
    let camera = playing.world().actor(&Element::camera(), 1.0);
    assert_eq!((camera.x, camera.y, camera.zoom), (120.0, 50.0, 2.0));
    assert_eq!((entity(&playing, "1").level, entity(&playing, "1").turn), (0.25, 45.0));
    let text = playing.world().actor(&Element::ui("1"), 1.0);
    assert_eq!((&*text.text, text.typed_text()), ("éa\nb", "éa"));
}

#[test]
fn what_faded_out_is_seen_again_once_it_has_been_deactivated() {
    let steps = ["fade\" to=\"0", "deactivate", "activate"]
        .map(|kind| format!(r#"<step type="{kind}"><entity ID="1"/></step>"#));
    let mut playing = start(&steps.concat(), "10");
    playing.advance();
    assert_eq!((entity(&playing, "1").active, entity(&playing, "1").level), (true, 1.0));
}

#[test]
fn between_two_frames_a_corner_is_followed_and_a_jump_is_not_smeared() {
    let steps = chain(&[
        r#"<step type="move" x="40" duration="500"><entity ID="1"/>"#,
        r#"<step type="move" y="40" duration="500"><entity ID="1"/>"#,
        r#"<step type="activate_at" x="7"><entity ID="2"/>"#,
    ]);
    let mut playing = start(&steps, "1");
    playing.advance_to(Frame(1));
    let at = |id, blend| {
        let actor = playing.world().actor(&Element::entity(id), blend);
        (actor.x, actor.y)
    };
    assert_eq!(
        [0.0, 0.25, 0.75].map(|blend| at("1", blend)),
        [(100.0, 50.0), (120.0, 50.0), (140.0, 70.0)]
    );
    assert_eq!(at("2", 0.25), (7.0, 0.0));
}

#[test]
fn the_game_reads_and_finishes_the_steps_that_wait_for_it() {
    let steps = chain(&[
        r#"<step type="talk" duration="-1" Line="Halt!"><entity ID="2"/>"#,
        r#"<step type="wait" duration="-1">"#,
        r#"<step type="move" x="1500"><entity ID="1"/>"#,
    ]);
    let mut playing = start(&steps, "10");
    playing.advance_to(Frame(1000));
    let talk = playing.active_steps().next().unwrap().clone();
    assert_eq!((talk.kind(), talk.attribute("line"), talk.end()), ("Talk", Some("Halt!"), None));
    assert_eq!(talk.target(), Some(&Element::entity("2")));

    let mut finish_and_step = || {
        let step = playing.active_steps().next().unwrap().clone();
        playing.finish(&step);
        playing.advance();
        let kinds: Vec<_> = playing.active_steps().map(|step| step.kind().to_owned()).collect();
        (kinds.concat(), entity(&playing, "1").x)
    };
    assert_eq!(finish_and_step(), ("wait".into(), 100.0));
    assert_eq!(finish_and_step(), ("move".into(), 115.0));
    assert_eq!(finish_and_step(), (String::new(), 1600.0));
    assert!(playing.is_over());
}

#[test]
fn skipping_goes_through_the_steps_that_wait_for_the_game() {
    let steps = chain(&[
        r#"<step type="talk" duration="-1">"#,
        r#"<step type="move" x="5"><entity ID="1"/>"#,
    ]);
    let mut playing = start(&steps, "60");
    let ended = playing.skip().into_iter().filter_map(|event| match event {
        SceneEvent::Ended(step) => Some(step.kind().to_owned()),
        _ => None,
    });
    assert_eq!(ended.collect::<Vec<_>>(), ["Talk", "move"]);
    assert!(playing.is_over());
    assert_eq!(playing.world().actor(&Element::entity("1"), 0.0).x, 105.0);
}

#[test]
fn the_next_scene_starts_from_the_world_of_the_last() {
    let steps = r#"<step type="move" x="30" duration="1000"><entity ID="1"/></step>"#;
    let mut first = start(steps, "10");
    first.advance_to(Frame(5));
    let mut second = ActiveScene::new(super::scene(steps), first.world().clone(), Rate::default());
    assert_eq!(cast(&second), cast(&first));
    play(&mut second);
    assert_eq!(entity(&second, "1").x, 145.0);
}

#[test]
fn nesting_needs_no_stack() {
    let steps = chain(&vec![r#"<step type="move" x="1" duration="1"><entity ID="1"/>"#; 20_000]);
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let end = small_stack.spawn(move || {
        let mut playing = start(&steps, "10");
        play(&mut playing);
        (entity(&playing, "1").x, playing.time().as_millis())
    });
    assert_eq!(end.unwrap().join().unwrap(), (20_100.0, 20_000));
}
