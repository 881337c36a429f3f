//! The sounds that events name. A game may load them from memory or an archive, so the host gets
//! their bytes.

use super::api::{self, Chunk};
use crate::os::{Opaque, core};
use retake_events::{ContentHash, Name};
use retake_hook_core::Lock;
use retake_hook_core::audio::Format;
use retake_wire::{MAX_MESSAGE_BYTES, Report};
use std::collections::BTreeMap;
use std::io::Cursor;
use std::time::Duration;
use xxhash_rust::xxh64::xxh64;

/// How the files that `mix` can decode begin, and what they are called.
const DECODABLE: [(&[u8], &str); 5] =
    [(b"OggS", "ogg"), (b"fLaC", "flac"), (b"RIFF", "wav"), (b"ID3", "mp3"), (b"\xff", "mp3")];

/// By the hash of their samples.
static EFFECTS: Lock<BTreeMap<u64, File>> = Lock::new(BTreeMap::new());
/// By their `Mix_Music`.
static MUSIC: Lock<BTreeMap<Opaque, File>> = Lock::new(BTreeMap::new());

#[derive(Clone)]
pub struct File {
    pub name: Name,
    pub hash: ContentHash,
    pub length: Option<Duration>,
    /// Whether it is a WAV with loop points, which SDL_mixer follows and does not tell of.
    pub has_hidden_loop: bool,
}

fn publish(name: String, bytes: Vec<u8>, length: Option<Duration>) -> File {
    let hash = ContentHash(xxh64(&bytes, 0));
    let has_hidden_loop = has_sampler_loop(&bytes);
    if core().settings.recording && bytes.len() < MAX_MESSAGE_BYTES / 2 {
        core().outbox.report(Report::SoundFile(hash, bytes));
    }
    File { name: name.into(), hash, length, has_hidden_loop }
}

fn has_sampler_loop(file: &[u8]) -> bool {
    const LOOP_COUNT: std::ops::Range<usize> = 28..32;
    let mut rest = file.strip_prefix(b"RIFF").and_then(|it| it.get(8..)).unwrap_or_default();
    while let Some(([name @ .., a, b, c, d], body)) = rest.split_first_chunk::<8>() {
        if name == b"smpl" {
            return body.get(LOOP_COUNT).is_some_and(|count| count != [0; 4]);
        }
        let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
        rest = body.get(length.next_multiple_of(2)..).unwrap_or_default();
    }
    false
}

/// What a file that `mix` can decode is called.
fn extension(file: &[u8]) -> Option<&'static str> {
    let has = |at: usize, magic: &[u8]| file.get(at..).is_some_and(|it| it.starts_with(magic));
    let by_start = DECODABLE.iter().find(|(magic, _)| has(0, magic)).map(|it| it.1);
    match by_start {
        _ if !core().rules.follows_mixer => by_start,
        Some("wav") if !has(8, b"WAVE") => None,
        Some("ogg") if has(28, b"OpusHead") => Some("opus"),
        None if has(0, b"FORM") && has(8, b"AIF") => Some("aiff"),
        _ => by_start,
    }
}

/// A chunk as a WAV file.
pub fn effect(chunk: &Chunk) -> Option<File> {
    let (mut rate, mut encoding, mut channels) = (0u32, 0u16, 0u32);
    api::Mix_QuerySpec((&mut rate).into(), (&mut encoding).into(), (&mut channels).into());
    let format =
        Some(Format { encoding, channels: channels as usize }).filter(|it| it.is_valid())?;
    let bytes = chunk.samples();
    let mut effects = EFFECTS.lock();
    let number = effects.len() + 1;
    let file = effects.entry(xxh64(bytes, rate.into())).or_insert_with(|| {
        let instants = bytes.len() / format.bytes();
        let mut samples = vec![0.0; instants * 2];
        format.decode(core().rules, bytes, &mut samples);
        let length = Duration::from_secs(instants as u64) / rate;
        publish(
            format!("effect-{number}.wav"),
            wav(rate, &samples).unwrap_or_default(),
            Some(length),
        )
    });
    Some(file.clone())
}

/// Stereo, in 16 bits.
fn wav(sample_rate: u32, samples: &[f32]) -> hound::Result<Vec<u8>> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec)?;
    let mut data = writer.get_i16_writer(samples.len() as u32);
    samples.iter().for_each(|sample| data.write_sample((sample * 32768.0) as i16));
    data.flush()?;
    writer.finalize()?;
    Ok(file.into_inner())
}

/// Remembers what a `Mix_Music` was loaded from, unless that is something to be synthesised, such as
/// MIDI or a tracker's module.
pub fn load_music(music: Opaque, name: Option<&str>, bytes: Vec<u8>) {
    let mut known = MUSIC.lock();
    known.remove(&music);
    if let Some(extension) = extension(&bytes) {
        let name = name.map_or_else(|| format!("music.{extension}"), str::to_owned);
        known.insert(music, publish(name, bytes, None));
    }
}

pub fn music(music: Opaque) -> Option<File> {
    MUSIC.lock().get(&music).cloned()
}
