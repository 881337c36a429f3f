//! A million rows, from the file to the finished table. The peer is awk, which only averages a
//! column by piece.

use crate::bench::{Bench, Target};
use std::fmt::Write;

const ROWS: usize = 1_000_000;
const BAKE: &str = "scale bake laps.csv --stat p95 -o table.csv 2>notes";

pub fn run(bench: &Bench) {
    bench.write("laps.csv", profile(ROWS));
    bench.write("presents.csv", presentmon(ROWS));
    let awk = "awk -F, '{ k = $1 $2 $4 int($3 / 150); sum[k] += $6; n[k]++ } \
               END { for (k in n) print k, sum[k] / n[k] }' laps.csv >means";
    let stats = "scale stats laps.csv >out";
    let presents = "scale bake presents.csv -o rails.csv 2>notes";
    let [bake, awk, stats, presents] = bench.compare(5, [BAKE, awk, stats, presents]);
    let second = Target::AtMost(1.0);
    bench.report("bake, a million rows", bake.wall_seconds, "s", second);
    bench.report("  its memory", bake.peak_megabytes, "MB", Target::None);
    bench.report("  awk, means by piece", awk.wall_seconds, "s", Target::None);
    bench.report("stats, a million rows", stats.wall_seconds, "s", second);
    bench.report("bake, a million rows of PresentMon", presents.wall_seconds, "s", second);

    bench.sh("for copy in {1..10}; do cat laps.csv; done >more.csv; mv more.csv laps.csv");
    let long = bench.sh(BAKE);
    bench.report("bake, ten million rows", long.wall_seconds, "s", Target::None);
    bench.report("  its memory", long.peak_megabytes, "MB", Target::None);
}

/// From 0 to 1, in no order.
fn noise(row: usize) -> f64 {
    (row as f64 * 12_345.678_9).sin().abs()
}

/// Laps of 5,000 frames on ten tracks, in two scenarios and at five percentages.
fn profile(rows: usize) -> String {
    let mut text = "track,scenario,distance,percent,cpu_ms,gpu_ms\n".to_owned();
    for row in 0..rows {
        let (lap, metres) = (row / 5000, (row % 5000) as f64 * 0.913);
        let (track, scenario) = (lap % 10, ["alone", "rivals"][lap / 10 % 2]);
        let percent = 100 - lap / 20 % 5 * 10;
        let full_ms = 20.0 + 10.0 * (metres / 400.0).sin() + noise(row);
        let (cpu, gpu) = (4.0 + noise(row), 2.0 + full_ms * (percent as f64 / 100.0).powi(2));
        writeln!(text, "track {track},{scenario},{metres:.3},{percent},{cpu:.4},{gpu:.4}").unwrap();
    }
    text
}

/// With the columns of version 1.
fn presentmon(rows: usize) -> String {
    let mut text = "Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,\
                    Dropped,TimeInSeconds,msInPresentAPI,msBetweenPresents,AllowsTearing,\
                    PresentMode,msUntilRenderComplete,msUntilDisplayed,msGPUActive\n"
        .to_owned();
    for row in 0..rows {
        let (seconds, ms) = (row as f64 / 60.0, 14.0 + 5.0 * noise(row));
        writeln!(
            text,
            "game.exe,4120,0x000001F2A0C41B60,DXGI,0,512,0,{seconds:.6},0.1200,{ms:.4},1,\
             Hardware: Independent Flip,{ms:.4},{ms:.4},{ms:.4}"
        )
        .unwrap();
    }
    text
}
