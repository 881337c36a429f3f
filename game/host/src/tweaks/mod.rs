//! Tweaks: a game's declared values, set from a spreadsheet.
//!
//! Bytes come from a [`source`], become the cells of a [`book`], are picked out as [`rows`] or by
//! a [`map`], and are typed into [`values`]. A fault in one cell never holds back the others.

mod backoff;
mod book;
mod known;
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
use known::Known;
use retake_format::NamedValue;
use retake_shell::{TakeFile, note};
use source::{Document, Source};
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;
use values::Values;

const NONE_DECLARED: &str = "--tweaks has nothing to set: this game declares no tweaks. Declare \
    them through the SDK, or write `tweak` lines to the file that RETAKE_REPORT names";

/// The options that name a tweak sheet.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct TweakArgs {
    /// Set the game's tweaks, the values that it lets you tune, from a CSV, xlsx or ods file or a
    /// Google Sheets link
    #[arg(long, value_name = "SHEET")]
    tweaks: Option<PathBuf>,

    /// A file of rows such as `B3,grip`, which says where each tweak is in the sheet. You need it
    /// only if the sheet is not rows of `name,value`
    #[arg(long, value_name = "FILE", requires = "tweaks")]
    tweak_map: Option<PathBuf>,
    #[arg(skip)]
    known: Known,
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

    /// The values for a replay. A faulty cell is a note, and a sheet with nothing to use an error.
    pub(crate) fn load(&self, take: &TakeFile, probe: Probe) -> Result<Vec<NamedValue>> {
        let mut known = self.known.lock();
        let Some(sources) = self.sources(&mut known.sources)? else { return Ok(Vec::new()) };
        let documents = match &known.documents {
            Some(documents) => documents.clone(),
            None => known.documents.insert(sources.fetch()?).clone(),
        };
        match known.replayed.entry((take.path().to_owned(), probe.game.command.clone())) {
            Entry::Occupied(values) => Ok(values.get().clone()),
            Entry::Vacant(place) => {
                let declared = probe.run(|declared| documents.suit(declared))?.tweaks;
                ensure!(!declared.is_empty(), NONE_DECLARED);
                let values = documents.values(&declared)?;
                values.faults().for_each(note);
                Ok(place.insert(values.into_good()).clone())
            }
        }
    }

    /// Reads the sheet now, and then again on another thread whenever it changes. Only a file that
    /// is not there to begin with is an error: all else can be put right while the game runs.
    pub(crate) fn watch(&self, probe: Probe) -> Result<Option<Watcher>> {
        let mut known = self.known.lock();
        let Some(sources) = self.sources(&mut known.sources)? else { return Ok(None) };
        let declare = |documents: Option<&Documents>| {
            if let Some(declared) = &known.declared {
                return Ok(declared.clone());
            }
            let declared = probe.run(|declared| documents.is_none_or(|it| it.suit(declared)))?;
            ensure!(declared.is_open || !declared.tweaks.is_empty(), NONE_DECLARED);
            Ok(known.declared.insert(declared.tweaks).clone())
        };
        Watcher::start(sources, declare).map(Some)
    }

    fn sources(&self, opened: &mut Option<Arc<Sources>>) -> Result<Option<Arc<Sources>>> {
        if let Some(sheet) = self.tweaks.as_ref().filter(|_| opened.is_none()) {
            let map = self.tweak_map.as_deref().map(Source::new).transpose()?;
            *opened = Some(Arc::new(Sources { sheet: Source::new(sheet)?, map }));
        }
        Ok(opened.clone())
    }
}

struct Sources {
    sheet: Source,
    map: Option<Source>,
}

/// The sheet and its map, as they were at one time.
#[derive(Clone, PartialEq)]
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
