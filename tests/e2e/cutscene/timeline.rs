use super::{BOTH, production};
use serde_json::json;

const STEPS: &str = r#"<step type="move" x="100"><entity ID="1"/>
  <step type="text" text="Olá &lt;b&gt; &amp; co" duration="500"><UI_element ID="1"/></step>
</step>
<step type="wait" duration="250"><step type="marker" name="]]&gt;&lt;script&gt;"/></step>
<step type="wait" duration="900"/>"#;
const CAST: &str = r#"<entity ID="1" speed="300"/><UI_element ID="1" active="false"/>"#;

#[test]
fn json_is_in_document_order_and_text_in_order_of_time() {
    let scratch = production(STEPS, CAST);
    let steps = scratch.sh(&format!("cutscene timeline {BOTH} --json --fps 25")).ok().json();
    let row = |it: &serde_json::Value| {
        json!([it["type"], it["start_ms"], it["end_ms"], it["start_frame"]])
    };
    assert_eq!(
        steps.as_array().unwrap().iter().map(row).collect::<serde_json::Value>(),
        json!([
            ["move", 0.0, 333.333, 0],
            ["text", 333.333, 833.333, 9],
            ["wait", 0.0, 250.0, 0],
            ["marker", 250.0, 250.0, 7],
            ["wait", 0.0, 900.0, 0],
        ])
    );
    let text = scratch.sh(&format!("cutscene timeline {BOTH}")).ok().text();
    assert_eq!(
        text.lines().skip(5).collect::<Vec<_>>(),
        [
            r#"    0.333     0.833      20      3  text UI_element 1 "Olá <b> & co""#,
            "5 steps, 0.900 s, to frame 54 at 60 fps"
        ]
    );
}

#[test]
fn the_svg_has_a_lane_per_element_and_keeps_text_as_text() {
    let scratch = production(STEPS, CAST);
    scratch.sh(&format!("cutscene timeline {BOTH} -o lanes.svg")).ok();
    let svg = scratch.text("lanes.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let is = |class| move |node: &roxmltree::Node| node.attribute("class") == Some(class);
    let lanes: Vec<_> = svg.descendants().filter(is("lane")).collect();
    let summary = lanes.iter().map(|lane| {
        let name = lane.children().find(|it| it.has_tag_name("text")).unwrap().text().unwrap();
        (
            name,
            lane.children().filter(is("step")).count(),
            lane.children().filter(is("active")).count(),
        )
    });
    assert_eq!(
        summary.collect::<Vec<_>>(),
        [("marker", 1, 0), ("entity 1", 1, 1), ("UI_element 1", 1, 0), ("wait", 2, 0)]
    );
    assert!(svg.descendants().any(|node| node.text() == Some("]]><script>")));

    let bars =
        lanes[3].descendants().filter(|it| it.has_tag_name("rect") && it.has_attribute("rx"));
    let bars: Vec<_> =
        bars.map(|bar| ["y", "width"].map(|it| bar.attribute(it).unwrap())).collect();
    assert_eq!(bars, [["5", "305.6"], ["25", "1100.0"]], "waits at once lie one below the other");
}

#[test]
fn a_step_that_waits_for_the_game_needs_a_length() {
    let scratch = production(r#"<step type="wait" duration="-1"/>"#, "");
    for command in ["timeline", "run -o a.take"] {
        scratch
            .sh(&format!("cutscene {command} {BOTH}"))
            .exits(2)
            .says("scene.xml:2:13")
            .says("--wait");
    }
    for length in ["1.5s", "90"] {
        let steps = scratch.sh(&format!("cutscene timeline {BOTH} --json --wait {length}")).ok();
        assert_eq!(steps.json()[0]["end_ms"], 1500.0);
    }
}

#[test]
fn files_as_windows_editors_save_them_read_the_same() {
    let scratch = production(STEPS, CAST);
    let timeline = || scratch.sh(&format!("cutscene timeline {BOTH}")).ok().text();
    let (clean, files) = (timeline(), ["scene.xml", "stage.xml"].map(|it| (it, scratch.text(it))));
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        for (name, text) in &files {
            let text = text.replace('\n', "\r\n").replace("ID=", "id=").replace("UI_e", "ui_E");
            scratch.write(
                name,
                encode(&format!("\u{feff}<?xml version='1.0' encoding='utf-16'?>{text}")),
            );
        }
        assert_eq!(timeline(), clean);
    }
}

#[test]
fn an_empty_scene_has_an_empty_timeline() {
    let scratch = production("", "");
    assert_eq!(scratch.sh(&format!("cutscene timeline {BOTH} --json")).ok().json(), json!([]));
    assert_eq!(
        scratch.sh(&format!("cutscene run {BOTH} --json -o a.take")).ok().json()["frames"],
        1
    );
}

#[test]
fn a_timeline_does_not_replace_a_take() {
    let run = production(STEPS, CAST).sh(&format!("cutscene timeline {BOTH} -o scene.take"));
    run.exits(2).says("`cutscene run` makes one");
}
