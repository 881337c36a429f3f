//! Property tests for a game that uses the Retake SDK. They need no tool, window or display.
//!
//! A [`Trial`] plays random input, and checks that the game does not panic, that two runs agree,
//! that drawing changes nothing, and that a restored snapshot goes on as the game did. A failure is
//! shrunk, and saved as a take.
//!
//! ```no_run
//! # use retake_sdk::{Game, Setup};
//! # fn test<G: Game>(setup: Setup, new_game: fn(u64) -> G) {
//! retake_testkit::Trial::new(setup, new_game).frames(600).run().unwrap();
//! # }
//! ```

mod case;
mod failure;
mod pass;

pub use case::{Case, cases};
pub use failure::{Failure, Property};
/// The version whose strategy [`cases`] gives.
pub use proptest;

use pass::{Pass, compare};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use retake_sdk::{Game, Setup};
use std::cell::RefCell;
use std::path::PathBuf;

/// Enough to shrink a few hundred presses, and few enough to end in seconds.
const SHRINK_ATTEMPTS: u32 = 2000;

/// A game, and how hard to test it.
#[must_use]
pub struct Trial<F> {
    setup: Setup,
    new_game: F,
    frames: u32,
    cases: u32,
    seed: u64,
    folder: PathBuf,
}

impl<G: Game, F: Fn(u64) -> G> Trial<F> {
    /// A trial of the game that `new_game` makes from a seed.
    pub fn new(setup: Setup, new_game: F) -> Self {
        Self { setup, new_game, frames: 300, cases: 32, seed: 0, folder: "failed-takes".into() }
    }

    /// Sets the most frames that a case has. The default is 300.
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// Sets how many cases are tried. The default is 32.
    pub fn cases(self, cases: u32) -> Self {
        Self { cases, ..self }
    }

    /// Picks other cases. With the same seed, 0 by default, a trial tries the same ones.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets where a failure's take goes. The default is `failed-takes`.
    pub fn save_failures_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Checks random cases.
    ///
    /// # Errors
    ///
    /// The first failure, shrunk and saved.
    pub fn run(&self) -> Result<(), Failure> {
        let mut runner = TestRunner::new(Config {
            cases: self.cases,
            rng_seed: RngSeed::Fixed(self.seed),
            max_shrink_iters: SHRINK_ATTEMPTS,
            failure_persistence: None,
            ..Config::default()
        });
        // A nondeterministic game need not fail again, so the failure is kept as it was seen.
        let smallest = RefCell::new(None);
        let outcome = runner.run(&cases(&self.setup, self.frames), |case| {
            self.check(&case).map_err(|failure| {
                smallest.replace(Some(failure));
                TestCaseError::fail("")
            })
        });
        if let Some(failure) = smallest.into_inner() {
            return Err(failure.save_in(&self.folder));
        }
        outcome.expect("every way for a case to fail is kept as a `Failure`");
        Ok(())
    }

    /// Checks one case, as inside a `proptest!` of your own.
    ///
    /// # Errors
    ///
    /// The first property that does not hold.
    pub fn check(&self, case: &Case) -> Result<(), Failure> {
        let pass = Pass { setup: &self.setup, new_game: &self.new_game, case };
        let mut first = Vec::new();
        let outcome = pass.record(Property::Runs, &mut first);
        let fail = |property, reason| Failure::new(property, reason, case, &first);
        outcome.map_err(|reason| fail(Property::Runs, reason))?;
        for property in [Property::Repeats, Property::Drawing, Property::Snapshots] {
            let mut second = Vec::new();
            let outcome = pass.record(property, &mut second);
            outcome.and_then(|()| compare(&first, &second)).map_err(|it| fail(property, it))?;
        }
        Ok(())
    }
}
