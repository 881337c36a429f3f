//! What the programs say about themselves, and what their command lines share.

use crate::support::Scratch;

/// Checks a command's help, and its subcommands' in turn. Returns how many it checked.
fn check_examples(scratch: &Scratch, command: &str) -> usize {
    let help = scratch.sh(&format!("{command} --help")).ok().text();
    assert!(help.contains("Example"), "`{command} --help` has no example:\n{help}");
    let listed = help.split_once("Commands:\n").map_or("", |(_, rest)| rest);
    let rows = listed.lines().take_while(|line| !line.is_empty());
    let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    let names = names.filter(|name| !["", "help"].contains(name));
    1 + names.map(|name| check_examples(scratch, &format!("{command} {name}"))).sum::<usize>()
}

#[test]
fn every_help_has_an_example() {
    assert!(check_examples(&Scratch::new(), "retake") >= 20);
}

#[test]
fn man_pages_and_completions_are_written() {
    let scratch = Scratch::new();
    scratch.sh("retake manuals share").ok();
    assert!(scratch.text("share/man/man1/retake.1").contains(".TH retake 1"));
    scratch.sh("source share/bash-completion/completions/retake.bash; complete -p retake").ok();
}

#[test]
fn a_path_after_any_option_may_start_with_a_dash() {
    let scratch = Scratch::new();
    scratch.write("-stage.xml", "<stage/>");
    scratch
        .sh("echo '<cutscene/>' | cutscene run - --stage -stage.xml -o -a.take
             retake dump -o -a.jsonl -- -a.take
             retake load -o -b.take -- -a.jsonl")
        .ok();
    assert_eq!(scratch.list(""), ["-a.jsonl", "-a.take", "-b.take", "-stage.xml"]);
}
