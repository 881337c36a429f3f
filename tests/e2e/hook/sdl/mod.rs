//! The corners of SDL's API, each tried by a program in `tests/fixtures/trials`.

mod checks;
mod display;
mod sound;
mod video;

use super::{logged, record, replay};
use crate::support::{Background, Display, Scratch, wait_until};
use crate::video::media::Decoded;

/// A folder with the program that a command line, such as `desktop-trial cursor`, begins with.
fn scratch_for(trial: &str) -> (Scratch, String) {
    (Scratch::with_game(trial.split(' ').next().unwrap()), format!("./{trial}"))
}

/// What a trial says as it is recorded, and its replay.
#[track_caller]
fn film(script: &str, trial: &str) -> (Vec<String>, Decoded) {
    let (scratch, game) = scratch_for(trial);
    let said =
        logged(&record(&scratch, script, &game).ok().stderr).into_iter().map(Into::into).collect();
    (said, replay(&scratch, &game))
}

/// A trial that is being recorded live.
struct Live {
    rec: Background,
    display: Display,
    scratch: Scratch,
    game: String,
}

impl Live {
    /// `set_up` runs on the display first.
    fn start(set_up: &str, options: &str, trial: &str) -> Self {
        let (scratch, game) = scratch_for(trial);
        let display = Display::start(&scratch);
        let rec = scratch
            .spawn(&display.on(&format!("{set_up}\nexec rec -o a.take {options} -- {game}")));
        Self { rec, display, scratch, game }
    }

    fn wait_for(&self, words: &str) {
        wait_until(words, || self.rec.stderr().contains(words));
    }

    /// Runs xdotool until the game has said something, since a window may not yet take input.
    fn act(&self, action: &str, effect: &str) {
        wait_until(effect, || {
            let has_acted = self.rec.stderr().contains(effect);
            if !has_acted {
                self.scratch.sh(&self.display.on(&format!("xdotool {action} sleep 0.2")));
            }
            has_acted
        });
    }

    fn stop(self) -> (Vec<String>, Decoded) {
        self.rec.press_ctrl_c();
        self.finish()
    }

    /// Requires that replays with no display, drawn or not, say what the game said live.
    #[track_caller]
    fn finish(self) -> (Vec<String>, Decoded) {
        let Self { rec, display, scratch, game } = self;
        let live = rec.wait().ok();
        drop(display);
        let again = scratch.sh(&format!("play a.take --verify -- {game}")).ok();
        assert_eq!(logged(&again.stderr), logged(&live.stderr));
        (logged(&live.stderr).into_iter().map(Into::into).collect(), replay(&scratch, &game))
    }
}

/// What a trial says in so many frames of live play, and its replay.
#[track_caller]
fn play_live(frames: u32, trial: &str) -> (Vec<String>, Decoded) {
    Live::start("", &format!("--frames {frames}"), trial).finish()
}
