//! The size at which a game draws when it is asked for none.

use anyhow::{Context, Result};
use retake_format::{Frame, Picture, Size};
use retake_host::{GameArgs, ReplayOptions, Viewer, replay};
use retake_shell::TakeFile;

/// The size of the first picture.
struct FirstSize(Option<Size>);

/// Runs the game up to its first picture, for a take that does not say the size of its window.
pub fn own_size(take: &TakeFile, game: &GameArgs, options: &ReplayOptions) -> Result<Size> {
    let game = GameArgs { quiet: true, ..game.clone() };
    let options = ReplayOptions { draws: true, size: None, ..options.clone() };
    let mut first = FirstSize(None);
    let verdict = replay(take, &game, &options, &mut first)?;
    first.0.with_context(|| {
        format!("the game showed no picture to crop\n{}", verdict.last_words).trim().to_owned()
    })
}

impl Viewer for FirstSize {
    fn plan(&mut self, _frame: Frame, blends: &mut Vec<f32>) {
        blends.push(1.0);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        self.0 = self.0.or(picture.map(|picture| picture.layout.size));
        Ok(())
    }

    fn has_had_enough(&self) -> bool {
        self.0.is_some()
    }
}
