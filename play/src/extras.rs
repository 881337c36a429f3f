//! What a replay can write besides its frames and sound.

use crate::job::Job;
use crate::profile::Profile;
use anyhow::Result;
use std::path::PathBuf;

// The options that `play` and `retake render` share.
#[derive(Debug, clap::Args)]
pub struct ExtraArgs {
    /// Write each frame's CPU and GPU time as CSV, which `scale` reads
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fps", "speed", "blur"])]
    pub profile: Option<PathBuf>,
    /// Replay N times for --profile, and keep each frame's fastest time
    #[arg(long, value_name = "N", requires = "profile", value_parser = clap::value_parser!(u8).range(1..=100))]
    repeat: Option<u8>,
    /// Write the sounds that the game loads from memory or an archive into this folder
    #[arg(long, value_name = "DIR")]
    extract_sounds: Option<PathBuf>,
}

impl ExtraArgs {
    pub fn are_asked_for(&self) -> bool {
        self.profile.is_some() || self.extract_sounds.is_some()
    }

    /// How many times the take is replayed.
    pub fn runs(&self) -> u64 {
        self.repeat.map_or(1, u64::from)
    }

    /// Tells the job where its sounds go, and opens the profile.
    pub fn open(&self, job: &mut Job) -> Result<Option<Profile>> {
        job.replay.extract_sounds.clone_from(&self.extract_sounds);
        self.profile.as_deref().map(|path| Profile::create(path, job, self.repeat)).transpose()
    }
}
