//! A folder with a PNG for each frame. They appear together.

use anyhow::{Context, Result, ensure};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use retake_format::Size;
use retake_frames::FrameWriter;
use retake_shell::{is_standard_stream, note};
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::{fs, io};
use tempfile::TempDir;

const PREFIX: &str = "frame-";
const SUFFIX: &str = ".png";

pub struct Pngs {
    folder: PathBuf,
    drafts: TempDir,
    size: Size,
    number: u64,
    encoded: Vec<u8>,
}

impl Pngs {
    pub fn create(folder: &Path) -> Result<Self> {
        ensure!(!is_standard_stream(folder), "PNGs need a folder: name one with -o");
        let cannot = || cannot_write(folder);
        ensure!(folder.is_dir() || !folder.exists(), "{}: it is not a folder", cannot());
        let absolute = path::absolute(folder).with_context(cannot)?;
        let nearest = absolute.ancestors().find(|it| it.exists()).with_context(cannot)?;
        let drafts = TempDir::with_prefix_in(".retake-", nearest).with_context(cannot)?;
        let size = Size::new(1, 1);
        Ok(Self { folder: folder.to_owned(), drafts, size, number: 0, encoded: Vec::new() })
    }

    pub fn starting_at(self, number: u64, size: Size) -> Self {
        Self { number, size, ..self }
    }

    fn publish(&self) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let names = fs::read_dir(&self.folder)?.map(|old| Ok(old?.file_name()));
        let mut older = names.collect::<io::Result<Vec<_>>>()?;
        older.retain(|name| is_frame(name));
        let folder = self.folder.display();
        // The same frames made again start the folder afresh, and another range adds to it.
        if older.iter().any(|name| self.drafts.path().join(name).exists()) {
            older.iter().try_for_each(|name| fs::remove_file(self.folder.join(name)))?;
        } else if !older.is_empty() {
            note(format_args!("{folder} keeps its {} frames of another range", older.len()));
        }
        fs::read_dir(&self.drafts)?.try_for_each(|draft| {
            draft.and_then(|draft| fs::rename(draft.path(), self.folder.join(draft.file_name())))
        })
    }
}

fn cannot_write(folder: &Path) -> String {
    format!("cannot write frames in {}", folder.display())
}

impl FrameWriter for Pngs {
    fn picture(&mut self, rgba: &[u8]) -> Result<()> {
        self.encoded.clear();
        PngEncoder::new_with_quality(&mut self.encoded, CompressionType::Fast, FilterType::Up)
            .write_image(rgba, self.size.width, self.size.height, ExtendedColorType::Rgba8)?;
        let name = format!("{PREFIX}{:06}{SUFFIX}", self.number);
        self.number += 1;
        fs::write(self.drafts.path().join(name), &self.encoded)
            .with_context(|| cannot_write(&self.folder))
    }

    fn finish(self) -> Result<()> {
        self.publish().with_context(|| cannot_write(&self.folder))
    }
}

/// Whether `play` would give a frame this name.
fn is_frame(name: &OsStr) -> bool {
    let number = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
    number.is_some_and(|number| number.len() >= 6 && number.bytes().all(|it| it.is_ascii_digit()))
}
