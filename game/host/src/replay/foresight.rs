//! Asking a viewer for its plans well ahead, so that a hooked game can leave out what none of them
//! needs. If it leaves out too much it is run again, and the viewer does not notice.

use crate::Viewer;
use anyhow::Result;
use retake_format::{Event, Frame, Picture, Rate, SampleRate};
use retake_wire::{Hello, Notice, ProfileRow, Way};
use std::collections::VecDeque;
use std::time::Duration;

/// Longer than any picture stays on the screen in steady play.
const HORIZON: Duration = Duration::from_secs(2);

pub struct Foresight<'a> {
    viewer: &'a mut dyn Viewer,
    /// How many frames are planned ahead, and where plans end.
    horizon: u64,
    end: Frame,
    /// The first frame that has not been planned.
    planned: Option<Frame>,
    /// The pictures of the frames that have not ended.
    plans: VecDeque<(Frame, Vec<f32>)>,
    /// The frame that has begun and how many of its events have come: in this run, and in the viewer.
    now: Option<(Frame, usize)>,
    seen: Option<(Frame, usize)>,
    is_first_run: bool,
}

impl<'a> Foresight<'a> {
    /// With no `rate`, it plans only as frames are ordered.
    pub fn new(viewer: &'a mut dyn Viewer, rate: Option<Rate>, end: Frame) -> Self {
        let horizon = rate.map_or(0, |rate| rate.frame_at(HORIZON).0);
        let plans = VecDeque::new();
        Self {
            viewer,
            horizon,
            end,
            planned: None,
            plans,
            now: None,
            seen: None,
            is_first_run: true,
        }
    }

    /// The game starts again, having missed something in the step of the frame that began last.
    pub fn start_again(&mut self) {
        self.seen = self.seen.max(self.now.take());
        self.is_first_run = false;
    }

    fn is_news(&self) -> bool {
        self.now.map(|now| now.0) >= self.seen.map(|seen| seen.0)
    }

    fn plans_from(&self, frame: Frame) -> impl Iterator<Item = &(Frame, Vec<f32>)> {
        self.plans.range(self.plans.partition_point(|plan| plan.0 < frame)..)
    }
}

impl Viewer for Foresight<'_> {
    fn hello(&mut self, hello: &Hello) -> Result<()> {
        if self.is_first_run { self.viewer.hello(hello) } else { Ok(()) }
    }

    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        let planned = self.planned.get_or_insert(frame);
        while planned.0 <= frame.0 + self.horizon && *planned < self.end {
            let mut blends = Vec::new();
            self.viewer.plan(*planned, &mut blends);
            self.plans.extend((!blends.is_empty()).then_some((*planned, blends)));
            *planned = planned.next();
        }
        let plan = self.plans_from(frame).next().filter(|plan| plan.0 == frame);
        blends.extend(plan.into_iter().flat_map(|plan| &plan.1));
    }

    fn next_draw(&self, frame: Frame) -> Frame {
        let unplanned = self.planned.filter(|&it| it < self.end).unwrap_or(Frame(u64::MAX));
        let next = self.plans_from(frame).next().map_or(unplanned, |plan| plan.0);
        if self.horizon == 0 { frame } else { next }
    }

    fn begin_frame(&mut self, frame: Frame) {
        self.now = Some((frame, 0));
        if self.now > self.seen {
            self.viewer.begin_frame(frame);
        }
    }

    fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        self.now.iter_mut().for_each(|now| now.1 += 1);
        let is_news = self.now > self.seen || self.is_first_run;
        if is_news { self.viewer.event(frame, event) } else { Ok(()) }
    }

    fn wants_samples(&self) -> bool {
        self.viewer.wants_samples()
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        if self.is_news() { self.viewer.samples(frame, rate, samples) } else { Ok(()) }
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        self.plans.pop_front_if(|plan| plan.0 == frame);
        if self.is_news() { self.viewer.end_frame(frame) } else { Ok(()) }
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        self.viewer.picture(picture)
    }

    fn may_redraw(&mut self, ways: &[Way]) {
        self.viewer.may_redraw(ways);
    }

    fn sound_file(&mut self, bytes: &[u8]) {
        self.viewer.sound_file(bytes);
    }

    fn profile(&mut self, frame: Frame, row: &ProfileRow) -> Result<()> {
        self.viewer.profile(frame, row)
    }

    fn notice(&mut self, notice: &Notice) {
        self.viewer.notice(notice);
    }

    fn has_had_enough(&self) -> bool {
        self.viewer.has_had_enough()
    }
}
