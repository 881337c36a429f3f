//! When `scale` fails it says why, and leaves the old file and nothing else.

use super::{PROFILE, lap, with_file};
use crate::support::Scratch;

#[track_caller]
fn assert_refused(scratch: &Scratch, script: &str, words: &str) {
    scratch.write("out/old.csv", "old");
    scratch.sh(&format!("{script} -o out/old.csv")).exits(2).says(words);
    assert_eq!(scratch.list("out"), ["old.csv"]);
    assert_eq!(scratch.text("out/old.csv"), "old");
}

#[test]
fn a_bad_row_is_named() {
    for (rows, words) in [
        ("", "in.csv has no frames"),
        ("a,0,100,2,fast", "in.csv, line 2, column gpu_ms: \"fast\" is not a number"),
        ("a,0,100,2,5\na,0,100,2,NaN", "line 3, column gpu_ms"),
        ("a,0,100,-2,5", "column cpu_ms: -2 is not a time"),
        ("a,0,0.8,2,5", "\"0.8\" is not a percentage from 1 to 200"),
        ("a,-1,100,2,5", "column piece: -1 is not a whole number"),
        ("a,0,100,2,5\nA,0,100,2,5", "a is also spelt A"),
        (",0,100,2,5", "column track: it is empty"),
        ("a,0,100,2,5,5", "lies beyond the last column"),
        ("a,0,100,2,", "has neither GPU times nor frame times"),
    ] {
        let scratch = with_file("in.csv", format!("{PROFILE}\n{rows}"));
        assert_refused(&scratch, "scale bake in.csv", words);
    }
}

#[test]
fn a_wrong_file_or_option_is_named() {
    let scratch = with_file("in.csv", lap(&[5.0]));
    for (script, words) in [
        ("scale bake missing.csv", "cannot open missing.csv"),
        ("echo a,b | scale bake -", "stdin has no header row with frame times"),
        ("scale bake in.csv | scale bake -", "stdin is a baked table"),
        (
            "echo gpu_ms,5 | tr , '\\n' | scale bake in.csv - --track a",
            "by distance in one capture",
        ),
        ("scale bake out/old.csv", "is also an input"),
        ("scale bake in.csv -o out/table.xls", "is not .csv, .json, .h or .rs"),
        ("scale bake in.csv -o out/new.csv -o nowhere/table.h", "there is no folder"),
        ("scale bake in.csv --levels 100,0", "use a number from 1 to 200"),
        ("scale bake in.csv --stat worst", "a percentile such as p95"),
        ("scale report table.json", "table.json is not CSV"),
    ] {
        assert_refused(&scratch, script, words);
    }
}

#[test]
fn limits_are_refused_under_a_memory_cap() {
    for (rows, words) in [
        ("echo a,1e30,5".to_owned(), "takes the table past 1000000 pieces"),
        (format!("echo {},0,5", "n".repeat(257)), "a name has at most 256 bytes"),
        ("seq -f %g,0,5 10001".to_owned(), "line 10002: a file has at most 10000 tracks"),
    ] {
        let script =
            format!("ulimit -v 300000; (echo track,distance,gpu_ms; {rows}) | scale bake -");
        assert_refused(&Scratch::new(), &script, words);
    }
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let scratch = with_file("in.csv", lap(&[5.0; 5000]));
    let script = "ulimit -f 1; scale bake in.csv";
    assert_refused(&scratch, script, "cannot write out/old.csv");
    let run = scratch.sh("scale bake in.csv | head -c 5").ok();
    assert!(run.text() == "track" && !run.stderr.contains("pipe"), "{}", run.stderr);
}

#[test]
fn paths_may_hold_anything() {
    let scratch = with_file("-lap 'é': 100%.csv", lap(&[5.0]));
    scratch.sh(r#"scale bake -o "-山 %d.csv" -- -lap*; scale report -o '-a"b.svg' -- -山*"#).ok();
    assert!(scratch.text("-a\"b.svg").starts_with("<svg"));
}
