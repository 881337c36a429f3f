//! What the hook has noted in a take, for the tools that come after `rec`.

use retake_format::{Frame, HookRules, Name, NamedValue, Rate, Size, Value};
use std::time::Duration;

/// How long a game's first window may be a splash.
const SPLASH: Duration = Duration::from_secs(5);
/// A take may come from a stranger, so each list has an end.
const MOST: usize = 64;

/// The hook's remarks.
#[derive(Debug, Default)]
pub struct Remarks {
    /// Each size that the game gave its window, in order of first use, with how many frames it lasted.
    sizes: Vec<(Size, u64)>,
    /// The one that holds, as a place in that list, and since when.
    current: Option<(usize, Frame)>,
    /// Whether the game read back pixels that it had drawn.
    pub reads_back: bool,
    /// Whether it is a page in a browser.
    pub is_page: bool,
    /// What the game's mixer played that the sound events leave out.
    pub unmixed: Vec<Name>,
}

impl Remarks {
    /// Takes in a logged value, if it is one of the hook's.
    pub(crate) fn add(&mut self, frame: Frame, NamedValue { name, value }: NamedValue) {
        match (&*name, value) {
            (HookRules::READS_BACK, _) => self.reads_back = true,
            (HookRules::PAGE, _) => self.is_page = true,
            (HookRules::UNMIXED, Value::Text(what)) if self.unmixed.len() < MOST => {
                self.unmixed.push(what.replace(char::is_control, " ").into());
            }
            (HookRules::WINDOW, Value::Text(size)) => self.resize(frame, size.parse().ok()),
            _ => {}
        }
    }

    /// The size of the game's window from this frame on, or `None` at the take's end.
    pub(crate) fn resize(&mut self, frame: Frame, size: Option<Size>) {
        if let Some((index, since)) = self.current.take() {
            self.sizes[index].1 += frame.0.saturating_sub(since.0);
        }
        let Some(size) = size else { return };
        let index = self.sizes.iter().position(|it| it.0 == size).unwrap_or_else(|| {
            if self.sizes.len() == MOST {
                // The first stays, since it is the one that may be a splash.
                let briefest = (1..MOST).min_by_key(|&at| self.sizes[at].1);
                self.sizes.remove(briefest.unwrap_or(1));
            }
            self.sizes.push((size, 0));
            self.sizes.len() - 1
        });
        self.current = Some((index, frame));
    }

    /// The size that the window had for longest, apart from the time that a splash may take.
    pub fn main_window(&self, rate: Rate) -> Option<Size> {
        let splash = std::iter::once(rate.frame_at(SPLASH).0).chain(std::iter::repeat(0));
        let sizes = self.sizes.iter().zip(splash);
        let longest = sizes.max_by_key(|&(&(_, frames), splash)| frames.saturating_sub(splash));
        longest.map(|(&(size, _), _)| size)
    }
}

#[test]
fn the_main_window_is_neither_a_splash_nor_a_farewell() {
    let main = |widths: &[(u64, u32)], end| {
        let mut remarks = Remarks::default();
        widths.iter().for_each(|&(at, width)| remarks.resize(Frame(at), Some(Size::new(width, 1))));
        remarks.resize(Frame(end), None);
        remarks.main_window(Rate::default()).map(|size| size.width)
    };
    assert_eq!(main(&[], 9), None);
    assert_eq!(main(&[(0, 7)], 9), Some(7));
    assert_eq!(main(&[(0, 7), (120, 8)], 130), Some(8));
    assert_eq!(main(&[(0, 7), (900, 8)], 1000), Some(7));
    assert_eq!(main(&[(0, 7), (10, 8), (110, 9), (260, 8)], 360), Some(8));
    let growing = Vec::from_iter((1..=100).map(|width| (width.into(), width)));
    assert_eq!(main(&growing, 1000), Some(100));
}
