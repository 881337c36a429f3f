//! The sounds that events name. A game may load them from memory or an archive, so the host gets
//! their bytes.

use super::library;
use crate::hash::xxh64;
use crate::os::{Handle, items};
use crate::sound::Format;
use crate::{Shared, session, world};
use retake_events::{ContentHash, Name};
use retake_wire::{MAX_MESSAGE_BYTES, Report};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::time::Duration;

/// How the files that `mix` can decode begin, and what they are called.
const DECODABLE: [(&[u8], &str); 5] =
    [(b"OggS", "ogg"), (b"fLaC", "flac"), (b"RIFF", "wav"), (b"ID3", "mp3"), (b"\xff", "mp3")];

/// By the hash of their samples.
static EFFECTS: Shared<BTreeMap<u64, File>> = Shared::new(BTreeMap::new());
/// By their `Mix_Music`.
static MUSIC: Shared<BTreeMap<Handle, File>> = Shared::new(BTreeMap::new());

#[derive(Clone)]
pub struct File {
    pub name: Name,
    pub hash: ContentHash,
    pub length: Option<Duration>,
}

/// `Mix_Chunk`: samples in the device's format.
#[repr(C)]
pub struct Chunk {
    allocated: c_int,
    samples: *const u8,
    bytes: u32,
}

fn publish(name: String, bytes: Vec<u8>, length: Option<Duration>) -> File {
    let hash = ContentHash(xxh64(&bytes, 0));
    if world::settings().recording && bytes.len() < MAX_MESSAGE_BYTES / 2 {
        session::report(Report::SoundFile(hash, bytes));
    }
    File { name: name.into(), hash, length }
}

/// A chunk as a WAV file.
pub fn effect(chunk: &Chunk) -> Option<File> {
    let (mut rate, mut encoding, mut channels) = (0u32, 0u16, 0u32);
    call!(library, Mix_QuerySpec(&raw mut rate, &raw mut encoding, &raw mut channels) -> c_int);
    let format =
        Some(Format { encoding, channels: channels as usize }).filter(|it| it.is_valid())?;
    // SAFETY: SDL_mixer is about to play these bytes.
    let bytes = unsafe { items(chunk.samples, chunk.bytes) };
    let mut effects = EFFECTS.lock();
    let number = effects.len() + 1;
    let file = effects.entry(xxh64(bytes, rate.into())).or_insert_with(|| {
        let instants = bytes.len() / format.bytes();
        let mut samples = vec![0.0; instants * 2];
        format.decode(bytes, &mut samples);
        let length = Duration::from_secs(instants as u64) / rate;
        publish(format!("effect-{number}.wav"), wav(rate, &samples), Some(length))
    });
    Some(file.clone())
}

/// Stereo, in 16 bits.
fn wav(rate: u32, samples: &[f32]) -> Vec<u8> {
    let bytes = 2 * samples.len() as u32;
    let tag = |tag: &[u8; 4]| u32::from_le_bytes(*tag);
    let (plain_stereo, sample_sizes) = (1 | 2 << 16, 4 | 16 << 16);
    let format = [tag(b"fmt "), 16, plain_stereo, rate, rate * 4, sample_sizes];
    let header =
        [&[tag(b"RIFF"), 36 + bytes, tag(b"WAVE")][..], &format, &[tag(b"data"), bytes]].concat();
    let data = samples.iter().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes());
    header.into_iter().flat_map(u32::to_le_bytes).chain(data).collect()
}

/// Remembers what a `Mix_Music` was loaded from, unless that is something to be synthesised, such as
/// MIDI or a tracker's module.
pub fn load_music(music: Handle, name: Option<&str>, bytes: Vec<u8>) {
    let mut known = MUSIC.lock();
    known.remove(&music);
    if let Some((_, extension)) = DECODABLE.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        let name = name.map_or_else(|| format!("music.{extension}"), str::to_owned);
        known.insert(music, publish(name, bytes, None));
    }
}

pub fn music(music: Handle) -> Option<File> {
    MUSIC.lock().get(&music).cloned()
}
