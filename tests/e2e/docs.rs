//! The manual: its commands run, and its links lead somewhere.

use crate::support::{Scratch, source};
use std::fs;
use std::path::PathBuf;
use std::thread;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(source("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let pages = pages.chain([source("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// A page's `sh` blocks, as one script. What needs a person or a window is in `console` blocks.
fn commands(page: &str) -> String {
    page.split("\n```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

#[test]
fn the_commands_on_each_page_run() {
    let mut scripts: Vec<_> =
        pages().into_iter().map(|(path, page)| (path, commands(&page))).collect();
    scripts.retain(|(_, script)| !script.is_empty());
    assert!(scripts.len() >= 3);
    // A thread's name tells which page failed, and one failure does not hide the next.
    let run = |(path, script): (PathBuf, String)| {
        let page = thread::Builder::new().name(path.display().to_string()).spawn(move || {
            Scratch::new().sh(&format!("cp -r \"$RETAKE_SOURCE\"/docs/samples/. .\n{script}")).ok();
        });
        page.unwrap().join().is_err().then_some(path)
    };
    assert_eq!(scripts.into_iter().filter_map(run).collect::<Vec<_>>(), [""; 0].map(PathBuf::from));
}

/// What a link may name after its `#`.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
    headings
        .map(|(_, text)| text.replace(is_dropped, "").replace(' ', "-").to_lowercase())
        .collect()
}

#[test]
fn links_lead_to_files_and_the_readme_lists_each_page() {
    let readme = fs::read_to_string(source("README.md")).unwrap();
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor =
                || anchors(&fs::read_to_string(&file).unwrap()).contains(&anchor.into());
            let leads_there = file.exists() && (anchor.is_empty() || has_anchor());
            assert!(leads_there, "{} links to {target}", path.display());
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "{name}");
    }
}
