//! PNGs: one file, or a folder with one for each frame, where they appear together.

use anyhow::{Context, Result, ensure};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use retake_format::Size;
use retake_frames::FrameWriter;
use retake_shell::{ScratchFolder, follow_links, is_standard_stream, note};
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

const PREFIX: &str = "frame-";
const SUFFIX: &str = ".png";

pub struct Pngs {
    folder: PathBuf,
    pending: ScratchFolder,
    size: Size,
    number: u64,
}

/// A file for an output of one frame.
pub struct PngFile {
    pub path: PathBuf,
    pub size: Size,
}

impl Pngs {
    pub fn create(folder: &Path) -> Result<Self> {
        ensure!(!is_standard_stream(folder), "PNGs need a folder: name one with -o");
        let cannot = || cannot_write(folder);
        ensure!(folder.is_dir() || !folder.exists(), "{}: it is not a folder", cannot());
        let absolute = follow_links(folder)?;
        let nearest = absolute.ancestors().find(|it| it.exists()).with_context(cannot)?;
        let pending = ScratchFolder::new_in(nearest).with_context(cannot)?;
        let size = Size::new(1, 1);
        Ok(Self { folder: folder.to_owned(), pending, size, number: 0 })
    }

    pub fn starting_at(self, number: u64, size: Size) -> Self {
        Self { number, size, ..self }
    }

    /// Where a frame waits to be published.
    pub fn pending_file(&self, number: u64) -> PathBuf {
        self.pending.path().join(format!("{PREFIX}{number:06}{SUFFIX}"))
    }

    /// Replaces the older frames of the same numbers, and no others.
    pub fn publish(self) -> Result<()> {
        self.move_into_place().with_context(|| cannot_write(&self.folder))
    }

    fn move_into_place(&self) -> Result<()> {
        fs::create_dir_all(follow_links(&self.folder)?)?;
        let (older, new) = (frames_in(&self.folder)?, frames_in(self.pending.path())?);
        for name in &new {
            let (from, to) = (self.pending.path().join(name), self.folder.join(name));
            if to.is_symlink() { fs::copy(from, to).map(drop) } else { fs::rename(from, to) }?;
        }
        let kept = older.difference(&new).count();
        if kept > 0 {
            note(format_args!(
                "{} also has {kept} older frames, which are left as they are",
                self.folder.display()
            ));
        }
        Ok(())
    }
}

fn frames_in(folder: &Path) -> Result<HashSet<OsString>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    names.filter(|name| name.as_ref().map_or(true, |name: &OsString| is_frame(name))).collect()
}

fn cannot_write(folder: &Path) -> String {
    format!("cannot write frames in {}", folder.display())
}

impl FrameWriter for Pngs {
    fn picture(&mut self, rgba: &[u8]) -> Result<()> {
        let path = self.pending_file(self.number);
        self.number += 1;
        fs::write(path, encode_png(rgba, self.size)?).with_context(|| cannot_write(&self.folder))
    }

    fn finish(self) -> Result<()> {
        self.publish()
    }
}

impl FrameWriter for PngFile {
    fn picture(&mut self, rgba: &[u8]) -> Result<()> {
        fs::write(&self.path, encode_png(rgba, self.size)?).context("cannot write a still")
    }

    fn finish(self) -> Result<()> {
        Ok(())
    }
}

/// A PNG that is quick to make, rather than small.
pub fn encode_png(rgba: &[u8], size: Size) -> Result<Vec<u8>> {
    let mut encoded = Vec::new();
    PngEncoder::new_with_quality(&mut encoded, CompressionType::Fast, FilterType::Up).write_image(
        rgba,
        size.width,
        size.height,
        ExtendedColorType::Rgba8,
    )?;
    Ok(encoded)
}

/// Whether `play` would give a frame this name.
fn is_frame(name: &OsStr) -> bool {
    let number = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
    number.is_some_and(|number| number.len() >= 6 && number.bytes().all(|it| it.is_ascii_digit()))
}
