use super::{entity, start};

const EASES: [&str; 6] = ["linear", "in", "out", "in_out", "overshoot", "bounce"];

/// How much of a move is done after each thousandth of its time.
fn curve(attribute: &str) -> Vec<f64> {
    let step =
        format!("<step type='move' x='1' duration='1000' {attribute}><entity ID='2'/></step>");
    let mut playing = start(&step, "1000");
    let mut next = || {
        playing.advance();
        entity(&playing, "2").x
    };
    (0..=1000).map(|_| next()).collect()
}

#[test]
fn every_ease_runs_from_0_to_1_without_a_jump_and_has_its_own_middle() {
    for (ease, middle) in EASES.into_iter().zip([0.5, 0.25, 0.75, 0.5, 1.125, 0.8125]) {
        let curve = curve(&format!("ease='{ease}'"));
        assert_eq!([curve[0], curve[500], curve[1000]], [0.0, middle, 1.0], "{ease}");
        assert!(curve.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.006), "{ease}");
    }
}

#[test]
fn a_repeat_jumps_back_and_a_swing_travels_back() {
    let eighths = |attribute| [125, 375, 625, 875].map(|at| curve(attribute)[at] * 8.0);
    assert_eq!(eighths("repeat='1'"), [2.0, 6.0, 2.0, 6.0]);
    assert_eq!(eighths("swing='1'"), [3.0, 7.0, 1.0, 5.0]);
}
