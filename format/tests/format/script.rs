//! Input scripts.

use crate::takes::*;
use proptest::prelude::*;
use retake_format::script::{self, Controls, Script};
use retake_format::*;

fn resolve(text: &str, controls: Controls) -> Result<script::Resolved, String> {
    let resolved = Script::parse(text).and_then(|it| it.resolve(Rate::default(), controls));
    resolved.map_err(|error| error.to_string())
}

fn printed(events: &Events) -> String {
    let mut text = Vec::new();
    script::print(&mut TakeReader::new(&*write(events, usize::MAX)).unwrap(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// A script's events as its canonical lines, with `|` between them.
fn canonical(text: &str) -> String {
    let text = printed(&resolve(text, Controls::Devices).unwrap().events);
    let lines = text.lines().skip(3).filter(|line| !line.ends_with(" end"));
    Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" "))).join("|")
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn any_input_survives_a_script(
        (mut events, hooked) in prop_oneof![
            (timeline(device_input(), 40), Just(true)),
            (timeline(named_input(), 40), Just(false)),
        ],
    ) {
        let mut input_state = InputState::default();
        events.retain(|event| input_state.apply(&event.1));
        let names = Vec::from_iter(events.iter().filter_map(|event| match &event.1 {
            Event::Button(Button { name, .. }) | Event::Axis(Axis { name, .. }) => Some(name.clone()),
            _ => None,
        }));
        let named = Controls::Named { buttons: &names, axes: &names, tweaks: &[] };
        let resolved = resolve(&printed(&events), if hooked { Controls::Devices } else { named });
        let resolved = resolved.unwrap();
        prop_assert_eq!(resolved.end, Some(length(&events)));
        prop_assert_eq!(resolved.events, events);
    }
}

#[test]
fn a_wait_of_two_seconds_is_120_frames_and_a_tap_holds_for_six() {
    assert_eq!(
        canonical("2s tap return\n1:00 click"),
        "120 press return|126 release return|3600 mouse_down left|3606 mouse_up left"
    );
}

#[test]
fn quick_taps_each_count_and_repeats_do_not() {
    assert_eq!(canonical("0 tap a\n2 tap a"), "0 press a|2 release a|2 press a|8 release a");
    assert_eq!(canonical("0 press a\n1 press a\n2 release b"), "0 press a");
}

#[test]
fn a_script_reads_the_same_as_people_type_it() {
    let typed = "My first run\r\nwhen\twhat\r\n\r\n 4,5S\tRELEASE Left_Ctrl # done\r\n\
        2 type #1 hello,  you # greet\r10 Mouse 5 7\n1 press \"left ctrl\"\n";
    let clean = "1 press left_ctrl|2 type \"#1 hello, you\"|10 mouse 5 7 5 7|270 release left_ctrl";
    assert_eq!(canonical(typed), clean);
}

#[test]
fn a_wrong_line_is_named_with_its_cause() {
    let tweaks = [NamedValue::new("grip", 1.0f32)];
    let named = Controls::Named { buttons: &["jump".into()], axes: &[], tweaks: &tweaks };
    for (text, controls, start) in [
        ("\n1 prss a", Controls::Devices, "line 2: \"prss\" is not one of: press, release"),
        ("press a\n5 end", Controls::Devices, "line 1: \"press\" is not a frame"),
        ("Dear diary", Controls::Devices, "line 1: \"Dear\" is not a frame"),
        ("1 press left ctrl", Controls::Devices, "line 1: \"ctrl\" is one word too many"),
        ("1 axis steer 1", Controls::Devices, "line 1: `axis` is for a game that uses the SDK"),
        ("1 press up", named, "line 1: the game has no button called \"up\"; it has jump"),
        ("1 tweak grip much", named, "line 1: \"much\" is not a number"),
    ] {
        let error = resolve(text, controls).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}
