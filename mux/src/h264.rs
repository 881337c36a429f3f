//! Choosing an H.264 encoder. Some builds of ffmpeg, such as Fedora's, lack libx264.

use crate::Preset;
use anyhow::{Result, bail};
use retake_ffmpeg::{Ffmpeg, words};
use retake_format::stream::StreamHeader;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

const X264: &str = "libx264";
/// The others that take frames from memory, software first.
const SUBSTITUTES: [&str; 6] =
    ["libopenh264", "h264_videotoolbox", "h264_mf", "h264_nvenc", "h264_amf", "h264_qsv"];
/// With libopenh264, this comes near the quality of libx264 at CRF 18.
const BITS_A_PIXEL: f64 = 0.25;
/// The top is within what H.264's levels allow.
const BITS_A_SECOND: (f64, f64) = (1e6, 200e6);
/// A larger ffmpeg has its libraries inside, and answers sooner than it can be read.
const MAX_SEARCHED_BYTES: u64 = 4 << 20;

/// What each ffmpeg was found to have. A refusal is not kept, as the user may mend it.
static FOUND: Mutex<BTreeMap<PathBuf, H264Encoder>> = Mutex::new(BTreeMap::new());

/// One of ffmpeg's encoders, by its name.
#[derive(Clone, Copy, Debug)]
pub struct H264Encoder(&'static str);

impl H264Encoder {
    /// The best that this ffmpeg has. It is asked only if the preset and the user leave that open.
    pub fn choose(ffmpeg: &Ffmpeg, preset: Preset, user_args: &[OsString]) -> Result<Self> {
        let codec_flags = ["-c", "-c:v", "-c:v:0", "-codec", "-codec:v", "-codec:v:0", "-vcodec"];
        let is_overruled = user_args.iter().any(|arg| codec_flags.iter().any(|flag| arg == flag));
        if is_overruled || !matches!(preset, Preset::Draft | Preset::Upload) {
            return Ok(Self(X264));
        }
        let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&encoder) = found.get(&ffmpeg.program) {
            return Ok(encoder);
        }
        let encoder = Self::find(ffmpeg)?;
        found.insert(ffmpeg.program.clone(), encoder);
        Ok(encoder)
    }

    /// What the user should know of it.
    pub fn note(self) -> Option<String> {
        let name = self.0;
        (name != X264).then(|| {
            format!("this ffmpeg has no {X264}, so the video is made with {name}, and is larger")
        })
    }

    /// ffmpeg's options for such pictures.
    pub fn options(self, preset: Preset, pictures: &StreamHeader) -> String {
        let bits = pictures.size.pixels() as f64 * pictures.rate.fps() * BITS_A_PIXEL;
        let bits = bits.clamp(BITS_A_SECOND.0, BITS_A_SECOND.1) as u64;
        match self.0 {
            X264 if preset == Preset::Draft => "-c:v libx264 -preset ultrafast -crf 18".into(),
            X264 => "-c:v libx264 -preset medium -crf 18".into(),
            // A busy scene may go over the rate, rather than blur.
            "libopenh264" => format!("-c:v libopenh264 -b:v {bits} -qmax 24"),
            name => format!("-c:v {name} -b:v {bits}"),
        }
    }

    fn find(ffmpeg: &Ffmpeg) -> Result<Self> {
        if was_built_with_x264(ffmpeg) {
            return Ok(Self(X264));
        }
        let listing = ffmpeg.printed_for("-encoders")?;
        let has = |name: &str| listing.lines().any(|line| words(line).nth(1) == Some(name));
        // A script in ffmpeg's place may answer nothing, and still encode.
        if has(X264) || !listing.contains("Encoders:") {
            return Ok(Self(X264));
        }
        for name in SUBSTITUTES.into_iter().filter(|name| has(name)) {
            if encodes_a_frame(ffmpeg, name)? {
                return Ok(Self(name));
            }
        }
        bail!(
            "cannot make H.264: {} has no encoder for it that works. Install an ffmpeg with \
             libx264 or libopenh264 (on Fedora, the package openh264), or make a .webm",
            ffmpeg.program.display()
        )
    }
}

/// The program holds its build's options. Reading them saves starting it, which takes a tenth of a
/// second on Debian.
fn was_built_with_x264(ffmpeg: &Ffmpeg) -> bool {
    const OPTION: &[u8] = b" --enable-libx264";
    let is_small = ffmpeg.program.metadata().is_ok_and(|it| it.len() <= MAX_SEARCHED_BYTES);
    let bytes = if is_small { fs::read(&ffmpeg.program).unwrap_or_default() } else { Vec::new() };
    bytes.windows(OPTION.len()).any(|window| window == OPTION)
}

/// ffmpeg lists encoders whose device is absent, and Fedora's lists a libopenh264 that may be a stub.
fn encodes_a_frame(ffmpeg: &Ffmpeg, name: &str) -> Result<bool> {
    let mut command = ffmpeg.writer();
    command.args(words("-f rawvideo -pix_fmt yuv420p -s 256x144 -i pipe:0 -c:v")).arg(name);
    command.args(words("-f null -"));
    let (mut process, mut stdin) = ffmpeg.start_fed(command, format!("try {name}"))?;
    let fed = stdin.write_all(&vec![128; 256 * 144 * 3 / 2]);
    drop(stdin);
    let ended = process.wait().and_then(|log| process.require_silence(&log));
    ffmpeg.cancel.check()?;
    Ok(fed.is_ok() && ended.is_ok())
}
