//! What `make tables` and `make eval-tables` run, on the first frames of one track.

use super::column;
use crate::support::Scratch;

#[test]
fn the_racer_is_profiled_and_replayed_with_its_table() {
    let scratch = Scratch::new();
    // No frame is within a microsecond, so the table is known on any machine.
    let run = scratch.sh(r#"TRACKS=canyon FRAMES=335 SIZE=64x36 BUDGET=0.001 REPEAT=1 \
        "$RETAKE_SOURCE"/scripts/racer-tables "$(which retake)" out bake time compare"#);
    let text = run.ok().text();
    let replayed = column(&scratch.sh("cat out/replayed/canyon.csv").ok(), "percent");
    let frames = replayed.split(' ').count();
    assert!(frames > 1 && replayed == vec!["50"; frames].join(" "), "{replayed}");
    assert!(scratch.text("out/table.svg").contains("canyon (alone)"));
    assert_eq!(text.matches(&format!("table misses {frames} frames")).count(), 16, "{text}");
}
