//! What a replay can write besides its frames and sound.

use crate::job::Job;
use crate::profile::Profile;
use anyhow::Result;
use std::path::PathBuf;

// The options that `play` and `retake render` share.
#[derive(Debug, clap::Args)]
pub struct ExtraArgs {
    /// Write what each frame cost an SDK game, as CSV for `scale`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fps", "speed", "blur"])]
    pub profile: Option<PathBuf>,
    /// Write the sounds that the game loads from memory or an archive into this folder
    #[arg(long, value_name = "DIR")]
    extract_sounds: Option<PathBuf>,
}

impl ExtraArgs {
    pub fn are_asked_for(&self) -> bool {
        self.profile.is_some() || self.extract_sounds.is_some()
    }

    /// Tells the job where its sounds go, and opens the profile.
    pub fn open(&self, job: &mut Job) -> Result<Option<Profile>> {
        job.replay.extract_sounds.clone_from(&self.extract_sounds);
        self.profile.as_deref().map(Profile::create).transpose()
    }
}
