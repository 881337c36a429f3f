//! From a file's bytes to one or two channels of samples.

use super::riff::Mended;
use super::search::Found;
use super::{riff, transcode};
use anyhow::{Context, Result, anyhow, bail, ensure};
use retake_format::SampleRate;
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::{Cursor, ErrorKind};
use std::mem;
use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

const SAMPLE_RATES: RangeInclusive<u32> = 1000..=768_000;
/// The most samples of a channel, before or after resampling: 93 minutes at 48 kHz.
const MAX_SAMPLES: u64 = 1 << 28;
/// Far over full scale, and far under where a sum could overflow.
const MAX_LEVEL: f32 = 65_536.0;
const UNKNOWN_FORMAT: &str =
    "it is not WAV, Ogg Vorbis, FLAC or MP3, nor Opus, M4A or AIFF, or its start is damaged";

pub(super) struct Decoded {
    pub sample_rate: SampleRate,
    /// Mono, or left and right.
    pub channels: Vec<Vec<f32>>,
    /// Whether the file ends before it says it does.
    pub is_cut_short: bool,
    /// What ffmpeg had against a file that it decoded all the same.
    pub complaint: Option<String>,
}

/// Decodes a file here if symphonia can, and else through ffmpeg.
pub(super) fn decode(
    file: &mut Found,
    ffmpeg: Option<&Path>,
    output_rate: SampleRate,
) -> Result<Decoded> {
    let container = transcode::container(&file.bytes);
    // In a file that it does not know, symphonia would search for something like MP3.
    let is_foreign = container.is_some_and(|name| !["aiff", "ogg", "wav"].contains(&name))
        || [b"RIFX", b"RF64", b"BW64"].iter().any(|start| file.bytes.starts_with(*start));
    let mut mended = Mended::default();
    let mut own = None;
    if !is_foreign {
        // ffmpeg reads a file from its path, so only what is in memory has to be kept for it.
        let mut bytes =
            if file.path.is_some() { mem::take(&mut file.bytes) } else { file.bytes.clone() };
        mended = riff::mend(&mut bytes);
        own = decode_stream(Cursor::new(bytes), output_rate)?;
    }
    let mut decoded = match own {
        Some(mut decoded) => {
            decoded.truncate(decoded.length().saturating_sub(mended.padding));
            decoded
        }
        None => transcode::decode(file, container.context(UNKNOWN_FORMAT)?, ffmpeg, output_rate)?,
    };
    decoded.is_cut_short |= mended.is_cut_short;
    Ok(decoded)
}

/// `None` if symphonia does not know the format.
pub(super) fn decode_stream(
    stream: impl MediaSource + 'static,
    output_rate: SampleRate,
) -> Result<Option<Decoded>> {
    // A game that exports a video must outlive a file that trips the decoder up.
    panic::catch_unwind(AssertUnwindSafe(|| {
        let Some((reader, decoder)) = open(Box::new(stream)) else { return Ok(None) };
        decode_packets(reader, decoder, output_rate).map(Some)
    }))
    .unwrap_or_else(|_| Err(anyhow!("it is damaged")))
}

fn open(stream: Box<dyn MediaSource>) -> Option<(Box<dyn FormatReader>, Box<dyn AudioDecoder>)> {
    let source = MediaSourceStream::new(stream, Default::default());
    let probe = symphonia::default::get_probe();
    let reader = probe.probe(&Hint::new(), source, Default::default(), Default::default()).ok()?;
    let codec = reader.default_track(TrackType::Audio)?.codec_params.as_ref()?.audio()?;
    let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default());
    Some((reader, decoder.ok()?))
}

fn decode_packets(
    mut reader: Box<dyn FormatReader>,
    mut decoder: Box<dyn AudioDecoder>,
    output_rate: SampleRate,
) -> Result<Decoded> {
    let track = reader.default_track(TrackType::Audio).context(UNKNOWN_FORMAT)?;
    let (track_id, declared, codec) = (track.id, track.num_frames, decoder.codec_params());
    let hertz = codec.sample_rate.filter(|hertz| SAMPLE_RATES.contains(hertz));
    let hertz = hertz.context("its sample rate is not from 1,000 to 768,000 Hz")?;
    let most = MAX_SAMPLES * u64::from(hertz) / u64::from(hertz.max(output_rate.0));
    let check_length = |samples: u64| {
        let minutes = most / u64::from(hertz) / 60;
        ensure!(samples <= most, "it is over the limit of {minutes} minutes: split it up");
        Ok(())
    };
    check_length(declared.unwrap_or(0))?;

    let mut decoded = Decoded {
        sample_rate: SampleRate(hertz),
        channels: vec![],
        is_cut_short: false,
        complaint: None,
    };
    let mut planes = Vec::new();
    let is_cut_short = loop {
        let seconds = decoded.seconds();
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != track_id => continue,
            Ok(Some(packet)) => packet,
            // An MP3 with no tag declares only an estimate.
            Ok(None) => break (decoded.length() as u64) < declared.unwrap_or(0) * 9 / 10,
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break true,
            Err(Error::ResetRequired) => {
                bail!("it is several streams end to end: convert it to one")
            }
            Err(error) => bail!("it is damaged at {seconds:.3} s ({error})"),
        };
        let audio = decoder.decode(&packet);
        let audio = audio.map_err(|error| anyhow!("it is damaged at {seconds:.3} s ({error})"))?;
        ensure!(audio.spec().rate() == hertz, "its sample rate changes at {seconds:.3} s");
        check_length((decoded.length() + audio.frames()) as u64)?;
        audio.copy_to_vecs_planar(&mut planes);
        if planes.len() > 2 {
            planes = fold_to_stereo(&planes, audio.spec().channels());
        }
        decoded.append(&planes)?;
    };
    Ok(Decoded { is_cut_short, ..decoded })
}

impl Decoded {
    pub fn length(&self) -> usize {
        self.channels.first().map_or(0, Vec::len)
    }

    pub fn seconds(&self) -> f64 {
        self.length() as f64 / f64::from(self.sample_rate.0)
    }

    pub fn truncate(&mut self, length: usize) {
        self.channels.iter_mut().for_each(|channel| channel.truncate(length));
    }

    fn append(&mut self, planes: &[Vec<f32>]) -> Result<()> {
        if self.channels.is_empty() {
            self.channels.resize(planes.len(), Vec::new());
        }
        ensure!(planes.len() == self.channels.len(), "its number of channels changes");
        let sane = |&sample: &f32| if sample.abs() <= MAX_LEVEL { sample } else { 0.0 };
        for (channel, plane) in self.channels.iter_mut().zip(planes) {
            channel.try_reserve(plane.len())?;
            channel.extend(plane.iter().map(sane));
        }
        Ok(())
    }
}

/// The usual downmix: centre and surrounds 3 dB down, and no LFE.
fn fold_to_stereo(planes: &[Vec<f32>], channels: &Channels) -> Vec<Vec<f32>> {
    let positions = match channels {
        Channels::Positioned(positions) => *positions,
        _ => Position::FRONT_LEFT | Position::FRONT_RIGHT,
    };
    let mut sides = vec![vec![0.0; planes[0].len()]; 2];
    for (plane, position) in planes.iter().zip(positions) {
        let gains = match position {
            Position::FRONT_LEFT => [1.0, 0.0],
            Position::FRONT_RIGHT => [0.0, 1.0],
            Position::LFE1 => [0.0, 0.0],
            Position::REAR_LEFT | Position::SIDE_LEFT => [FRAC_1_SQRT_2, 0.0],
            Position::REAR_RIGHT | Position::SIDE_RIGHT => [0.0, FRAC_1_SQRT_2],
            _ => [FRAC_1_SQRT_2; 2],
        };
        for (side, gain) in sides.iter_mut().zip(gains) {
            side.iter_mut().zip(plane).for_each(|(sum, sample)| *sum += sample * gain);
        }
    }
    sides
}
