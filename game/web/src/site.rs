//! The game that the command line names.

use crate::server;
use anyhow::{Context, Result, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// Where a game's first page is.
pub struct Site {
    pub address: String,
    /// What a take calls the game.
    pub name: String,
    /// The page's file, unless another server has it.
    pub page: Option<PathBuf>,
    /// Where our own server listens.
    pub port: Option<u16>,
}

impl Site {
    /// Starts a server, unless the game has one.
    pub fn open(game: &OsStr) -> Result<Self> {
        let text = game.to_string_lossy();
        let is_address = |(scheme, _): &(&str, &str)| {
            ["http", "https"].iter().any(|it| it.eq_ignore_ascii_case(scheme))
        };
        if let Some((_, rest)) = text.split_once("://").filter(is_address) {
            // A development server's port may change from day to day.
            let name = rest.split([':', '/', '?', '#']).next().unwrap_or_default().into();
            return Ok(Self { address: text.into(), name, page: None, port: None });
        }
        let (path, query) = match text.find(['?', '#']).filter(|_| !Path::new(game).exists()) {
            Some(at) => (Path::new(&text[..at]), &text[at..]),
            None => (Path::new(game), ""),
        };
        let path = fs::canonicalize(path).with_context(|| {
            format!(
                "cannot open {}, which must be a folder, a page or an http:// address",
                path.display()
            )
        })?;
        let page = if path.is_dir() { first_page(&path)? } else { path };
        let (folder, file) =
            page.parent().zip(page.file_name()).context("the page is in no folder")?;
        let file = utf8_percent_encode(&file.to_string_lossy(), ESCAPED).to_string();
        Ok(Self {
            address: format!("http://{}/{file}{query}", server::HOST),
            name: folder.file_name().unwrap_or_default().to_string_lossy().into(),
            port: Some(server::start(folder).context("cannot serve the game on loopback")?),
            page: Some(page),
        })
    }
}

/// `index.html`, or else the only page, since engines name an export after its project.
fn first_page(folder: &Path) -> Result<PathBuf> {
    let mut names = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot open {}", folder.display()))?
    {
        let name = entry?.file_name().to_string_lossy().into_owned();
        match name.to_lowercase().rsplit_once('.') {
            Some(("index", "html" | "htm")) => return Ok(folder.join(name)),
            Some((_, "html" | "htm")) => names.push(name),
            _ => {}
        }
    }
    names.sort();
    ensure!(!names.is_empty(), "{} has no index.html, nor any other .html file", folder.display());
    ensure!(
        names.len() == 1,
        "{} has no index.html: name one of its pages, which are {}",
        folder.display(),
        names.join(", ")
    );
    Ok(folder.join(&names[0]))
}
