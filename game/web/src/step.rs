//! What the script is told of a frame, and what it answers.

use crate::input::Input;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use retake_events::SampleRate;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub frame: u64,
    /// In milliseconds.
    pub time: f64,
    pub rate: String,
    pub inputs: Vec<Input>,
    /// As JSON, if they have changed.
    pub tweaks: Option<String>,
    pub is_heard: bool,
    pub leaves_out: LeavesOut,
    /// The first frame, from this one on, that may be seen.
    pub next_picture: u64,
}

/// Which of WebGL's drawing a frame does without.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum LeavesOut {
    Nothing,
    /// What is likely to be wiped before the next picture.
    Unseen,
    All,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stepped {
    /// That of the frame before, which is complete only now.
    pub earlier_sound: Option<Sound>,
    pub owes_sound: bool,
    pub has_changed: bool,
    pub drawn: Option<u32>,
    pub heard: Option<u32>,
    pub random_numbers: u64,
    pub reads_back: bool,
    /// The frame from which everything must be drawn, if a picture would be wrong for want of that.
    pub missed_since: Option<u64>,
    /// That of the player's display, or 0.
    pub refresh_rate: u32,
    pub hides_cursor: bool,
    /// What the page has reported through `window.retake`.
    pub lines: String,
    pub exceptions: Vec<String>,
    pub notices: Vec<PageNotice>,
    pub next_page: Option<String>,
}

#[derive(Deserialize)]
pub struct PageNotice {
    pub kind: String,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Sound {
    rate: u32,
    samples: String,
}

impl Sound {
    pub fn decode(&self) -> Result<(SampleRate, Vec<f32>)> {
        let bytes = BASE64_STANDARD.decode(&self.samples)?;
        Ok((
            SampleRate(self.rate),
            bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect(),
        ))
    }
}
