//! Scenes of 100,000 steps, from the file to the finished output. There is no peer to compare with.

use crate::bench::{Bench, Target};
use std::fmt::Write;

const STEPS: usize = 100_000;

pub fn run(bench: &Bench) {
    for (shape, depth) in
        [("on as many entities", 1), ("1,000 deep", 1000), ("in one chain", STEPS)]
    {
        write_scene(bench, depth);
        for command in ["check", "timeline --json", "timeline --svg", "run"] {
            let [cost] =
                bench.compare(3, [&format!("cutscene {command} scene.xml --stage stage.xml >out")]);
            let what = format!("{command}, 100,000 steps {shape}");
            bench.report(&what, cost.wall_seconds, "s", Target::AtMost(1.0));
            if command == "run" {
                bench.report("  its memory", cost.peak_megabytes, "MB", Target::None);
            }
        }
    }
}

/// Chains of moves and waits of about a tenth of a second, each chain with an entity of its own.
fn write_scene(bench: &Bench, depth: usize) {
    let (mut scene, mut stage) = (String::new(), String::new());
    for chain in 0..STEPS / depth {
        writeln!(stage, r#"<entity ID="{chain}" y="{chain}"/>"#).unwrap();
        for step in 0..depth {
            match step % 2 {
                0 => writeln!(scene, r#"<step type="move" x="12" y="-7"><entity ID="{chain}"/>"#),
                _ => writeln!(scene, r#"<step type="wait" duration="100">"#),
            }
            .unwrap();
        }
        scene += &"</step>\n".repeat(depth);
    }
    bench.write("scene.xml", format!("<cutscene>\n{scene}</cutscene>"));
    bench.write("stage.xml", format!("<stage>\n{stage}</stage>"));
}
