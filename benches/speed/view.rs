//! `retake view` of a take of an hour: how soon its timeline shows, and how fast scrubbing answers.

#[path = "../../tests/e2e/support/tab.rs"]
mod tab;

use crate::bench::{Bench, Target, median};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use tab::Tab;

const CLICKS: u32 = 60;

/// Notes how long after each click the picture of the clicked frame has been painted.
const STOPWATCH: &str = "(window.waits = [], addEventListener('pointerdown', async (click) => {
    do await new Promise(requestAnimationFrame);
    while ($('#frame').textContent !== `frame ${$('#picture').dataset.frame}`);
    setTimeout(() => waits.push(performance.now() - click.timeStamp));
}))";

/// A running `retake view`, and its page.
struct View(Child, Tab);

pub fn run(bench: &Bench) {
    // The racer's pictures cost most to decode, and its preview is still being rendered.
    let racer = "retake racer --laps 99";
    bench.sh(&format!(
        r#"{{ echo 0 press throttle; "$RETAKE_SOURCE/scripts/random-input" 1 0 3600 boost; }} |
        rec -o a.take --seed 1 --script - -- {racer}"#
    ));
    let mut view = View::open(bench, "the racer", racer);
    view.1.until("(await import('./server.js')).state.preview.frames > 1700");
    view.1.press("+ + + + + + +");
    view.scrub(bench, "its first 28 s, while the rest renders");
    drop(view);

    // A game that is cheap enough to render whole.
    bench.sh(r#"make -s -C "$RETAKE_SOURCE/tests/fixtures" sdl-game
        cp "$RETAKE_SOURCE/target/fixtures/sdl-game" .
        "$RETAKE_SOURCE/scripts/random-input" 1 0 3600 left right up down space drag >keys.txt
        rec -o a.take --script keys.txt -- ./sdl-game surface callback"#);
    let mut view = View::open(bench, "a small game with sound", "./sdl-game surface callback");
    for frames in (1..=10).map(|tenth| tenth * 21_600) {
        view.1.until(&format!(
            "await new Promise((go) => setTimeout(go, 500, 1)) && \
             (await import('./server.js')).state.preview.frames >= {frames}"
        ));
    }
    view.scrub(bench, "all of it, once it is rendered");
}

impl View {
    /// The browser is running already, as a user's is.
    fn open(bench: &Bench, name: &str, game: &str) -> Self {
        let (mut tab, start) = (Tab::new(), Instant::now());
        let retake = env!("CARGO_BIN_EXE_retake");
        let mut view = Command::new(retake)
            .args(["view", "a.take", "--no-open", "--"])
            .args(game.split(' ').map(|word| if word == "retake" { retake } else { word }))
            .current_dir(bench.path(""))
            .env("XDG_CACHE_HOME", bench.path("cache"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let address = BufReader::new(view.stdout.take().unwrap()).lines().next();
        tab.open(&address.unwrap().unwrap());
        tab.until("$('#key-list dt') && $('#tracks').width > 300");
        let what = format!("the timeline of an hour of {name}");
        bench.report(&what, start.elapsed().as_secs_f64(), "s", Target::AtMost(1.0));
        Self(view, tab)
    }

    /// Clicks far apart, so that hardly any picture is still decoded.
    fn scrub(&mut self, bench: &Bench, part: &str) {
        let Self(_, tab) = self;
        tab.eval(STOPWATCH);
        for click in 1..=CLICKS {
            tab.click("#tracks", (f64::from(click) * 0.618_034).fract());
            tab.until(&format!("waits.length === {click}"));
        }
        let waits: Vec<f64> = serde_json::from_value(tab.eval("waits")).unwrap();
        let (middle, slowest) = (median(waits.clone()), waits.into_iter().fold(0.0, f64::max));
        bench.report(&format!("  scrubbing {part}"), middle, "ms", Target::AtMost(100.0));
        bench.report(&format!("  the slowest of {CLICKS}"), slowest, "ms", Target::AtMost(100.0));
        assert_eq!(tab.errors, [""; 0]);
    }
}

impl Drop for View {
    fn drop(&mut self) {
        Command::new("kill").arg(self.0.id().to_string()).status().and_then(|_| self.0.wait()).ok();
    }
}
