//! The fuzzer's seeds, and all that it has found.

mod parsers;

use crate::support::source;
use std::fs;

/// A file's name begins with `good` or `bad`. One that the fuzzer has just left fails until it is
/// understood, and named for what is right.
fn run_kept_inputs(name: &str, parser: fn(&[u8]) -> bool) {
    let folder = fs::read_dir(source("tests/fuzzed").join(name)).unwrap();
    let files: Vec<_> = folder.map(Result::unwrap).collect();
    assert!(!files.is_empty());
    for file in files {
        let verdict = if parser(&fs::read(file.path()).unwrap()) { "good-" } else { "bad-" };
        assert!(file.file_name().to_string_lossy().starts_with(verdict), "{file:?} is {verdict}");
    }
}

#[test]
fn takes() {
    run_kept_inputs("take", parsers::take);
}

#[test]
fn frame_streams() {
    run_kept_inputs("stream", parsers::stream);
}

#[test]
fn messages() {
    run_kept_inputs("protocol", parsers::protocol);
}

#[test]
fn scripts() {
    run_kept_inputs("script", parsers::script);
}

#[test]
fn reports() {
    run_kept_inputs("report", parsers::report);
}

#[test]
fn shot_lists() {
    run_kept_inputs("shots", parsers::shots);
    run_kept_inputs("shot_changes", parsers::shot_changes);
}

#[test]
fn requests() {
    run_kept_inputs("request", parsers::request);
}

#[test]
fn captures_and_tables() {
    run_kept_inputs("capture", parsers::capture);
    run_kept_inputs("table", parsers::table);
}

#[test]
fn wav_headers() {
    run_kept_inputs("wav", parsers::wav);
}

#[test]
fn reports_of_any_three_awkward_words() {
    let words = r#"x " "" "a\"\n" "\u0000" \ - +7 -0.0 1e999 5e-324 9223372036854775808 TRUE é #"#;
    let words = Vec::from_iter(words.split(' ').chain(["", "\u{feff}", "\u{85}"]));
    let mut accepted = 0;
    for verb in ["tweak", "state", "marker", "position"] {
        for number in 0..words.len().pow(3) {
            let [a, b, c] = [0, 1, 2].map(|it| words[number / words.len().pow(it) % words.len()]);
            accepted += usize::from(parsers::report(format!("{verb} {a} {b}{c}").as_bytes()));
        }
    }
    assert!((1000..20_000).contains(&accepted), "{accepted}");
}
