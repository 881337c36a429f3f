//! The shot list. Its file is the only copy, so a person may edit that while the page is open.

mod document;

pub use document::Document;

use anyhow::{Context, Result, ensure};
use retake_edit::shot_list::{self, ShotRow};
use retake_format::content_hash;
use retake_shell::{PendingFile, TakeFile};
use same_file::is_same_file;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::iter;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

const MOST_BYTES: u64 = 1 << 20;
const MOST_UNDOS: usize = 50;

pub struct ShotList {
    path: PathBuf,
    take: Arc<TakeFile>,
    /// The file before each change, and its version after.
    history: VecDeque<(Vec<u8>, String)>,
}

/// `ShotChange` in `page/types.d.ts`. A shot is named by its place in some version of the list.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
pub enum Change {
    Add { from: u64, to: u64 },
    Remove { version: String, shot: usize },
    Move { version: String, shot: usize, to: usize },
    Undo,
}

impl ShotList {
    pub fn new(path: &Path, take: Arc<TakeFile>) -> Self {
        Self { path: path.to_owned(), take, history: VecDeque::new() }
    }

    /// `ShotList` in `page/types.d.ts`.
    pub fn state(&self) -> Value {
        let name = self.name();
        let listed = self.read().and_then(|bytes| {
            let list = Document::parse(&self.path, &bytes)?;
            let spans = self.spans();
            let shots = Vec::from_iter(list.shots.iter().map(|shot| {
                let mut described = json!({ "frames": spans.get(&shot.place) });
                for title in ["source", "from", "to", "length", "speed", "text"] {
                    described[title] = list.cell(shot, title).into();
                }
                described
            }));
            Ok(json!({ "name": name, "version": version_of(&bytes), "shots": shots }))
        });
        listed.unwrap_or_else(|error| {
            json!({ "name": name, "version": "", "shots": [], "error": format!("{error:#}") })
        })
    }

    pub fn change(&mut self, change: Change) -> Result<()> {
        let (name, before) = (self.name(), self.read()?);
        let list = Document::parse(&self.path, &before)?;
        let require_unchanged = |version: &str, shot: Option<usize>| {
            let is_same =
                version == version_of(&before) && shot.is_none_or(|it| it < list.shots.len());
            ensure!(is_same, "{name} has been changed by something else, so it is left alone");
            Ok(())
        };
        let after = match change {
            Change::Add { from, to } => {
                ensure!(
                    from < to && to <= self.take.frames().0,
                    "the take has no frames {from} to {to}"
                );
                let cells = [
                    ("source", self.source()?),
                    ("from", from.to_string()),
                    ("to", to.to_string()),
                ];
                list.with_added(&cells)?
            }
            Change::Remove { version, shot } => {
                require_unchanged(&version, Some(shot))?;
                list.with_removed(shot)?
            }
            Change::Move { version, shot, to } => {
                require_unchanged(&version, Some(shot.max(to)))?;
                list.with_moved(shot, to)?
            }
            Change::Undo => {
                let (earlier, version) =
                    self.history.pop_back().context("there is nothing to undo")?;
                require_unchanged(&version, None)?;
                return self.write(&earlier);
            }
        };
        self.write(&after)?;
        self.history.push_back((before, version_of(&after)));
        self.history.drain(..self.history.len().saturating_sub(MOST_UNDOS));
        Ok(())
    }

    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn folder(&self) -> PathBuf {
        Path::new(".").join(&self.path).with_file_name("")
    }

    fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match File::open(&self.path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            read => _ = read.with_context(|| format!("cannot read {}", self.name()))?,
        }
        ensure!(bytes.len() as u64 <= MOST_BYTES, "{} is over the limit of 1 MiB", self.name());
        Ok(bytes)
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        Ok(PendingFile::beside(&self.path)?.publish_with(|mut file| file.write_all(bytes))?)
    }

    /// The way from the list to the take.
    fn source(&self) -> Result<String> {
        let real = |folder: &Path| {
            folder
                .canonicalize()
                .with_context(|| format!("there is no folder {}", folder.display()))
        };
        let (folder, take) = (real(&self.folder())?, path::absolute(self.take.path())?);
        let take = real(&take.with_file_name(""))?.join(take.file_name().unwrap_or_default());
        let shared = iter::zip(&folder, &take).take_while(|(one, other)| one == other).count();
        let up = folder.iter().skip(shared).map(|_| "..".as_ref());
        let way = PathBuf::from_iter(up.chain(take.iter().skip(shared)));
        let way = way.to_str().context("a shot list is UTF-8, and the take's path is not")?;
        // As the row's first cell, it would begin a comment.
        Ok(if way.starts_with(['#', ' ']) { format!("./{way}") } else { way.to_owned() })
    }

    /// Where each shot of this take lies, as `retake edit` reads it, by its row's place.
    fn spans(&self) -> HashMap<String, [u64; 2]> {
        let (take, rate) = (&self.take, self.take.header().rate);
        let span = |row: ShotRow| {
            // Opening a pipe could wait for ever.
            (row.source.is_file() && is_same_file(&row.source, take.path()).ok()?).then_some(())?;
            let places = [row.from.as_deref(), row.to.as_deref()];
            let (from, to) = take.markers().range(places, rate, take.name()).ok()?;
            let speed = row.speed.map_or(1.0, |it| it.ratio());
            let end =
                row.length.map(|length| from.0 as f64 + length.as_secs_f64() * speed * rate.fps());
            Some((
                row.place,
                [from.0, end.map_or(to.unwrap_or(take.frames()).0, |it| it.round() as u64)],
            ))
        };
        shot_list::read(&self.path, drop).into_iter().flatten().flatten().filter_map(span).collect()
    }
}

fn version_of(bytes: &[u8]) -> String {
    content_hash(bytes).to_string()
}
