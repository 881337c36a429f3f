use super::{entity, start};
use retake_cutscene::{Element, Scene, Stage};

#[test]
fn names_are_read_in_any_case_and_numbers_as_people_type_them() {
    let steps = r#"<STEP Type=" Move_To " X="+2,5" y=" 1e2 " duration=""><Entity id="01"/></STEP>"#;
    let mut playing = start(steps, "60");
    playing.skip();
    assert_eq!((entity(&playing, "1").x, entity(&playing, "1").y), (2.5, 100.0));
}

#[test]
fn a_faulty_scene_is_refused_with_the_place_and_the_cause() {
    for (steps, place, cause) in [
        (r#"<step type="talc"/>"#, "2:13", "nearest known one is `talk`"),
        (r#"<step/>"#, "2:1", "has no `type`"),
        (r#"<step type="wait" duration="2s"/>"#, "2:29", "milliseconds"),
        (r#"<step type="wait" duration="1,500"/>"#, "2:29", "no thousands separator"),
        (r#"<step type="wait" duration="-2"/>"#, "2:29", "cannot be `-2`"),
        (r#"<step type="wait" duration="1e99"/>"#, "2:29", "86400000"),
        (r#"<step type="move" x="NaN"><camera/></step>"#, "2:22", "cannot be `NaN`"),
        (r#"<step type="move" x="1" X="2"><camera/></step>"#, "2:25", "given twice"),
        (r#"<step type="move" ease="soft"><camera/></step>"#, "2:25", "in_out"),
        (r#"<step type="move" repeat="1" swing="1"><camera/></step>"#, "2:37", "both"),
        (r#"<step type="move" swing="1.5"><camera/></step>"#, "2:26", "a whole number"),
        (r#"<step type="move"><music ID="1"/></step>"#, "2:19", "cannot act on music 1"),
        (r#"<step type="move"><entity/></step>"#, "2:19", "has no `ID`"),
        (r#"<step type="move"><camera/><camera/></step>"#, "2:28", "one target"),
        (r#"<step type="move"><camera><step/></camera></step>"#, "2:19", "cannot hold"),
        (r#"<step type="fade"><camera/></step>"#, "2:1", "has no `to`"),
        (r#"<step type="marker" name="é & b"/>"#, "2:", "&amp;"),
        (r#"<step type="wait">"#, "3:1", "expected 'step' tag"),
        (r#"<entity ID="1"/>"#, "2:1", "only a <step>"),
    ] {
        let xml = format!("<cutscene>\n{steps}\n</cutscene>");
        let error = Scene::parse("a.xml", &xml, &["talk"]).unwrap_err().to_string();
        assert!(error.contains(&format!("a.xml:{place}")) && error.contains(cause), "{error}");
    }
}

#[test]
fn lines_are_counted_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let xml = ["<cutscene>", "", "<step/>", "</cutscene>"].join(end);
        let error = Scene::parse("a.xml", &xml, &[]).unwrap_err().to_string();
        assert!(error.contains("a.xml:3:1"), "{error}");
    }
}

#[test]
fn a_file_cut_at_any_byte_is_refused() {
    let xml =
        "\u{feff}<cutscene>\r\n\t<!-- é --><step type=\"marker\" name=\"日本\"/>\r\n</cutscene>";
    Scene::parse("a.xml", xml, &[]).unwrap();
    for (end, _) in xml.char_indices() {
        let error = Scene::parse("a.xml", &xml[..end], &[]).unwrap_err().to_string();
        assert!(error.contains("not well-formed"), "{error}");
    }
}

#[test]
fn a_flood_of_faults_is_counted_and_cut_short() {
    let warnings = r#"<step type="wait" note=""/>"#.repeat(5000);
    let error = Scene::parse("a.xml", &format!("<cutscene>{warnings}<step/></cutscene>"), &[]);
    let error = error.unwrap_err().to_string();
    assert!(error.starts_with("5001 faults, of which 20 are shown"), "{error}");
    assert!(error.contains("has no `type`") && error.len() < 20_000, "{error}");
}

#[test]
fn a_faulty_stage_is_refused() {
    for (xml, cause) in [
        (r#"<stage><fx ID="1"/><fx ID="01"/></stage>"#, "fx 1 is declared twice"),
        (r#"<stage><entity ID="1" speed="0"/></stage>"#, "`speed` cannot be `0`"),
        (r#"<stage><UI_element ID="1" color="red"/></stage>"#, "#rrggbb"),
        (r#"<stage width="0"/>"#, "`width` cannot be `0`"),
        (r#"<cutscene/>"#, "expected <stage>"),
    ] {
        let error = Stage::parse("a.xml", xml).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn lines_of_text_can_be_written_three_ways() {
    for rest in [r#" text="a\nb"/>"#, r#" text="a&#10;b"/>"#, ">\r\n  a\r\n  b\r\n</UI_element>"] {
        let stage = Stage::parse("a.xml", &format!("<stage><UI_element ID='1'{rest}</stage>"));
        assert_eq!(&*stage.unwrap().world().actor(&Element::ui("1"), 1.0).text, "a\nb");
    }
}

#[test]
fn a_windows_path_names_the_same_file() {
    let stage = Stage::parse("a.xml", r#"<stage><entity ID="1" image="art\a.png"/></stage>"#);
    assert_eq!(stage.unwrap().file(&Element::entity("1")), Some("art/a.png"));
}
