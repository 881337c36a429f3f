//! What holds of every table, whatever was profiled.

use super::*;
use crate::capture::Ruler;
use crate::write::Format;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LEVELS: [u8; 6] = [100, 90, 80, 70, 60, 50];
const BUDGET_MS: f32 = 10.0;

/// A piece's true cost: its fixed time, and what the pixels of 100% add.
type Truth = (f32, f32);

fn true_ms((fixed_ms, pixels_ms): Truth, percent: u8) -> f32 {
    fixed_ms + pixels_ms * (f32::from(percent) / 100.0).powi(2)
}

fn baked(name: &str, pieces: &[Truth], lead: u8, smooth: bool) -> Table {
    let lap = |percent: u8| {
        pieces.iter().enumerate().map(move |(piece, &truth)| Sample {
            position: piece as f32,
            percent: percent.into(),
            frame_ms: None,
            gpu_ms: Some(true_ms(truth, percent)),
            cpu_ms: None,
        })
    };
    let samples = lap(100).chain(lap(60)).collect();
    let run = Run { track: name.into(), scenario: name.into(), ruler: Ruler::Pieces, samples };
    let recipe = Recipe {
        budget: Budget { ms: BUDGET_MS },
        statistic: Statistic::Mean,
        headroom: 0.0,
        levels: LEVELS.into(),
        piece_metres: 150.0,
        piece_seconds: 2.0,
        fixed_share: 0.11,
        lead,
        smooth,
        course: Course::Lap,
    };
    bake(vec![run], &recipe).unwrap().table
}

fn truths() -> impl Strategy<Value = Vec<Truth>> {
    prop::collection::vec((0.0..8.0f32, 0.0..30.0f32), 1..20)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        cases: 128,
        ..ProptestConfig::default()
    })]

    #[test]
    fn two_laps_find_the_highest_level_that_truly_holds(truths in truths()) {
        const ROUNDING_MS: f32 = 0.001;
        for (piece, &truth) in baked("a", &truths, 0, false).tracks[0].pieces.iter().zip(&truths) {
            let holds = piece.status == Status::Holds;
            prop_assert!(!holds || true_ms(truth, piece.percent) < BUDGET_MS + ROUNDING_MS);
            for level in LEVELS.into_iter().filter(|&level| !holds || level > piece.percent) {
                prop_assert!(true_ms(truth, level) > BUDGET_MS - ROUNDING_MS);
            }
        }
    }

    #[test]
    fn lead_and_smoothing_never_raise_a_piece(truths in truths(), lead in 0..4u8, smooth: bool) {
        let (plain, shaped) = (baked("a", &truths, 0, false), baked("a", &truths, lead, smooth));
        for (plain, shaped) in plain.tracks[0].pieces.iter().zip(&shaped.tracks[0].pieces) {
            prop_assert!(shaped.percent <= plain.percent && shaped.status == plain.status);
        }
    }

    #[test]
    fn a_table_reads_back(truths in truths(), name in "[=+@a\",;-][ -~\t\né山]{0,12}[a\",;]") {
        let csv = |table: &Table| {
            let mut bytes = Vec::new();
            Format::Csv.write(table, &mut bytes).unwrap();
            bytes
        };
        let written = csv(&baked(&name, &truths, 0, false));
        let read = Table::parse("table.csv", &written).unwrap();
        prop_assert!(read.track(&name, &name).is_some());
        prop_assert_eq!(csv(&read), written);
    }
}
