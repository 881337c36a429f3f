//! What linking one of our crates brings in, and the order of the hook's modules.

use crate::support::source;
use std::fs;
use std::path::Path;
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

/// The text of a module, which is a file or a folder.
fn module_text(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| module_text(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

/// The first name of each path that starts at the crate, as in `crate::a::b` or `crate::{a, b}`.
fn modules_used(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => Vec::from_iter(list.split('}').next().unwrap().split(',')),
        None => vec![rest],
    });
    paths.filter_map(|path| path.trim().split(|it: char| !it.is_alphanumeric() && it != '_').next())
}

#[test]
fn each_module_of_the_hook_uses_only_those_that_are_declared_above_it() {
    let folder = source("game/hook/library/src");
    let root = module_text(&folder.join("lib"));
    let modules =
        Vec::from_iter(root.lines().filter_map(|it| it.strip_prefix("mod ")?.strip_suffix(';')));
    assert!(modules.len() > 5, "{modules:?}");
    for (place, module) in modules.iter().enumerate() {
        let text = module_text(&folder.join(module));
        let later = modules_used(&text).find(|used| modules[place + 1..].contains(used));
        assert_eq!(later, None, "{module} uses a later module");
    }
}
