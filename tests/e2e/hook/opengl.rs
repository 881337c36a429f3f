//! What the check of OpenGL sees, and what it does not.

use super::record;
use crate::support::Scratch;

#[test]
fn one_call_that_changes_the_picture_is_a_desync_and_the_drivers_choices_are_not() {
    let scratch = Scratch::with_game("gl-game");
    record(&scratch, "10 end", "./gl-game").ok();
    let passes = |change: &&str| {
        let run = scratch.sh(&format!("play a.take --verify -- ./gl-game {change}"));
        let is_caught = run.stderr.contains("the picture diverged");
        run.exits(is_caught.into());
        !is_caught
    };
    let changes = "vertex attribute instance instances uniform integer matrix block mapped \
        projection light width list lists mode colour short viewport scissor blend switch";
    assert_eq!(Vec::from_iter(changes.split(' ').filter(passes)), [""; 0]);
    let harmless = ["names", "locations", "padding", "gap", "probing"];
    assert_eq!(Vec::from_iter(harmless.into_iter().filter(passes)), harmless);
    scratch.sh("GALLIUM_DRIVER=softpipe play a.take -- ./gl-game").ok();
}
