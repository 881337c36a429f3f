//! What linking one of our crates brings in.

use crate::support::source;
use std::process::Command;

/// The crates that a program gets with this one and its default features.
fn linked_with(package: &str) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(source("")).args(["tree", "--locked", "--offline", "--package", package]);
    let tree = cargo.args(["--edges", "normal", "--prefix", "none"]).output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let lines = String::from_utf8(tree.stdout).unwrap();
    let names: Vec<_> = lines.lines().map(|line| line.split(' ').next().unwrap().into()).collect();
    assert_eq!(names[0], package);
    names
}

#[test]
fn a_game_links_nothing_of_the_command_lines_or_the_host() {
    let unwanted = ["clap", "ctrlc", "indicatif", "retake-hook", "retake-host", "retake-shell"];
    for library in ["capi", "cutscene", "export", "mix", "mux", "scale", "sdk", "testkit"] {
        let linked = linked_with(&format!("retake-{library}"));
        for name in unwanted {
            assert!(!linked.contains(&name.to_owned()), "retake-{library} links {name}");
        }
    }
}

#[test]
fn play_links_no_window() {
    let linked = linked_with("retake-play");
    assert!(!linked.iter().any(|name| name == "retake-window" || name == "minifb"));
}
