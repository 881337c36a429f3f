//! The options for the sound and the encoding, which `retake render` and `retake edit` share.

use retake_mix::cli::SoundArgs;
use retake_mux::cli::VideoArgs;
use std::ffi::OsString;

#[derive(Debug, clap::Args)]
pub struct MovieArgs {
    #[command(flatten, next_help_heading = "Sound")]
    pub sound: SoundArgs,
    #[command(flatten)]
    pub video: VideoArgs,
    /// Pass one argument to ffmpeg, as an output option; may be repeated
    #[arg(long = "ffmpeg-arg", value_name = "ARG", allow_hyphen_values = true)]
    ffmpeg_args: Vec<OsString>,
}

impl MovieArgs {
    pub fn options(&self) -> retake_mux::Options {
        self.video.options(self.ffmpeg_args.clone())
    }
}
