//! A replay's pictures and sound, on their way into the encoder.

use crate::{Options, failure, os};
use retake_format::stream::StreamHeader;
use retake_format::{ContentHash, Event, Frame, Layout, Picture};
use retake_mix::Sounds;
use retake_mix::internal::Soundtrack;
use retake_mux::{Closing, Encoder};
use retake_sdk::internal::{Film, Run, read_sound};
use retake_sdk::{Result, Take};
use retake_shell::keep_inputs;
use std::collections::HashSet;
use std::path::Path;

pub struct Reel {
    encoder: Encoder,
    soundtrack: Soundtrack,
    sounds: Sounds,
    /// The game's sounds that are among those.
    loaded: HashSet<ContentHash>,
    pixels: Vec<u8>,
}

impl Reel {
    pub fn new(take: &Take, path: &Path, options: &Options) -> Result<Self> {
        if !options.size.is_valid() {
            return Err(failure(format_args!("{} is no size for a video", options.size)));
        } else if take.frames() == Frame(0) {
            return Err(failure("the replay has no frames"));
        }
        keep_inputs(path, [take.path()]).map_err(failure)?;
        let (mixing, sounds) = (retake_mix::Options::new(take.rate()), Sounds::new());
        let soundtrack = Soundtrack::new(&mixing, true, Some(&sounds)).map_err(failure)?;
        let mut header = StreamHeader::new(options.size, take.rate());
        header.sound = Some(mixing.sample_rate);
        header.frames = Some(take.frames().0);
        let mut encoding = retake_mux::Options::default();
        encoding.ffmpeg.clone_from(&options.ffmpeg);
        os::survive_closed_pipes();
        let encoder = Encoder::new(path, &header, &encoding).map_err(failure)?;
        Ok(Self { encoder, soundtrack, sounds, loaded: HashSet::new(), pixels: Vec::new() })
    }

    /// Whether ffmpeg can take a frame with no wait.
    pub fn is_ready(&mut self) -> bool {
        self.encoder.is_ready()
    }

    /// Takes in the sound of the frame that the run has just stepped.
    pub fn hear(&mut self, frame: Frame, run: &Run) -> Result<()> {
        for event in run.events() {
            if let Event::SoundStart(start) = event
                && self.loaded.insert(start.hash)
            {
                self.sounds.insert(read_sound(run.setup(), &start.name)?);
            }
            self.soundtrack.event(frame, event).map_err(failure)?;
        }
        if let Some((rate, samples)) = run.samples() {
            self.soundtrack.samples(frame, rate, samples);
        }
        self.soundtrack.end_frame(frame).map_err(failure)?;
        self.encoder.samples(&self.soundtrack.take_ready()).map_err(failure)
    }

    /// Ends a video of so many frames.
    pub fn close(mut self, frames: Frame) -> Result<Closing> {
        self.soundtrack.finish(frames).map_err(failure)?;
        self.encoder.samples(&self.soundtrack.take_ready()).map_err(failure)?;
        self.encoder.close().map_err(failure)
    }
}

impl Film for Reel {
    fn picture(&mut self, layout: Layout, fill: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        self.pixels.resize(layout.size.pixels() * 4, 0);
        fill(&mut self.pixels);
        self.encoder.picture(Picture { layout, bytes: &self.pixels }).map_err(failure)
    }
}
