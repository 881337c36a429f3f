//! Cutscenes through the C library.

use super::{Linking, compile};
use crate::support::Scratch;

const STAGE: &str = r#"<stage>
  <entity ID="hero" x="100"/>
  <music ID="theme" file="theme.ogg" volume="0.5"/>
  <fx ID="bell" file="sfx/bell.wav"/>
</stage>"#;

/// At ten frames a second, the hero moves 10 pixels a frame.
const SCENE: &str = r#"<cutscene>
  <step type="move" x="300" duration="3000"><entity ID="hero"/></step>
  <step type="activate"><music ID="theme"/></step>
  <step type="wait" duration="1000">
    <step type="activate"><fx ID="bell"/></step>
    <step type="fade" to="0.25" duration="2000"><music ID="theme"/>
      <step type="deactivate"><music ID="theme"/></step>
    </step>
  </step>
</cutscene>"#;

fn with_scenes() -> Scratch {
    let scratch = Scratch::new();
    compile(&scratch, "$RETAKE_SOURCE/tests/fixtures/sdk/scenes.c", Linking::Shared, "");
    scratch.write("stage.xml", STAGE);
    scratch.write("scene.xml", SCENE);
    scratch
}

#[test]
fn a_scene_from_files_jumps_to_a_frame_and_asks_for_its_sounds() {
    assert_eq!(
        Vec::from_iter(with_scenes().sh("./scenes next 9 next 30").ok().text().lines()),
        [
            "more x=100, play music theme theme.ogg 0.5 0ms",
            "more x=190",
            "more x=200, play fx bell sfx/bell.wav 1 0ms, fade music theme theme.ogg 0.25 2000ms",
            "done x=400, stop music theme theme.ogg 0 0ms",
        ]
    );
}

#[test]
fn a_copy_goes_on_from_where_it_was_made_and_outlives_its_original() {
    let said = with_scenes().sh("./scenes 9 copy next skip back next").ok().text();
    let [_, original, skipped, copy] = Vec::from_iter(said.lines())[..] else { panic!("{said}") };
    assert!(skipped.starts_with("done x=400"), "{said}");
    assert!(
        copy == original && copy.starts_with("more x=200, play fx bell sfx/bell.wav"),
        "{said}"
    );
}

#[test]
fn a_file_that_is_faulty_or_missing_is_named() {
    let scratch = with_scenes();
    scratch.write("scene.xml", "<cutscene>\n<step type='mvoe'/></cutscene>");
    scratch.sh("./scenes").exits(1).says("scene.xml:2:13").says("`move`");
    scratch.sh("rm stage.xml; ./scenes").exits(1).says("stage.xml");
}
