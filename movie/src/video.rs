//! The sink that feeds ffmpeg.

use crate::Sink;
use anyhow::Result;
use retake_format::Picture;
use retake_format::stream::StreamHeader;
use retake_io::Cancelled;
use retake_mux::{Closing, Encoder, Options};
use std::path::Path;

/// A video in the making. Dropping it ends ffmpeg, and leaves any older file as it was.
pub struct VideoSink {
    encoder: Encoder,
    /// Sound comes in bursts of many frames. Sent as one, a burst cannot fill the encoder's queue.
    unsent: Vec<f32>,
}

impl VideoSink {
    /// Starts ffmpeg.
    pub fn new(path: &Path, header: &StreamHeader, options: &Options) -> Result<Self> {
        let encoder = Encoder::new(path, header, options).map_err(video_error)?;
        Ok(Self { encoder, unsent: Vec::new() })
    }

    /// Whether ffmpeg can take a frame with no wait.
    pub fn is_ready(&mut self) -> bool {
        self.encoder.is_ready()
    }

    /// Ends the video, and leaves ffmpeg to finish it.
    pub fn close(mut self) -> Result<Closing> {
        self.send_sound()?;
        self.encoder.close().map_err(video_error)
    }

    fn send_sound(&mut self) -> Result<()> {
        self.encoder.samples(&self.unsent).map_err(video_error)?;
        self.unsent.clear();
        Ok(())
    }
}

impl Sink for VideoSink {
    fn picture(&mut self, picture: Picture) -> Result<()> {
        self.send_sound()?;
        self.encoder.picture(picture).map_err(video_error)
    }

    fn repeat_picture(&mut self) -> Result<()> {
        self.send_sound()?;
        self.encoder.repeat_picture().map_err(video_error)
    }

    fn samples(&mut self, mut samples: Vec<f32>) -> Result<()> {
        self.unsent.append(&mut samples);
        Ok(())
    }
}

/// An encoder's error as the tools pass it on, so that they can tell Ctrl-C from a failure.
pub fn video_error(error: retake_mux::Error) -> anyhow::Error {
    if error.is_cancelled() { Cancelled.into() } else { error.into() }
}
