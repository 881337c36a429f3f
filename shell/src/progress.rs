//! Progress bars, on a terminal only.

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::LazyLock;

/// Draws to stderr, and nothing at all if that is not a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A count of frames. Clones share one bar, which goes when the last is dropped.
#[derive(Clone, Debug)]
pub struct Progress(ProgressBar);

impl Progress {
    /// A bar up to `total`, or a bare count if that is not known.
    pub fn new(label: &'static str, total: Option<u64>) -> Self {
        let (bar, template) = match total {
            Some(total) => (
                ProgressBar::new(total),
                "{prefix} {wide_bar} {human_pos}/{human_len} frames, {eta} left",
            ),
            None => (ProgressBar::no_length(), "{prefix} {human_pos} frames in {elapsed}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar.with_style(style).with_prefix(label).with_finish(ProgressFinish::AndClear);
        Self(BARS.add(bar))
    }

    /// A bar that is never drawn.
    pub fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    /// Counts more frames as done.
    pub fn advance(&self, frames: u64) {
        self.0.inc(frames);
    }
}

/// Keeps the bars out of the way while `write` writes to the terminal.
pub(crate) fn suspended<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}
