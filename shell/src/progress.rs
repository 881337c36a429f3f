//! Progress bars, on a terminal only.

use indicatif::{MultiProgress, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use retake_io::Progress;
use std::sync::{LazyLock, OnceLock};

/// Draws to stderr, and nothing at all if that is not a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A bar of frames, or a bare count if their number is not known. It shows from when its job
/// starts until it is dropped.
#[derive(Debug)]
pub struct ProgressBar {
    label: &'static str,
    bar: OnceLock<indicatif::ProgressBar>,
}

impl ProgressBar {
    /// A bar for a job that has not started.
    pub fn new(label: &'static str) -> Self {
        Self { label, bar: OnceLock::new() }
    }
}

impl Progress for ProgressBar {
    fn start(&self, total: Option<u64>) {
        let (bar, template) = match total {
            Some(total) => (
                indicatif::ProgressBar::new(total),
                "{prefix} {wide_bar} {human_pos}/{human_len} frames, {eta} left",
            ),
            None => {
                (indicatif::ProgressBar::no_length(), "{prefix} {human_pos} frames in {elapsed}")
            }
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar.with_style(style).with_prefix(self.label);
        self.bar.get_or_init(|| BARS.add(bar.with_finish(ProgressFinish::AndClear)));
    }

    fn advance(&self, frames: u64) {
        if let Some(bar) = self.bar.get() {
            bar.inc(frames);
        }
    }
}

/// Draws no bar from now on, since another program has the terminal.
pub fn hide_progress_bars() {
    BARS.clear().ok();
    BARS.set_draw_target(ProgressDrawTarget::hidden());
}

/// Keeps the bars out of the way while `write` writes to the terminal.
pub(crate) fn suspended<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}
