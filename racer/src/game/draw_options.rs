//! The choices that change what is drawn, and nothing else.

use crate::draw::camera::Camera;
use crate::race::Race;
use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use retake_sdk::Shot;
use std::ops::RangeInclusive;

/// What `play --option` may set.
pub const OPTIONS: [&str; 3] = ["camera", "hud", "percent"];
pub const PERCENTS: RangeInclusive<i64> = 10..=100;

#[derive(Clone, Copy)]
pub struct DrawOptions {
    pub camera: Camera,
    pub hud: bool,
    /// The world's resolution along one axis, unless a table decides.
    pub percent: Option<u8>,
}

impl DrawOptions {
    /// These options, but for what the shot asks.
    pub fn for_shot(mut self, shot: &mut Shot) -> Result<Self> {
        if let Some(name) = shot.option("camera") {
            self.camera = Camera::from_str(name, true).map_err(|_| {
                let known = Camera::value_variants().iter().map(|it| format!("{it:?}"));
                let known = Vec::from_iter(known).join(", ").to_lowercase();
                anyhow!("there is no camera {name:?}: choose from {known}")
            })?;
        }
        if let Some(text) = shot.option("hud") {
            self.hud = retake_shell::sheet::yes_or_no(text)
                .with_context(|| format!("the option hud is on or off, not {text:?}"))?;
        }
        if let Some(text) = shot.option("percent") {
            let percent = text.parse::<u8>().ok().filter(|&it| PERCENTS.contains(&it.into()));
            let refusal = || format!("the option percent is from 10 to 100, not {text:?}");
            self.percent = Some(percent.with_context(refusal)?);
        }
        Ok(self)
    }
}

/// The load that a resolution table is baked for.
pub fn scenario(race: &Race) -> &'static str {
    if race.choices.rivals == 0 { "alone" } else { "rivals" }
}
