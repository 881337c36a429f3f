//! A take is data, whoever made it.

use super::with_games;

#[test]
fn stored_files_unpack_only_for_their_owner_or_with_trust() {
    let scratch = with_games();
    scratch.write("saves/runs", "41\n");
    scratch.sh("rec -o run.take --home saves --headless --frames 3 -- ./sdl-game save").ok();
    let play = |options| format!("play run.take --verify {options} -- ./sdl-game save");
    scratch.sh(&play("")).ok().says("run 42");

    let as_another_user = |options| scratch.sh(&format!("HOME=$PWD/other {}", play(options)));
    let refused = as_another_user("").exits(2).says("add --trust");
    assert!(!refused.stderr.contains("run 42"));
    as_another_user("--trust").ok().says("run 42");
    assert_eq!(scratch.text("saves/runs"), "41\n");
}

#[test]
fn a_stored_file_cannot_leave_the_home() {
    let scratch = with_games();
    scratch.write("saves/runs", "1");
    scratch.sh("rec -o run.take --home saves --headless --frames 3 -- ./catch").ok();
    for path in ["../../../work/escaped", scratch.path("escaped").to_str().unwrap()] {
        let script = format!(
            "retake dump run.take | sed 's|\"runs\"|\"{path}\"|' | retake load -o bad.take
            play bad.take --verify --trust -- ./catch"
        );
        scratch.sh(&script).exits(2).says("lies outside the home");
        assert!(!scratch.path("escaped").exists());
    }
}

#[test]
fn what_is_no_take_is_refused_at_once_under_a_memory_cap() {
    let scratch = with_games();
    for tool in ["retake info -", "retake dump", "play - --verify -- ./catch"] {
        scratch.sh(&format!("ulimit -d 200000; {tool} < /dev/zero")).exits(2).says("not a take");
    }
    let endless =
        |tool: &str| scratch.sh(&format!("ulimit -d 1000000 -f 1000; {tool} < /dev/zero"));
    endless("rec -o a.take --script - -- ./catch").exits(2).says("over the limit of 64 MiB");
    endless("retake load -o a.take").exits(2).says("line 1");
}
