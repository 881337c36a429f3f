//! Video export.

use crate::boundary::{Array, Owned, Text, Versioned, duration, idle, present, reclaim};
use crate::game::CGame;
use crate::session::{Handle, with_game};
use crate::status::{Status, handle, progress, quiet, status};
use crate::takes::TakeHandle;
use crate::value::NamedValue;
use retake_export::{Export, Options};
use retake_sdk::{Result, Size};
use std::cell::RefCell;

pub struct Job {
    export: Export,
    game: CGame,
}

#[repr(C)]
pub struct ExportOptions {
    size: usize,
    width: u32,
    height: u32,
    ffmpeg: Text,
    options: Array<NamedValue>,
    option_count: usize,
}

impl ExportOptions {
    fn read(&self) -> Result<Options> {
        let mut options = Options::new(Size::new(self.width, self.height));
        if self.ffmpeg.given().is_some() {
            options = options.ffmpeg(self.ffmpeg.path()?);
        }
        for option in self.options.read_versioned(self.option_count)? {
            let option = option.read()?;
            options = options.option(&option.name, &option.value.to_string());
        }
        Ok(options)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_export_start(
    joined: Handle<'_>,
    take: Option<&TakeHandle>,
    path: Text,
    options: Versioned<ExportOptions>,
) -> Option<Box<RefCell<Job>>> {
    handle(|| {
        let (take, path, options) = (&present(take)?.take, path.path()?, options.read()?.read()?);
        with_game(joined, |session, game| {
            let export = Export::start(game, session.setup(), take, path, &options)?;
            Ok(RefCell::new(Job { export, game: CGame::new(game.callbacks) }))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_export_advance(job: Option<&RefCell<Job>>, seconds: f64) -> Status {
    progress(|| {
        let Job { export, game } = &mut *idle(job)?;
        export.advance(game, duration(seconds))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_export_progress(job: Option<&RefCell<Job>>) -> f32 {
    quiet(|| Ok(idle(job)?.export.progress()))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_export_close(job: Owned<Job>) -> Status {
    status(|| reclaim(job)?.map_or(Ok(()), |Job { export, mut game }| export.cancel(&mut game)))
}
