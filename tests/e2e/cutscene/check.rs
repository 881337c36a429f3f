use super::{BOTH, production, write_square};
use serde_json::json;

#[test]
fn each_fault_is_shown_at_its_line_and_column_with_its_source() {
    let scratch = production(
        r#"<step type="mvoe"><entity ID="1"/></step>
<step type="activate"/>
<!-- é --><step type="activate"><entity ID="hreo"/></step>
<step type="move" x="150"><entity ID="hero"/></step>
<step type="wait" duration="999"><step type="move_to"><entity ID="hero"/></step></step>"#,
        r#"<entity ID="1" image="gone.png"/><entity ID="hero" image="scene.xml"/>
<fx ID="1" file="gone.wav"/>"#,
    );
    scratch
        .sh(&format!("cutscene check {BOTH}"))
        .exits(1)
        .says("--> scene.xml:2:13")
        .says("2 | <step type=\"mvoe\"><entity ID=\"1\"/></step>\n  |             ^^^^\n")
        .says("the nearest known one is `move`")
        .says("this `activate` step has no target")
        .says("has no entity hreo")
        .says("the nearest ID that it has is `hero`")
        .says("two moves of entity hero at once, from 0.999 s")
        .says("cannot play gone.wav: the file is missing")
        .says("cannot draw gone.png: the file is missing")
        .says("save it as a PNG");

    let faults = scratch.sh(&format!("cutscene check {BOTH} --json")).exits(1).json();
    let places = faults.as_array().unwrap().iter().map(|it| json!([it["line"], it["column"]]));
    assert_eq!(
        places.collect::<serde_json::Value>(),
        json!([[2, 13], [3, 13], [4, 45], [6, 46], [3, 18], [2, 23], [2, 59]])
    );
}

#[test]
fn a_fault_in_a_file_of_one_long_line_is_shown_with_only_its_surroundings() {
    let comment = format!("<!--{}-->", "é".repeat(5000));
    let scratch = production(&format!("{comment}<step type='wiat'/>{comment}"), "");
    let run = scratch.sh("cutscene check scene.xml").exits(1).says("scene.xml:2:5020");
    assert!(run.says("é--><step type='wiat'/><!--é").stderr.len() < 1000);
}

#[test]
fn faults_that_the_json_leaves_out_are_counted() {
    let run = production(&"<step/>".repeat(21), "").sh("cutscene check scene.xml --json").exits(1);
    assert_eq!(run.says("21 faults, of which 20").json().as_array().unwrap().len(), 20);
}

#[test]
fn a_scene_with_no_faults_passes() {
    let scratch = production(
        r#"<step type="deactivate"><music ID="0"/></step>
        <step type="move" x="150"><entity ID="1"/></step>
        <step type="wait" duration="1000"><step type="move" y="75"><entity ID="1"/></step></step>
        <step type="talk" duration="-1" line="Hello"><step type="move"><entity ID="1"/></step></step>"#,
        r#"<entity ID="1" image="art\hero.png"/>"#,
    );
    write_square(&scratch, "art/hero.png", [0; 3]);
    let report = scratch.sh(&format!("cutscene check {BOTH} --kind talk")).ok().text();
    assert_eq!(report, "scene.xml: ok, 6 steps, 1.500 s besides waiting for the game\n");
    scratch.sh(&format!("cutscene check {BOTH}")).exits(1).says("unknown step type `talk`");
    scratch.sh("cutscene check gone.xml").exits(2).says("cannot open gone.xml");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let scratch = production(&"<step/>".repeat(500_001), &"<fx/>".repeat(100_001));
    scratch.sh("cutscene check scene.xml").exits(2).says("over the limit of 500000");
    scratch.sh("cutscene stage stage.xml").exits(2).says("over the limit of 100000");
    scratch.sh("truncate -s 65M big.xml; cutscene check big.xml").exits(2).says("64 MiB");
    scratch.write("deep.xml", "<cutscene>".to_owned() + &"<a>".repeat(3_000_000));
    scratch.sh("cutscene check deep.xml").exits(2).says("3000000 XML nodes");
    scratch.write("spaces.xml", "<step xmlns:a='b'>".repeat(101));
    scratch.sh("cutscene check spaces.xml").exits(2).says("100 namespaces");
    let crawl = production(
        r#"<step type="move" x="1e9"><entity ID="1"/></step>"#,
        r#"<entity ID="1" speed="0.001"/>"#,
    );
    crawl.sh(&format!("cutscene run {BOTH} -o a.take")).exits(2).says("24 hours");
    crawl.sh(&format!("cutscene check {BOTH}")).exits(1).says("24 hours");
}
