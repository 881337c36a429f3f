//! The files of a preview. Each only grows, so it can be read while it is written.

use crate::lock;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

/// Frames of VP8, each after the twelve bytes that IVF gives it.
pub const PICTURES: &str = "pictures";
/// For each frame, where its picture ends, in eight bytes.
pub const INDEX: &str = "index";
/// Samples of 16 bits, left and right in turn.
pub const SOUND: &str = "sound";
/// For each frame, the peak of its sound, in one byte.
pub const LEVELS: &str = "levels";

/// A picture that needs none before it comes every so many frames. `page/pictures.js` has the same.
pub const CLIP_FRAMES: u64 = 16;
/// As in `page/sound.js`.
pub const SAMPLE_RATE: u32 = 24_000;
const BYTES_IN_A_SECOND: u64 = SAMPLE_RATE as u64 * 4;
const ENTRY_BYTES: u64 = 8;
const MOST_LEVELS: u64 = 1 << 20;

/// They are kept open, since their folder moves when it goes into the cache.
pub struct Files {
    pictures: Mutex<File>,
    index: Mutex<File>,
    sound: Mutex<File>,
    levels: Mutex<File>,
}

impl Files {
    /// Opens them, and makes those that are not there yet.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let open =
            |name| File::options().read(true).append(true).create(true).open(folder.join(name));
        let [pictures, index, sound, levels] =
            [PICTURES, INDEX, SOUND, LEVELS].map(|name| open(name).map(Mutex::new));
        Ok(Self { pictures: pictures?, index: index?, sound: sound?, levels: levels? })
    }

    /// How many frames have their picture.
    pub fn frames(&self) -> u64 {
        lock(&self.index).metadata().map_or(0, |index| index.len() / ENTRY_BYTES)
    }

    /// The pictures from the start of a frame's clip up to that frame, as far as there are any.
    pub fn pictures_up_to(&self, frame: u64) -> io::Result<Vec<u8>> {
        let (first, end) =
            (frame - frame % CLIP_FRAMES, frame.saturating_add(1).min(self.frames()));
        if first >= end {
            return Ok(Vec::new());
        }
        read(&self.pictures, self.start_of(first)?..self.start_of(end)?)
    }

    pub fn second_of_sound(&self, second: u32) -> io::Result<Vec<u8>> {
        let start = u64::from(second) * BYTES_IN_A_SECOND;
        read(&self.sound, start..start + BYTES_IN_A_SECOND)
    }

    pub fn levels_from(&self, frame: u32) -> io::Result<Vec<u8>> {
        read(&self.levels, frame.into()..u64::from(frame) + MOST_LEVELS)
    }

    fn start_of(&self, frame: u64) -> io::Result<u64> {
        let entry = read(&self.index, frame.saturating_sub(1) * ENTRY_BYTES..frame * ENTRY_BYTES)?;
        Ok(entry.try_into().map_or(0, u64::from_le_bytes))
    }
}

fn read(file: &Mutex<File>, range: Range<u64>) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (lock(file), Vec::new());
    file.seek(SeekFrom::Start(range.start))?;
    Read::take(&*file, range.end.saturating_sub(range.start)).read_to_end(&mut bytes)?;
    Ok(bytes)
}
