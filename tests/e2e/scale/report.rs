//! Heat maps, the to-do list and changes between builds.

use super::{lines, with_file};

const TABLE: &str = "track,piece,percent,status,gpu_ms,cpu_ms,budget_ms
coast,0,100
coast,1,0,,,18,16
coast,2,80
coast,3,50,too_slow,20,,16
hills,0,80
hills,1,80,no_samples
hills,2,0,,,25.5,16
hills,3,80";

#[test]
fn the_report_has_the_map_the_levels_and_what_to_fix() {
    let run = with_file("table.csv", TABLE).sh("scale report table.csv").ok();
    let expected = "piece 0 1 2 3
coast 100 CPU 80 GPU
hills 80 ? CPU 80

level resolution pieces share
100% 3840x2160 1 12.5%
80% 3072x1728 3 37.5%
too slow 1 12.5%
CPU-bound 2 25.0%
no samples 1 12.5%

CPU-bound, worst first:
track piece where ms over by
hills 2 300-450 m 25.50 9.50
coast 1 150-300 m 18.00 2.00

Too slow at the lowest level, worst first:
track piece where ms over by
coast 3 450-600 m 20.00 4.00";
    assert_eq!(lines(&run).join("\n"), expected);
}

#[test]
fn cpu_bound_cells_are_black_in_both_maps() {
    let scratch = with_file("table.csv", TABLE);
    let run = scratch.sh("scale report table.csv --color always --size 1280x720 -o map.svg").ok();
    assert_eq!(run.text().matches("\u{1b}[48;2;0;0;0m").count(), 2);

    let svg = scratch.text("map.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let groups = svg.descendants().filter(|node| node.has_tag_name("g"));
    let cells: Vec<_> =
        groups.filter_map(|g| g.children().find(|it| it.has_tag_name("rect"))).collect();
    let all = |name| cells.iter().map(|cell| cell.attribute(name).unwrap()).collect::<Vec<_>>();
    let (xs, ys, fills) = (all("x"), all("y"), all("fill"));
    assert_eq!((&xs[..4], &ys[..4], &ys[4..]), (&xs[4..], &[ys[0]; 4][..], &[ys[4]; 4][..]));
    assert_eq!((0..8).filter(|&at| fills[at] == "#000000").collect::<Vec<_>>(), [1, 6]);
    assert!(fills[2] == fills[4] && fills[2] != fills[0]);
    assert!(svg.descendants().any(|node| node.text() == Some("1024x576")));
}

#[test]
fn a_long_track_is_folded_to_the_page() {
    let rows: String = (0..70).map(|piece| format!("a,{piece},90\n")).collect();
    let scratch = with_file("table.csv", format!("track,piece,percent\n{rows}"));
    let text = scratch.sh("scale report table.csv").ok().text();
    let bands = text.lines().filter(|line| line.starts_with("a "));
    assert_eq!(bands.map(|line| line.matches("90").count()).collect::<Vec<_>>(), [28, 28, 14]);
}

#[test]
fn two_tables_show_what_changed() {
    let scratch = with_file("old.csv", TABLE);
    let new = "coast,0,90\ncoast,1,100\ncoast,2,80\ncoast,3,50\ncoast,4,70\ndunes,0,60";
    scratch.write("new.csv", format!("track,piece,percent\n{new}"));
    let text = lines(&scratch.sh("scale report old.csv new.csv -o map.svg").ok()).join("\n");
    let expected = "Changed pieces: 3 (1 worse, 2 better)
track piece where old new
coast 0 0-150 m 100% 90% worse
coast 1 150-300 m CPU-bound 100% better
coast 3 450-600 m too slow 50% better
coast went from 4 pieces to 5
dunes is new
hills is gone";
    assert!(text.ends_with(expected), "{text}");
    assert_eq!(scratch.text("map.svg").matches(", was ").count(), 3);
    assert!(scratch.sh("scale report old.csv old.csv").ok().text().ends_with("Nothing changed.\n"));

    scratch.write("short.csv", "track,piece,percent,piece_length\ncoast,0,90,50");
    scratch.sh("scale report old.csv short.csv").exits(2).says("bake both alike");
}
