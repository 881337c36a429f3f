//! Tables as C and Rust, compiled and looked up; and names that stay text in every format.

use super::{PROFILE, lines, with_file};
use crate::support::{Scratch, source};
use retake_scale::{Guard, Table};
use std::path::Path;

const NAMES: [&str; 6] = [
    "=SUM(A1), \"x\"",
    "\"}; */ #error \\",
    "??/ %s {name} \u{202e}",
    "</text><b a='&amp;'>]]>",
    "é1 山道",
    "two\nlines\u{1b}[2J",
];

/// Each track has the pieces 100, 80, 60 and a CPU-bound one that falls back to 70. The first
/// also has the scenario `rain`, which is all 50.
fn tables() -> Scratch {
    let mut profile = format!("{PROFILE},scenario\n");
    for (nth, name) in NAMES.iter().enumerate() {
        let name = name.replace('"', "\"\"");
        for (piece, times) in ["2,10", "2,22", "2,35", "30,28"].iter().enumerate() {
            profile += &format!("\"{name}\",{piece},100,{times}\n");
            profile.extend((nth == 0).then(|| format!("\"{name}\",{piece},100,2,45,rain\n")));
        }
    }
    let scratch = with_file("in.csv", profile);
    scratch.sh("scale bake in.csv -o table.csv -o table.json -o table.h -o table.rs").ok();
    scratch
}

/// The program prints what it finds for a name and a scenario at -1, NaN, 149.9, 150, 300, 450
/// and infinity. Given frames' times too, it prints what a guard chooses for each, 7 m apart.
#[track_caller]
fn assert_looks_up(scratch: &Scratch) {
    let look_up = |name, scenario| {
        let mut program = scratch.command(scratch.path("look-up").to_str().unwrap());
        String::from_utf8(program.args([name, scenario]).output().unwrap().stdout).unwrap()
    };
    for name in NAMES {
        assert_eq!(look_up(name, "sun"), "100 100 100 80 60 70 70 ", "{name}");
    }
    assert_eq!(look_up("e\u{301}1 山道", "sun"), look_up(NAMES[4], "sun"));
    assert_eq!(look_up(NAMES[0], "rain"), "50 ".repeat(7));
    assert_eq!(look_up("nowhere", "rain"), "none");

    // A machine that turns slow, has a hitch, loses some times, and recovers.
    let times =
        [&[10.0; 3][..], &[18.0; 4], &[900.0, f32::NAN, 0.0, -1.0], &[16.0; 60], &[5.0; 60]]
            .concat();
    let table = Table::load(scratch.path("table.csv")).unwrap();
    let mut guard = Guard::new(17.0, &[50, 0, 90, 70, 60, 80]);
    let percents = Vec::from_iter(times.iter().enumerate().map(|(frame, &ms)| {
        let choice = guard.choose(table.track(NAMES[1], "").unwrap(), 7.0 * frame as f32);
        guard.observe(choice, ms);
        choice.percent.to_string()
    }));
    assert_eq!([2, 8, 130].map(|frame| &percents[frame]), ["100", "50", "70"], "{percents:?}");
    let mut program = scratch.command(scratch.path("look-up").to_str().unwrap());
    let printed = program.args([NAMES[1], ""]).args(times.iter().map(f32::to_string)).output();
    assert_eq!(String::from_utf8(printed.unwrap().stdout).unwrap().trim(), percents.join(" "));
}

#[test]
fn the_c_header_compiles_and_looks_up() {
    let scratch = tables();
    let program = r#"
        #include "table.h"
        #include "table.h"
        #include <math.h>
        #include <stdio.h>
        #include <stdlib.h>
        int main(int count, char **words) {
            const float places[] = {-1, NAN, 149.9f, 150, 300, 450, INFINITY};
            const retake_scale_track *track = retake_scale_find(words[1], words[2]);
            const unsigned char levels[] = {50, 0, 90, 70, 60, 80};
            retake_scale_guard guard = retake_scale_guard_new(17, levels, sizeof levels);
            for (int i = 3; i < count; i++) {
                const retake_scale_choice choice = retake_scale_choose(&guard, track, 7.0f * (float)(i - 3));
                retake_scale_observe(&guard, choice, strtof(words[i], NULL));
                printf("%d ", choice.percent);
            }
            if (count > 3) return 0;
            if (!track) printf("none");
            for (int i = 0; track && i < 7; i++) printf("%d ", retake_scale_percent_at(track, places[i]));
            return 0;
        }
"#;
    scratch.write("main.c", program);
    scratch.sh("gcc -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror main.c -o look-up").ok();
    assert_looks_up(&scratch);
}

#[test]
fn the_rust_source_compiles_and_looks_up() {
    let scratch = tables();
    let program = r#"
        mod table { include!("table.rs"); }
        fn main() {
            let words: Vec<_> = std::env::args().collect();
            let Some(track) = table::track(&words[1], &words[2]) else { return print!("none") };
            let mut guard = table::Guard::new(17.0, &[50, 0, 90, 70, 60, 80]);
            for (frame, time) in words[3..].iter().enumerate() {
                let choice = guard.choose(track, 7.0 * frame as f32);
                guard.observe(choice, time.parse().unwrap());
                print!("{} ", choice.percent);
            }
            if words.len() > 3 { return }
            for place in [-1.0, f32::NAN, 149.9, 150.0, 300.0, 450.0, f32::INFINITY] {
                print!("{} ", track.percent_at(place));
            }
        }"#;
    scratch.write("main.rs", program);
    // With no `alloc` to link, it cannot allocate.
    scratch.write("bare.rs", "#![no_std]\npub mod table;");
    // The one on PATH may be rustup's, which finds no toolchain in the scratch folder's home.
    let rustc = format!("{:?} -D warnings", Path::new(env!("CARGO")).with_file_name("rustc"));
    scratch.sh(&format!("{rustc} --edition 2024 --crate-type lib --emit metadata bare.rs")).ok();
    scratch.sh(&format!("{rustc} --edition 2021 main.rs -o look-up")).ok();
    assert_looks_up(&scratch);
}

#[test]
fn a_table_of_the_first_release_still_opens() {
    let table = Table::load(source("tests/golden/table.csv")).unwrap();
    let track = table.track("coast", "rain").unwrap();
    assert_eq!([0.0, 150.0, 300.0, 450.0].map(|at| track.percent_at(at)), [80, 70, 50, 50]);
    let report = Scratch::new().sh(r#"scale report "$RETAKE_SOURCE"/tests/golden/table.csv"#).ok();
    assert_eq!(lines(&report)[1], "coast (rain) 80 CPU ? GPU");
}

#[test]
fn names_stay_text_in_csv_json_svg_and_the_terminal() {
    let scratch = tables();
    assert!(scratch.text("table.csv").contains("\n\"'=SUM(A1), \"\"x\"\"\",0,100,"));
    let csv = Table::load(scratch.path("table.csv")).unwrap();
    let json = scratch.sh("cat table.json").json();
    let terminal = scratch.sh("scale report table.csv -o map.svg").ok().text();
    assert!(!terminal.contains('\u{1b}'));
    let svg = scratch.text("map.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    for name in NAMES {
        assert_eq!(csv.track(name, "").unwrap().percent_at(150.0), 80);
        assert!(json["tracks"].as_array().unwrap().iter().any(|track| track["track"] == name));
        let shown = name.replace(char::is_control, " ");
        assert!(svg.descendants().any(|node| node.text() == Some(&shown)), "{name}");
        assert!(terminal.contains(&shown), "{name}");
    }
}
