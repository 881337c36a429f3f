use super::{BOTH, production};
use crate::support::Scratch;

/// A tenth of a second at one level.
fn write_sound(scratch: &Scratch, name: &str, level: i16) {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 48_000, bits_per_sample: 16, sample_format };
    let mut wav = hound::WavWriter::create(scratch.write(name, ""), spec).unwrap();
    (0..4800).for_each(|_| wav.write_sample(level).unwrap());
    wav.finalize().unwrap();
}

fn left_side(scratch: &Scratch, name: &str) -> Vec<i16> {
    let samples = hound::WavReader::open(scratch.path(name)).unwrap().into_samples();
    samples.step_by(2).map(Result::unwrap).collect()
}

#[test]
fn mix_plays_effects_once_and_music_in_a_loop_wherever_the_take_is() {
    let after =
        |millis, step: &str| format!(r#"<step type="wait" duration="{millis}">{step}</step>"#);
    let steps = [
        after(0, r#"<step type="activate"><music ID="1"/></step>"#),
        after(500, r#"<step type="activate"><fx ID="1"/></step>"#),
        after(550, r#"<step type="activate"><fx ID="1"/></step>"#),
        after(1000, r#"<step type="activate"><music ID="2"/></step>"#),
        after(1500, r#"<step type="fade" to="0.5" duration="1000"><music ID="2"/></step>"#),
        after(2700, r#"<step type="deactivate"><music ID="0"/></step>"#),
        after(3000, ""),
    ];
    let cast = r#"<music ID="1" file="a.wav"/><music ID="2" file="sfx\b ü.wav"/><fx ID="1" file="../c.wav"/>"#;
    let scratch = production(&steps.concat(), cast);
    for (name, level) in
        [("-in: 100%/a.wav", 1000), ("-in: 100%/sfx/b ü.wav", 4000), ("c.wav", 100)]
    {
        write_sound(&scratch, name, level);
    }
    scratch
        .sh("mv stage.xml './-in: 100%/'; mkdir out
             cutscene run scene.xml --stage='-in: 100%/stage.xml' -o out/a.take
             mix out/a.take -o a.wav
             play out/a.take --verify -- cutscene stage './-in: 100%/stage.xml'")
        .ok();
    let left = left_side(&scratch, "a.wav");
    assert_eq!(left.len(), 181 * 800);
    assert_eq!(left[23_999..=24_000], [1000, 1100]);
    let at = |millis: usize| left[millis * 48];
    assert_eq!(
        [350, 575, 625, 800, 1200, 2600, 2800].map(at),
        [1000, 1200, 1100, 1000, 4000, 2000, 0]
    );
    assert!(at(2000).abs_diff(3000) <= 2, "{}", at(2000));
}

#[test]
fn a_replay_checks_the_stages_positions_but_not_its_looks() {
    let steps = r#"<step type="move_to" x="30"><entity ID="1"/></step>"#;
    let scratch = production(steps, r#"<entity ID="1" x="15"/>"#);
    scratch.sh(&format!("cutscene run {BOTH} -o a.take")).ok();
    let verify = |edit| {
        scratch.sh(&format!(
            "sed '{edit}' stage.xml > b.xml; play a.take --verify -- cutscene stage b.xml"
        ))
    };
    verify(r#"s/x=/opacity="0.5" x=/"#).ok();
    verify("s/15/16/").exits(1).says("positions_and_speeds");
}

#[test]
fn a_failed_run_leaves_the_old_output_and_no_output_replaces_an_input() {
    let scratch =
        production(r#"<step type="activate"><fx ID="1"/></step>"#, r#"<fx ID="1" file="a.wav"/>"#);
    scratch.write("a.take", "old");
    scratch
        .sh(&format!("cutscene run {BOTH} -o a.take"))
        .exits(2)
        .says("stage.xml:2:18")
        .says("a.wav");
    assert_eq!(scratch.text("a.take"), "old");
    write_sound(&scratch, "a.wav", 1);
    for command in ["run", "timeline"] {
        for input in ["scene.xml", "./stage.xml", "a.wav"] {
            scratch
                .sh(&format!("cutscene {command} {BOTH} -o {input}"))
                .exits(2)
                .says("also an input");
        }
        scratch
            .sh(&format!("cutscene {command} {BOTH} -o /dev/full"))
            .exits(2)
            .says("No space left");
    }
    assert_eq!(scratch.list(""), ["a.take", "a.wav", "scene.xml", "stage.xml"]);
}

#[test]
fn a_hundred_thousand_steps_run_side_by_side_or_a_thousand_deep() {
    let step = r#"<step type="turn" to="1" duration="1"><entity ID="1"/>"#;
    let deep = (step.repeat(1000) + &"</step>".repeat(1000)).repeat(30);
    let scratch =
        production(&(deep + &format!("{step}</step>").repeat(70_000)), r#"<entity ID="1"/>"#);
    let info = scratch.sh(&format!("cutscene run {BOTH} | retake info --json -")).ok().json();
    assert_eq!((&info["inputs"], &info["frames"]), (&100_000.into(), &61.into()));
}

#[test]
fn music_that_is_playing_is_heard_to_fade_from_where_the_scene_says() {
    let steps = r#"<step type="wait" duration="500">
        <step type="fade" from="0" to="1" duration="1000"><music ID="1"/></step></step>"#;
    let scratch = production(steps, r#"<music ID="1" file="a.wav" active="true"/>"#);
    write_sound(&scratch, "a.wav", 1000);
    scratch.sh(&format!("cutscene run {BOTH} -o a.take; mix a.take -o out.wav")).ok();
    let left = left_side(&scratch, "out.wav");
    assert_eq!([499, 515].map(|millis| left[millis * 48]), [1000, 0]);
    assert!(left[1000 * 48].abs_diff(500) <= 10, "{}", left[1000 * 48]);
}

#[test]
fn two_files_stay_two_sounds_though_a_take_cannot_name_a_folder_above() {
    let steps =
        r#"<step type="activate"><fx ID="1"/></step><step type="activate"><fx ID="2"/></step>"#;
    let scratch = production(steps, r#"<fx ID="1" file="../a.wav"/><fx ID="2" file="_/a.wav"/>"#);
    write_sound(&scratch, "../a.wav", 100);
    write_sound(&scratch, "_/a.wav", 1000);
    scratch.sh(&format!("cutscene run {BOTH} -o a.take; mix a.take -o out.wav")).ok();
    assert_eq!(left_side(&scratch, "out.wav")[400], 1100);
}
