//! What the SDK draws and plays, on its way into a video.

use crate::{Options, failure, os};
use retake_format::stream::StreamHeader;
use retake_format::{ContentHash, Event, Frame, Layout, Picture};
use retake_frames::try_resize;
use retake_io::check_outputs;
use retake_mix::Sounds;
use retake_movie::{MovieWriter, Soundtrack, VideoSink};
use retake_mux::Closing;
use retake_runtime::{Manifest, PictureSink, Simulation};
use retake_sdk::{Result, Take};
use std::collections::HashSet;
use std::path::Path;

pub struct Video {
    movie: MovieWriter<VideoSink>,
    sounds: Sounds,
    /// The game's sounds that are among those.
    loaded: HashSet<ContentHash>,
    pixels: Vec<u8>,
}

impl Video {
    pub fn new(take: &Take, path: &Path, options: &Options) -> Result<Self> {
        if !options.size.is_valid() {
            return Err(failure(format_args!("{} is not a valid size for a video", options.size)));
        } else if take.frames() == Frame(0) {
            return Err(failure("the replay has no frames"));
        }
        check_outputs([path], [take.path()]).map_err(failure)?;
        let mixing = retake_mix::Options::new(take.rate());
        let sounds = options.ffmpeg.iter().fold(Sounds::new(), Sounds::with_ffmpeg);
        let soundtrack = Soundtrack::new(&mixing, true, Some(&sounds)).map_err(failure)?;
        let mut header = StreamHeader::new(options.size, take.rate());
        header.sound = Some(mixing.sample_rate);
        header.frames = Some(take.frames().0);
        let mut encoding = retake_mux::Options::default();
        encoding.ffmpeg.clone_from(&options.ffmpeg);
        encoding.ffmpeg_args.clone_from(&options.ffmpeg_args);
        os::survive_closed_pipes();
        let mut movie = MovieWriter::new(take.rate(), 0, Some(soundtrack));
        movie.open(VideoSink::new(path, &header, &encoding).map_err(failure)?);
        Ok(Self { movie, sounds, loaded: HashSet::new(), pixels: Vec::new() })
    }

    /// Whether ffmpeg can take a frame with no wait.
    pub fn is_ready(&mut self) -> bool {
        self.movie.sink().is_some_and(VideoSink::is_ready)
    }

    /// Takes in the sound of the frame that the run has just stepped.
    pub fn hear(&mut self, frame: Frame, simulation: &Simulation) -> Result<()> {
        for event in simulation.events() {
            if let Event::SoundStart(start) = event
                && self.loaded.insert(start.hash)
            {
                self.sounds.insert(Manifest::of(simulation.setup()).read_sound(&start.name)?);
            }
            self.movie.event(frame, event).map_err(failure)?;
        }
        if let Some((rate, samples)) = simulation.samples() {
            self.movie.samples(frame, rate, samples);
        }
        self.movie.end_frame(frame).map_err(failure)
    }

    /// Ends a video of so many frames.
    pub fn close(self, frames: Frame) -> Result<Closing> {
        self.movie.finish(frames).and_then(VideoSink::close).map_err(failure)
    }
}

impl PictureSink for Video {
    fn picture(&mut self, layout: Layout, fill: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        try_resize(&mut self.pixels, layout.size.pixels() * 4).map_err(failure)?;
        fill(&mut self.pixels);
        self.movie.picture(Some(Picture { layout, bytes: &self.pixels })).map_err(failure)
    }
}
