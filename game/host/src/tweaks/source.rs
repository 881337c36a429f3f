//! Where a sheet's bytes come from.

use super::link::Link;
use anyhow::{Context, Result, ensure};
use retake_shell::{input_name, open_input};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_BYTES: u64 = 16 << 20;

pub(super) enum Source {
    File(PathBuf),
    Link(Link),
    /// A pipe can be read only once.
    Piped(Document),
}

#[derive(Clone, PartialEq)]
pub(super) struct Document {
    /// What messages call it.
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl Source {
    pub fn new(argument: &Path) -> Result<Self> {
        if let Some(link) = argument.to_str().and_then(Link::parse) {
            return Ok(Self::Link(link));
        }
        if argument.is_file() {
            return Ok(Self::File(argument.to_owned()));
        }
        Self::File(argument.to_owned()).fetch().map(Self::Piped)
    }

    pub fn fetch(&self) -> Result<Document> {
        match self {
            Self::File(path) => Document::read(input_name(path), open_input(path)?),
            Self::Link(link) => Document::new(link.name().to_owned(), link.fetch(MAX_BYTES + 1)?),
            Self::Piped(document) => Ok(document.clone()),
        }
    }
}

impl Document {
    fn read(name: String, reader: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = reader.take(MAX_BYTES + 1).read_to_end(&mut bytes);
        read.with_context(|| format!("cannot read {name}"))?;
        Self::new(name, bytes)
    }

    fn new(name: String, bytes: Vec<u8>) -> Result<Self> {
        let fits = bytes.len() as u64 <= MAX_BYTES;
        ensure!(fits, "{name} is over the limit of {} MiB", MAX_BYTES >> 20);
        Ok(Self { name, bytes: bytes.into() })
    }
}
