//! From the options and the frames at hand to what ffmpeg is given and told.

use crate::h264::H264Encoder;
use crate::preset::Container;
use crate::{Options, Preset};
use anyhow::{Context, Result, ensure};
use retake_ffmpeg::{Ffmpeg, words};
use retake_format::stream::{Pixels, StreamHeader};
use retake_format::{Rate, Size};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

const BT709: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
/// ProRes takes its tags from the frames, not from the options.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";
/// A GIF counts in hundredths of a second, and browsers show a frame of one hundredth for ten.
const MAX_GIF_FPS: f64 = 50.0;

/// How one video is encoded.
#[derive(Debug)]
pub struct Encoding {
    pub preset: Preset,
    h264: H264Encoder,
    container: Container,
    /// What ffmpeg is fed.
    pub feed: StreamHeader,
    /// One in so many pictures is kept.
    pub keep_every: u64,
    /// How the video differs from what was given.
    pub notes: Vec<String>,
}

/// The preset for an output, if it goes in such a file.
pub fn preset_for(output: &Path, options: &Options) -> Result<Preset> {
    let container = Container::of(output)?;
    let preset = options.preset.unwrap_or(container.usual_preset());
    ensure!(
        preset.containers().contains(&container),
        "the {preset} preset does not go in {}: name a .{} file",
        output.display(),
        preset.containers()[0].extension()
    );
    Ok(preset)
}

impl Encoding {
    pub fn new(
        preset: Preset,
        h264: H264Encoder,
        container: Container,
        source: &StreamHeader,
    ) -> Result<Self> {
        let Size { width, height } = source.size;
        ensure!(source.size.is_valid(), "a video cannot be {}", source.size);
        let mut feed = StreamHeader::new(source.size, source.rate);
        let (mut keep_every, mut notes) = (1, Vec::new());
        match preset {
            Preset::Draft | Preset::Upload => {
                notes.extend(h264.note());
                feed.pixels = Pixels::Yuv420;
                feed.size = Size::new(width.next_multiple_of(2), height.next_multiple_of(2));
                if feed.size != source.size {
                    notes.push(format!(
                        "H.264 needs even sides, so the edge is repeated to make {}",
                        feed.size
                    ));
                }
            }
            Preset::Webm => feed.pixels = Pixels::Yuv420,
            Preset::Gif if source.rate.fps() > MAX_GIF_FPS => {
                keep_every = (source.rate.fps() / MAX_GIF_FPS).ceil() as u64;
                let period = u64::from(source.rate.denominator()) * keep_every;
                feed.rate = Rate::new(source.rate.numerator().into(), period)
                    .with_context(|| format!("a GIF cannot have a rate of {}", source.rate))?;
                notes.push(format!(
                    "browsers slow down a GIF of over {MAX_GIF_FPS} fps, so it has {}",
                    feed.rate
                ));
            }
            Preset::Gif | Preset::Lossless | Preset::Prores => {}
        }
        Ok(Self { preset, h264, container, feed, keep_every, notes })
    }

    /// The command that reads [`Encoding::feed`] on stdin and writes `file`.
    pub fn command(&self, ffmpeg: &Ffmpeg, extra: &[OsString], file: &Path) -> Command {
        let mut command = ffmpeg.writer();
        // NUT has no place for the colour space, and a newer ffmpeg converts what it thinks differs.
        let is_yuv = self.feed.pixels == Pixels::Yuv420;
        command.args(words(if is_yuv { BT709 } else { "" }));
        command.args(words("-f nut -probesize 32 -analyzeduration 0 -i pipe:0"));
        // While music waits for its fade, pictures get far ahead of the sound.
        command.args(words("-max_muxing_queue_size 100000 -map_metadata -1"));
        command.args(["-r", &self.feed.rate.to_string()]);
        command.args(words(&self.video_options())).args(self.container.options(ffmpeg));
        let mut extra = extra.to_vec();
        if self.preset == Preset::Prores {
            append_filter(&mut extra, TO_BT709);
        }
        if is_yuv || self.preset == Preset::Prores {
            command.args(words(BT709));
        }
        command.args(extra).arg(Ffmpeg::file(file));
        command
    }

    /// ffmpeg's options for the pictures. A GIF starts out lossless.
    fn video_options(&self) -> String {
        match self.preset {
            Preset::Draft | Preset::Upload => return self.h264.options(self.preset, &self.feed),
            Preset::Lossless | Preset::Gif => "-c:v ffv1 -level 3 -g 1 -pix_fmt bgr0",
            Preset::Prores => "-c:v prores_ks -profile:v 4444 -vendor apl0 -pix_fmt yuv444p10le",
            Preset::Webm => "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline good -cpu-used 4 -row-mt 1",
        }
        .to_owned()
    }
}

/// The commands that make a GIF of a lossless video. In one pass, ffmpeg would keep every frame in
/// memory until it had the palette.
pub fn gif_commands(ffmpeg: &Ffmpeg, video: &Path, palette: &Path, gif: &Path) -> [Command; 2] {
    let [video, palette, gif] = [video, palette, gif].map(Ffmpeg::file);
    let (mut choose, mut apply) = (ffmpeg.writer(), ffmpeg.writer());
    choose.arg("-i").arg(&video).args(words("-vf palettegen -c:v rawvideo -f nut")).arg(&palette);
    apply.arg("-i").arg(video).arg("-i").arg(palette);
    apply.args(words("-lavfi paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle -f gif"));
    apply.arg(gif);
    [choose, apply]
}

/// Adds a filter after the user's own, since ffmpeg obeys only the last `-vf`.
fn append_filter(arguments: &mut Vec<OsString>, filter: &str) {
    let flag = arguments.iter().rposition(|argument| argument == "-vf" || argument == "-filter:v");
    match flag.and_then(|flag| arguments.get_mut(flag + 1)) {
        Some(filters) => filters.push(format!(",{filter}")),
        None => arguments.extend(["-vf".into(), filter.into()]),
    }
}
