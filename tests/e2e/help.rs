//! What the programs say about themselves.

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
