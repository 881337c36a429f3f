//! What holds for every scene, those with moves that fight over an element included.

use super::{cast, play, start};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use retake_cutscene::{Frame, SceneEvent};
use std::collections::HashMap;

/// A scene's steps as XML, and each one's parent.
#[derive(Debug)]
struct Tree {
    xml: String,
    parents: Vec<Option<usize>>,
}

/// A step's opening tag and its target.
fn step() -> impl Strategy<Value = String> {
    let placed = || select(&["<entity ID='1'/>", "<entity ID='2'/>", "<camera/>"][..]);
    let switched =
        select(&["<entity ID='1'/>", "<music ID='1'/>", "<music ID='2'/>", "<fx ID='1'/>"][..]);
    let kind = prop_oneof![
        (select(&["move", "move_to"][..]), placed()),
        (select(&["fade", "zoom", "turn"][..]), placed()),
        (select(&["activate", "activate_at", "deactivate", "fade"][..]), switched),
        (select(&["text", "wait", "talk"][..]), Just("<UI_element ID='1'/>")),
    ];
    let duration = prop_oneof![Just(-1.0), Just(0.0), Just(100.0), 0.0..900.0];
    let curve = select(&["", "ease='in_out'", "ease='bounce'", "swing='1'", "repeat='2'"][..]);
    (kind, duration, curve, -90.0..90.0, -90.0..90.0, 0.0..1.0).prop_map(
        |((kind, target), duration, curve, x, y, to): (_, f64, _, f64, f64, f64)| {
            let duration = if kind.starts_with("move") { duration } else { duration.abs() };
            let values = format!("x='{x}' y='{y}' to='{to}' text='{to}' {curve}");
            format!("<step type='{kind}' duration='{duration}' {values}>{target}")
        },
    )
}

fn tree() -> impl Strategy<Value = Tree> {
    prop::collection::vec((step(), any::<Index>()), 1..30).prop_map(|steps| {
        let (mut tree, mut open) = (Tree { xml: String::new(), parents: Vec::new() }, Vec::new());
        for (index, (step, depth)) in steps.into_iter().enumerate() {
            let depth = depth.index(2 * open.len() + 1).min(open.len());
            tree.xml += &"</step>".repeat(open.drain(depth..).count());
            tree.xml += &step;
            tree.parents.push(open.last().copied());
            open.push(index);
        }
        tree.xml += &"</step>".repeat(open.len());
        tree
    })
}

fn fps() -> impl Strategy<Value = &'static str> {
    select(&["0.5", "7", "24", "29.97", "60", "144"][..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_step_starts_once_just_as_its_parent_ends(
        tree in tree(),
        fps in fps(),
        hurried in prop::collection::vec(0..40_u64, 0..4),
    ) {
        let mut playing = start(&tree.xml, fps);
        let (mut started, mut ended) = (Vec::new(), HashMap::new());
        for frame in 0.. {
            for event in playing.advance() {
                match event {
                    SceneEvent::Started(step) => {
                        let parent = tree.parents[step.index()];
                        let due = parent.map_or(Some((0, Default::default())), |it| ended.get(&it).copied());
                        prop_assert_eq!(Some((frame, step.start())), due);
                        started.push(step.index());
                    }
                    SceneEvent::Ended(step) => {
                        let end = step.end().unwrap();
                        prop_assert!(step.start() <= end && end <= playing.time());
                        prop_assert!(ended.insert(step.index(), (frame, end)).is_none());
                    }
                    _ => {}
                }
            }
            let first = playing.active_steps().next().cloned();
            match first {
                Some(step) if hurried.contains(&frame) => playing.finish(&step),
                Some(_) => {}
                None => break,
            }
        }
        started.sort_unstable();
        prop_assert_eq!(started, Vec::from_iter(0..tree.parents.len()));
        prop_assert_eq!(ended.len(), tree.parents.len());
    }

    #[test]
    fn the_end_is_the_same_at_any_frame_rate(tree in tree(), one in fps(), other in fps()) {
        let [one, other] = [one, other].map(|fps| {
            let mut playing = start(&tree.xml, fps);
            play(&mut playing);
            cast(&playing)
        });
        prop_assert_eq!(one, other);
    }

    #[test]
    fn skipping_at_any_frame_ends_as_playing_does(tree in tree(), fps in fps(), frames in 0..60) {
        let mut played = start(&tree.xml, fps);
        (0..frames).for_each(|_| drop(played.advance()));
        let mut skipped = played.clone();
        skipped.skip();
        play(&mut played);
        prop_assert!(skipped.is_over());
        prop_assert_eq!(cast(&skipped), cast(&played));
        prop_assert_eq!(skipped.world().music(), played.world().music());
    }

    #[test]
    fn a_jump_to_a_frame_equals_stepping_there(tree in tree(), fps in fps(), frame in 0..60_u64) {
        let (mut stepped, mut jumped) = (start(&tree.xml, fps), start(&tree.xml, fps));
        (0..=frame).for_each(|_| drop(stepped.advance()));
        jumped.advance_to(Frame(frame));
        let halfway = |it: &retake_cutscene::ActiveScene| Vec::from_iter(it.world().actors(0.5).map(|(_, it)| it));
        prop_assert_eq!(halfway(&stepped), halfway(&jumped));
        prop_assert_eq!(cast(&stepped), cast(&jumped));
    }
}
