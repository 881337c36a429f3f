//! Which level each piece gets.

use super::{PROFILE, baked, column, lap, with_file};
use serde_json::json;

#[test]
fn one_lap_uses_the_stated_fixed_share() {
    // With 11% fixed, the levels from 90 down cost 0.83, 0.68, 0.55, 0.43 and 0.33 of the whole.
    let profile = lap(&[16.6, 16.7, 20.0, 20.2, 25.0, 31.0, 39.0, 50.0]);
    let run = with_file("in.csv", &profile).sh("scale bake in.csv").ok();
    assert_eq!(column(&run, "percent"), "100 90 90 80 70 60 50 50");
    run.says("8 pieces are profiled at one percentage only, so 11%");
    assert_eq!(baked(&profile, "--fixed-share 0"), "100 90 90 90 80 70 60 50");
    assert_eq!(baked(&profile, "--fps 30"), "100 100 100 100 100 100 90 70");
    assert_eq!(baked(&profile, "--budget 25 --levels 55,100,75"), "100 100 100 100 100 75 75 55");
    assert_eq!(baked(&profile, "--headroom 10"), "90 90 80 80 70 60 50 50");
}

#[test]
fn two_laps_fit_each_piece_its_own_line() {
    // Both cost 24 ms at 100%: one as 14 + 10 × pixels, the other as 0 + 24 × pixels.
    let scratch = with_file("full.csv", lap(&[24.0, 24.0]));
    scratch.write("half.csv", format!("{PROFILE}\na,0,50,2,16.5\na,1,50,2,6"));
    let run = scratch.sh("scale bake full.csv half.csv").ok();
    assert_eq!(column(&run, "percent"), "50 80");
    assert_eq!(column(&run, "gpu_ms"), "16.5000 15.3600");
    assert_eq!(run.stderr, "");
    assert_eq!(scratch.sh("cat full.csv half.csv | scale bake -").ok().text(), run.text());
}

#[test]
fn noise_never_makes_pixels_a_gain_or_beats_the_square_law() {
    let profile = format!("{PROFILE}\na,0,70,2,19\na,0,50,2,20\na,1,100,2,40\na,1,90,2,20");
    let run = with_file("in.csv", profile).sh("scale bake in.csv").ok();
    assert_eq!(column(&run, "percent"), "50 60");
    assert_eq!(column(&run, "status"), "too_slow ok");
}

#[test]
fn a_level_that_was_measured_over_the_budget_is_not_chosen() {
    // The line through these has 15.9 ms at 80%.
    let profile = format!("{PROFILE}\na,0,100,2,20\na,0,80,2,17.5\na,0,50,2,9");
    assert_eq!(baked(profile, ""), "70");
}

#[test]
fn a_gap_at_the_start_of_a_lap_has_the_last_piece_for_a_neighbour() {
    let profile = format!("{PROFILE}\na,1,100,2,5\na,2,100,2,35");
    assert_eq!(baked(&profile, ""), "60 100 60");
    assert_eq!(baked(&profile, "--open"), "100 100 60");
}

#[test]
fn the_statistic_decides_whether_rare_frames_count() {
    let profile = format!("{PROFILE}\n{}a,0,100,2,22\na,0,100,2,35", "a,0,100,2,10\n".repeat(18));
    for (statistic, percent) in [("mean", "100"), ("p90", "100"), ("p95", "80"), ("max", "60")] {
        assert_eq!(baked(&profile, &format!("--stat {statistic}")), percent, "{statistic}");
    }
}

#[test]
fn pieces_that_no_level_helps_are_told_apart() {
    let profile = "track,piece,percent,cpu_ms,gpu_ms,frame_ms
        a,0,100,5,10,16.7
        a,1,100,19,22,22
        a,2,100,5,10,25
        a,3,100,5,80,80
        a,5,100,5,22,22";
    let run = with_file("in.csv", profile).sh("scale bake in.csv").ok();
    assert_eq!(column(&run, "percent"), "100 0 0 50 50 80");
    assert_eq!(column(&run, "status"), "ok cpu_bound cpu_bound too_slow no_samples ok");
    assert_eq!(column(&run, "fallback_percent"), " 80 100   ");
    run.says("2 pieces are CPU-bound: a 1, a 2")
        .says("1 piece is too slow even at the lowest level: a 3")
        .says("1 piece is left with no samples: a 4");
}

#[test]
fn distance_is_cut_into_pieces() {
    let profile = "track,distance,percent,gpu_ms\na,-3,100,5\na,149.9,100,5\na,150,100,22\n\
                   a,310,100,35";
    assert_eq!(baked(profile, ""), "100 80 60");
    assert_eq!(baked(profile, "--piece-length 200 --stat max"), "80 60");
    assert_eq!(baked(profile, "--lap-length 300 --stat max"), "60 80");
}

#[test]
fn lead_drops_early_and_smoothing_removes_flicker() {
    let profile = lap(&[22.0, 5.0, 22.0, 5.0, 5.0, 35.0, 5.0, 5.0]);
    assert_eq!(baked(&profile, ""), "80 100 80 100 100 60 100 100");
    assert_eq!(baked(&profile, "--smooth"), "80 80 80 100 100 60 100 100");
    assert_eq!(baked(&profile, "--lead 1"), "80 80 80 100 60 60 100 80");
    assert_eq!(baked(&profile, "--lead 1 --open"), "80 80 80 100 60 60 100 100");
}

#[test]
fn each_scenario_has_its_table() {
    let profile = "track,scenario,piece,percent,gpu_ms
        a,alone,0,100,10\nb,alone,0,100,35\na,rivals,0,100,22\na,alone,1,100,10";
    let scratch = with_file("in.csv", profile);
    let run = scratch.sh("scale bake in.csv").ok();
    assert_eq!(column(&run, "track"), "a a a a b");
    assert_eq!(column(&run, "scenario"), "alone alone rivals rivals alone");
    assert_eq!(column(&run, "percent"), "100 100 80 80 60");
    assert_eq!(column(&run, "status"), "ok ok ok no_samples ok");

    let table = scratch.sh("scale bake in.csv --format json").ok().json();
    let piece = json!({
        "piece": 0, "percent": 60, "status": "ok", "fallback_percent": null, "samples": 1,
        "gpu_ms": 15.064, "cpu_ms": null, "budget_ms": 16.6667,
    });
    let track = json!({
        "track": "b", "scenario": "alone", "piece_length": 150, "unit": "m", "pieces": [piece],
    });
    assert_eq!(table["tracks"][2], track);
}

#[test]
fn profiles_and_tables_read_the_same_however_they_were_saved() {
    let saved = |clean: &str| -> [Vec<u8>; 6] {
        let (header, rows) = clean.split_once('\n').unwrap();
        let tabbed = format!("\u{feff}{}", clean.replace(',', "\t"));
        [
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
            tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            clean.replace(',', ";").replace('.', ",").into(),
            format!("Laps, build 7\n\n{}\n,,\n{rows}\n\n", header.to_uppercase()).into(),
            clean.replace(',', " , ").replace("gpu_ms", "GPU (ms)").into(),
            clean.replace(",100,", ",100%,").replace(",80,", ",80 %,").into(),
        ]
    };
    for profile in saved(&lap(&[16.625, 20.125])) {
        assert_eq!(baked(profile, ""), "100 80");
    }
    let table =
        with_file("in.csv", lap(&[16.625, 20.125, 80.0])).sh("scale bake in.csv").ok().text();
    let report =
        |table: &[u8]| with_file("table.csv", table).sh("scale report table.csv").ok().text();
    let clean = report(table.as_bytes());
    assert!(clean.contains("26.60"), "{clean}");
    saved(&table).iter().for_each(|table| assert_eq!(report(table), clean));
}

#[test]
fn a_late_cpu_at_a_higher_level_counts_unless_it_waited_for_the_gpu() {
    let profile = "track,piece,percent,cpu_ms,gpu_ms
        a,0,100,20,10
        a,0,50,5,4
        a,1,100,31,30
        a,1,50,5,9";
    let run = with_file("in.csv", profile).sh("scale bake in.csv").ok();
    assert_eq!(column(&run, "status"), "cpu_bound ok");
}
