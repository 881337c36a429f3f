//! The virtual clock.

use super::{film, record, replay, square, steps};
use crate::support::Scratch;

#[test]
fn a_game_that_stalls_still_gives_every_frame() {
    assert_eq!(steps(&film("40 end", "stall")), Vec::from_iter(0..40));
}

#[test]
fn each_kind_of_limiter_runs_at_its_own_speed() {
    let limiters = [
        ("hz=35", 35),
        ("hz=125", 125),
        ("hz=40 busy", 40),
        ("hz=50 timer", 50),
        ("gl hz=100", 100),
    ];
    for (limiter, hertz) in limiters {
        // A frame shows the last step that began before the frame ended.
        for (frame, step) in (1..).zip(steps(&film("2s end", limiter))) {
            let exact = f64::from(frame * hertz) / 60.0;
            assert!((0.0..1.5).contains(&(exact - f64::from(step))), "{limiter}: {frame} {step}");
        }
    }
}

#[test]
fn vsync_is_the_takes_own_rate() {
    assert_eq!(steps(&film("fps 30000/1001\n20 end", "")), Vec::from_iter(0..20));
}

#[test]
fn a_game_with_no_limit_has_a_new_picture_in_each_frame() {
    assert_eq!(steps(&film("4 end", "uncapped")), [4, 9, 14, 19]);
    assert_eq!(steps(&film("4 end", "uncapped=1")), [4, 9, 14, 19]);
}

#[test]
fn a_thread_that_loads_ends_in_the_same_step_however_long_it_takes() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "1s end", "./sdl-game loader").ok().says("loaded at step 30\n");
    for _ in 0..3 {
        replay(&scratch, "./sdl-game loader");
    }
}

#[test]
fn a_job_is_done_before_the_game_goes_on_whichever_thread_its_loop_is_on() {
    for arguments in ["jobs", "jobs aside"] {
        let film = film("40 end", arguments);
        let done: Vec<_> = (0..40).filter_map(|frame| square(&film, frame)).collect();
        assert_eq!(done, Vec::from_iter(1..=40), "{arguments}");
    }
}

#[test]
fn clocks_and_entropy_follow_the_seed() {
    let scratch = Scratch::with_sdl_game();
    let numbers = |seed| {
        let run = record(&scratch, &format!("seed {seed}\n1 end"), "./sdl-game random").ok();
        let line = run.stderr.lines().find_map(|line| line.strip_prefix("random "));
        line.unwrap().split(' ').map(str::to_owned).collect::<Vec<_>>()
    };
    let (first, again, other) = (numbers(1), numbers(1), numbers(2));
    assert_eq!(first, again);
    assert!(first.iter().zip(&other).take(3).all(|(first, other)| first != other), "{other:?}");
}
