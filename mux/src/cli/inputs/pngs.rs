//! A folder of PNGs, in the order of the numbers in their names.

use super::{Chunk, Receiver, Source};
use anyhow::{Context, Result, ensure};
use retake_format::stream::StreamHeader;
use retake_format::{Picture, Rate, Size};
use retake_shell::note;
use std::fs;
use std::path::{Path, PathBuf};

/// A run of digits or of other characters in a name. Numbers sort by their value.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum NamePart {
    Number(u128),
    Text(String),
}

pub fn open(folder: &Path, rate: Rate) -> Result<(StreamHeader, Source)> {
    let listed = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| entry.map(|entry| entry.path())).collect::<Result<Vec<_>, _>>()
    });
    let mut files = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| is_frame(file));
    files.sort_by_cached_key(|file| (parts(file), file.clone()));
    let first = files.first().with_context(|| format!("{} has no PNGs", folder.display()))?;
    let (width, height) = image::image_dimensions(first)
        .with_context(|| format!("cannot read {}", first.display()))?;
    if let Some([before, after]) = first_gap(&files) {
        note(format_args!("the numbers skip from {} to {}", before.display(), after.display()));
    }
    if let Some(other) = files.iter().find(|file| words(file) != words(first)) {
        let [first, other] = [first, other].map(|file| file.display());
        note(format_args!("{other} is named differently from {first}, but is used as a frame too"));
    }
    let mut header = StreamHeader::new(Size::new(width, height), rate);
    header.frames = Some(files.len() as u64);
    Ok((header, Source::Pngs(files)))
}

pub fn read(files: &[PathBuf], size: Size, receive: Receiver) -> Result<()> {
    let mut is_opaque = true;
    files.iter().try_for_each(|file| {
        let name = file.display();
        let image = image::open(file).with_context(|| format!("cannot read {name}"))?.into_rgba8();
        let found = Size::new(image.width(), image.height());
        ensure!(found == size, "{name} is {found}, but the frames before it are {size}");
        if is_opaque && image.pixels().any(|pixel| pixel[3] < u8::MAX) {
            is_opaque = false;
            note(format_args!("{name} is partly transparent, but the video will be opaque"));
        }
        receive(Chunk::Picture(Picture::rgba(size, &image)))
    })
}

/// Hidden files are not frames: macOS leaves one beside each file that it copies.
fn is_frame(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
        && !file.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
}

fn parts(file: &Path) -> Vec<NamePart> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let characters: Vec<_> = name.chars().collect();
    let parts = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let part = |text: String| text.parse().map_or(NamePart::Text(text), NamePart::Number);
    parts.map(String::from_iter).map(part).collect()
}

/// A name without its numbers.
fn words(file: &Path) -> Vec<NamePart> {
    parts(file).into_iter().filter(|run| matches!(run, NamePart::Text(_))).collect()
}

/// The first two neighbours between which a frame seems to be missing.
fn first_gap(files: &[PathBuf]) -> Option<&[PathBuf; 2]> {
    files.array_windows().find(|[before, after]| {
        let (before, after) = (parts(before), parts(after));
        let differing = before.iter().zip(&after).find(|(a, b)| a != b);
        matches!(differing, Some((NamePart::Number(a), NamePart::Number(b))) if a.abs_diff(*b) > 1)
    })
}
