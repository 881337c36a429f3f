//! Tweaks: a game's declared values, set from a spreadsheet.
//!
//! Bytes come from a [`source`], become the cells of a [`book`], are picked out as [`rows`] or by
//! a [`map`], and are typed into [`values`]. A fault in one cell never holds back the others.

mod backoff;
mod book;
mod link;
mod map;
mod probe;
mod rows;
mod source;
mod values;
mod watcher;
mod workbook;

#[cfg(test)]
mod tests;

pub(crate) use probe::Probe;
pub(crate) use watcher::Watcher;

use anyhow::{Result, ensure};
use book::Book;
use retake_format::NamedValue;
use retake_shell::note;
use source::{Document, Source};
use std::path::PathBuf;
use values::Values;

const NONE_DECLARED: &str = "--tweaks has nothing to set: this game declares no tweaks, which it \
                             does through the SDK or with `tweak` lines in RETAKE_REPORT";

/// The options that name a tweak sheet.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct TweakArgs {
    /// Set the game's tweaks from a CSV, xlsx or ods file, or from a Google Sheets link
    #[arg(long, value_name = "SHEET")]
    tweaks: Option<PathBuf>,

    /// Rows of `cell,name` that say where each tweak is, for a sheet that is not `name,value` rows
    #[arg(long, value_name = "FILE", requires = "tweaks")]
    tweak_map: Option<PathBuf>,
}

impl TweakArgs {
    /// Whether a sheet was named.
    pub fn is_given(&self) -> bool {
        self.tweaks.is_some()
    }

    /// The files that are read, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.tweaks.iter().chain(&self.tweak_map)
    }

    /// Reads the sheet once. A faulty cell is a note, and a sheet with nothing to use an error.
    pub(crate) fn load(&self, probe: Probe) -> Result<Vec<NamedValue>> {
        let Some(sources) = self.sources()? else { return Ok(Vec::new()) };
        let documents = sources.fetch()?;
        let declared = probe.run(|declared| documents.suit(declared))?.tweaks;
        ensure!(!declared.is_empty(), NONE_DECLARED);
        let values = documents.values(&declared)?;
        values.faults().for_each(note);
        Ok(values.into_good())
    }

    /// Reads the sheet now, and then again on another thread whenever it changes. Only a file that
    /// is not there to begin with is an error: all else can be put right while the game runs.
    pub(crate) fn watch(&self, probe: Probe) -> Result<Option<Watcher>> {
        let Some(sources) = self.sources()? else { return Ok(None) };
        let declare = |documents: Option<&Documents>| {
            let declared = probe.run(|declared| documents.is_none_or(|it| it.suit(declared)))?;
            ensure!(declared.is_open || !declared.tweaks.is_empty(), NONE_DECLARED);
            Ok(declared.tweaks)
        };
        Watcher::start(sources, declare).map(Some)
    }

    fn sources(&self) -> Result<Option<Sources>> {
        let Some(sheet) = &self.tweaks else { return Ok(None) };
        let map = self.tweak_map.as_deref().map(Source::new).transpose()?;
        Ok(Some(Sources { sheet: Source::new(sheet)?, map }))
    }
}

struct Sources {
    sheet: Source,
    map: Option<Source>,
}

/// The sheet and its map, as they were at one time.
#[derive(PartialEq)]
struct Documents {
    sheet: Document,
    map: Option<Document>,
}

impl Sources {
    fn fetch(&self) -> Result<Documents> {
        let map = self.map.as_ref().map(Source::fetch).transpose()?;
        Ok(Documents { sheet: self.sheet.fetch()?, map })
    }
}

impl Documents {
    /// Whether all that they set is among these tweaks.
    fn suit(&self, declared: &[NamedValue]) -> bool {
        self.values(declared).is_ok_and(|values| values.faults().next().is_none())
    }

    fn values<'a>(&self, declared: &'a [NamedValue]) -> Result<Values<'a>> {
        let book = Book::read(&self.sheet)?;
        let mut values = Values::new(declared);
        match &self.map {
            Some(map) => map::pick(&book, &Book::read(map)?, &mut values)?,
            None => rows::pick(&book, &mut values)?,
        }
        Ok(values)
    }
}
