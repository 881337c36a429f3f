//! The files beside a game: their order, their times, and keeping its changes from them.

use super::told;
use crate::support::{Run, Scratch};

const REC: &str = "rec -o ../a.take --headless -- ./world-game";
const CONTENTS: &str = "find data -printf '%p %m %T@\n' -type f -exec cat {} \\;";

fn with_data() -> Scratch {
    let scratch = Scratch::with_game("world-game");
    let files = "save scores settings spare levels/moon levels/cave levels/beach old/deep/save";
    for name in files.split(' ') {
        scratch.write(&format!("data/{name}"), name);
    }
    scratch.sh("ln -s scores data/link").ok();
    scratch
}

/// With no hook, a folder's entries come in any order.
fn sorted(run: &Run) -> Vec<&str> {
    let mut lines = told(run);
    let is_entry = |line: &str| line.starts_with("has ");
    lines.chunk_by_mut(|a, b| is_entry(a) && is_entry(b)).for_each(<[_]>::sort);
    lines
}

#[test]
fn a_game_sees_its_changes_as_if_they_were_real_and_they_are_not() {
    let scratch = with_data();
    let before = scratch.sh(CONTENTS).ok().text();
    let recorded = scratch.sh(&format!("{REC} files")).ok().says("variable RETAKE_WRITABLE");
    assert_eq!(scratch.sh(CONTENTS).ok().text(), before);
    let again = scratch.sh("play ../a.take --verify -- ./world-game files").ok();
    assert_eq!(told(&again), told(&recorded));

    let real = scratch.sh("SDL_VIDEODRIVER=dummy ./world-game files >&2").ok();
    assert_eq!(sorted(&recorded), sorted(&real));
    assert_eq!(scratch.text("data/backup"), "save+more");
}

#[test]
fn a_folder_is_listed_in_the_order_of_its_names_and_without_takes() {
    let run = with_data().sh(&format!("touch data/old.take; {REC} files")).ok();
    for way in ["has listed ", "has scanned "] {
        let names = Vec::from_iter(told(&run).into_iter().filter_map(|it| it.strip_prefix(way)));
        assert_eq!(names[..9].join(" "), ". .. levels link old save scores settings spare");
    }
}

#[test]
fn what_the_user_names_or_allows_is_really_written() {
    let scratch = with_data();
    for _ in 0..2 {
        scratch.sh(&format!("{REC} files log.txt")).ok();
    }
    assert_eq!(scratch.text("log.txt"), "logged\nlogged\n");
    assert_eq!(scratch.text("data/save"), "save");
    scratch.sh(&format!("RETAKE_WRITABLE=other:data {REC} files")).ok();
    assert_eq!(scratch.text("data/backup"), "save+more");
}

#[test]
fn files_have_the_virtual_clocks_times_and_the_home_has_one_path() {
    let run = with_data().sh(&format!("{REC} times")).ok();
    let expected = [
        "data/save 1000000000.000",
        "data/save 2.500",
        "slots 2.500",
        "slots/one 2.500",
        "slots/one 77.000",
        &["/proc/self/fd/777/home"; 3].join(" "),
    ];
    assert_eq!(told(&run), expected);
}
