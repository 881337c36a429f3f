//! The picture: the world, at the resolution that is asked for, under a HUD at full resolution.

use super::State;
use super::draw_options::{DrawOptions, scenario};
use super::ghost::Ghost;
use crate::draw::overlay::Overlay;
use crate::draw::{Renderer, Stopwatch, View, hud};
use crate::race::Race;
use retake_canvas::{Font, Typeface};
use retake_scale::Table;
use retake_sdk::{Channels, Cost, Picture, Shot, Size};

pub struct Screen {
    pub options: DrawOptions,
    pub table: Option<Table>,
    /// Percentages at which each picture is drawn first, only to be timed.
    pub also_timed: Vec<u8>,
    /// Shown to the player only: it is no part of a take.
    pub ghost: Option<Ghost>,
    /// The size to draw at, unless a tool asks for another.
    pub own_size: Size,
    pub has_window: bool,
    /// Why a picture could not be drawn as it was asked for.
    pub fault: Option<anyhow::Error>,
    renderer: Renderer,
    font: Font,
    pixels: Vec<u8>,
    size: Size,
    /// For each drawing of the last picture, its percentage, CPU time and GPU time.
    costs: Vec<(u8, f32, f32)>,
}

impl Screen {
    pub fn new(options: DrawOptions, table: Option<Table>, own_size: Size) -> Self {
        Self {
            options,
            table,
            also_timed: Vec::new(),
            ghost: None,
            own_size,
            has_window: false,
            fault: None,
            renderer: Renderer::default(),
            font: Font::new(Typeface::Racing),
            pixels: vec![0; 4],
            size: Size::new(1, 1),
            costs: Vec::new(),
        }
    }

    /// The last picture for the window, as RGBA.
    pub fn picture(&self) -> (&[u8], Size) {
        (&self.pixels, self.size)
    }

    pub(super) fn draw(&mut self, shot: &mut Shot, state: &State, before: &Race, dt: f32) {
        if !shot.is_wanted() && !self.has_window {
            return;
        }
        let stopwatch = Stopwatch::start();
        let options = self.options.for_shot(shot).unwrap_or_else(|fault| {
            self.fault = Some(fault);
            self.options
        });
        let (race, ago) = (&before.towards(&state.race, shot.blend()), (1.0 - shot.blend()) * dt);
        let pose = state.intro.map(|intro| intro.pose(ago));
        let view = View {
            race,
            viewpoint: pose
                .as_ref()
                .map_or_else(|| options.camera.viewpoint(race), |it| it.viewpoint(race)),
            ghost: self
                .ghost
                .as_ref()
                .filter(|_| !shot.is_wanted())
                .and_then(|ghost| ghost.at(race)),
            particles: &state.particles,
            seconds: state.steps as f32 * dt - ago,
            ago,
        };
        let (track, metres) =
            (race.choices.track.name(), race.track().in_lap(race.player().distance));
        let baked = || Some(self.table.as_ref()?.track(track, scenario(race))?.percent_at(metres));
        let percent = options.percent.or_else(baked).map_or(100, |percent| percent.min(100));

        let size = shot.size().unwrap_or(self.own_size);
        if (percent < 100 || !self.also_timed.is_empty())
            && let Err(fault) = self.renderer.reserve(size)
        {
            self.fault = Some(fault);
            return;
        }
        let preparing_ms = stopwatch.milliseconds();
        self.costs.clear();
        let mut paint = |pixels: &mut [u8]| {
            for &percent in self.also_timed.iter().chain([&percent]) {
                let stopwatch = Stopwatch::start();
                let gpu_ms = self.renderer.draw(&view, pixels, size, percent);
                let overlay = &mut Overlay::new(pixels, size, &mut self.font);
                match &pose {
                    Some(pose) if options.hud => pose.draw_title(overlay, race),
                    None if options.hud => hud::draw(overlay, &view),
                    _ => {}
                }
                pose.as_ref().inspect(|pose| pose.draw_fade(overlay));
                let cpu_ms = preparing_ms + stopwatch.milliseconds() - gpu_ms;
                self.costs.push((percent, cpu_ms, gpu_ms));
            }
        };
        if self.has_window {
            self.size = size;
            self.pixels.resize(size.pixels() * 4, 0);
            paint(&mut self.pixels);
            shot.submit(Picture::new(&self.pixels, size, Channels::Rgba));
        } else {
            shot.submit_in_place(size, paint);
        }
        for &(percent, cpu_ms, gpu_ms) in &self.costs {
            let cost = Cost::new(track, metres, cpu_ms, gpu_ms);
            shot.profile(cost.percent(percent.into()).scenario(scenario(race)));
        }
    }
}
