//! A sound that is playing. Its samples are a pure function of the time, so they are the same
//! however the output is sliced and wherever it begins.

mod playhead;
mod ramp;

use crate::Options;
use crate::cue::{Cue, Params};
use crate::options::NEVER;
use crate::oversampled::Oversampled;
use crate::sinc::{FRACTION_BITS, Kernel, ONE, REACH};
use crate::sounds::Clip;
use playhead::Playhead;
use ramp::Ramp;
use retake_format::Voice;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct PlayingSound {
    /// What events call it, until a newer sound takes the number.
    pub voice: Option<Voice>,
    pub stem: Option<usize>,
    clip: Arc<Clip>,
    oversampled: Option<Arc<Oversampled>>,
    plays: u32,
    bus_gain: f32,
    speed: f64,
    playhead: Playhead,
    sides: [Ramp; 2],
    fade_in: Ramp,
    fade_out: Ramp,
    /// When the clip runs out, and when the fade-out is over.
    runs_out: u64,
    fades_away: u64,
}

impl PlayingSound {
    pub fn new(cue: &Cue, clip: Arc<Clip>, start: u64, options: &Options) -> Self {
        let (bus_gain, speed) = (options.gain_of(&cue.bus), options.speed.ratio());
        let offset = u128::from(cue.offset.sample(options.rate, options.sample_rate).0);
        let mut playing = Self {
            voice: cue.voice,
            stem: options.stem_of(&cue.bus),
            oversampled: if cue.plays == 1 { None } else { clip.oversampled() },
            clip,
            plays: cue.plays,
            bus_gain,
            speed,
            playhead: Playhead::new(start, offset << FRACTION_BITS, 0),
            sides: [Ramp::level(0.0); 2],
            fade_in: Ramp::level(0.0).towards(1.0, start, options.samples_in(cue.fade_in)),
            fade_out: Ramp::level(1.0),
            runs_out: NEVER,
            fades_away: NEVER,
        };
        playing.change(cue.params, start, 0);

        let latest = if cue.is_a_fading_loop() { options.loops_fade_by.max(start) } else { NEVER };
        let cut = cue.length.map_or(latest, |length| start + options.samples_in(length));
        let end = cut.min(playing.runs_out);
        let declick = if cut < playing.runs_out { options.declick() } else { 0 };
        let fade = cue.fade_out.map_or(0, |fade| options.samples_in(fade));
        let fade = fade.max(declick).min(end - start);
        if fade > 0 || end == start {
            playing.stop(end - fade, fade);
        }
        playing
    }

    pub fn change(&mut self, params: Params, start: u64, glide: u64) {
        for (ramp, gain) in self.sides.iter_mut().zip(params.sides()) {
            *ramp = ramp.towards(gain * self.bus_gain, start, glide);
        }
        let step = (f64::from(params.pitch) * self.speed * ONE as f64).round() as u64;
        self.playhead = self.playhead.towards(step, start, glide);
        if self.plays != 0 {
            self.runs_out =
                self.playhead.reaches(u128::from(self.clip.period) * u128::from(self.plays));
        }
    }

    /// Of two stops, the one that is over first holds.
    pub fn stop(&mut self, start: u64, fade: u64) {
        if start + fade < self.fades_away {
            self.fade_out = self.fade_out.towards(0.0, start, fade);
            self.fades_away = start + fade;
        }
    }

    /// The first sample that is silent for good, as far as events have told.
    pub fn end(&self) -> u64 {
        self.runs_out.min(self.fades_away)
    }

    /// Where it ends or, if it never does, where it first comes round.
    pub fn end_or_first_loop(&self) -> u64 {
        if self.end() < NEVER { self.end() } else { self.playhead.reaches(self.clip.period.into()) }
    }

    /// Adds its samples from `start` on, which is not before its latest event.
    pub fn add_to(&self, sum: [&mut [f32]; 2], start: u64, scratch: &mut [Vec<f32>; 2]) {
        let [left, right] = sum;
        let length = self.end().saturating_sub(start).min(left.len() as u64) as usize;
        if self.sides.iter().all(|side| side.is_steady(start, length) && side.at(start) == 0.0) {
            return;
        }
        let mut done = 0;
        while done < length {
            let time = start + done as u64;
            let samples = self.read(time, length - done, scratch);
            self.add_side(0, &mut left[done..], samples[0], time);
            self.add_side(1, &mut right[done..], samples[1], time);
            done += samples[0].len();
        }
    }

    /// Up to `most` samples at the sound's pitch, and no further than to the end of the clip.
    fn read<'a>(
        &'a self,
        time: u64,
        most: usize,
        scratch: &'a mut [Vec<f32>; 2],
    ) -> [&'a [f32]; 2] {
        let (played, period) = (self.playhead.position(time), u128::from(self.clip.period));
        let position = (played % period) as u64;
        let [left, right] = self.clip.sides();
        if self.playhead.is_steady(time) && lies_on_samples(position, self.playhead.step(time)) {
            let length = ((self.clip.period - position).div_ceil(ONE) as usize).min(most);
            let first = REACH + (position >> FRACTION_BITS) as usize;
            return [left, right].map(|side| &side[first..first + length]);
        }
        let [first, second] = scratch.each_mut().map(|side| &mut side[..most]);
        let points =
            self.oversampled.as_deref().filter(|_| played >= Oversampled::FIRST_LAP * period);
        if self.clip.is_mono() {
            let length = self.interpolate([left], [first], points, time, position);
            [&first[..length]; 2]
        } else {
            let length = self.interpolate([left, right], [first, second], points, time, position);
            [&first[..length], &second[..length]]
        }
    }

    /// Makes samples until the clip, a kernel's range of steps or a page ends, and says how many.
    fn interpolate<const CHANNELS: usize>(
        &self,
        channels: [&[f32]; CHANNELS],
        outputs: [&mut [f32]; CHANNELS],
        points: Option<&Oversampled>,
        start: u64,
        position: u64,
    ) -> usize {
        let kernel = Kernel::for_step(self.playhead.step(start));
        let padded = |position| position + REACH as u64 * ONE;
        let own = |position| channels.map(|it| it[(padded(position) >> FRACTION_BITS) as usize]);
        let steps = self.playhead.steps(start).take_while(|&step| kernel.suits(step));
        if let Some(page) = points.map(|points| points.page(kernel, position)) {
            let positions = position..page.end.min(self.clip.period);
            fill(outputs, positions, steps, own, |position| page.read(position))
        } else {
            let positions = position..self.clip.period;
            fill(outputs, positions, steps, own, |position| kernel.read(channels, padded(position)))
        }
    }

    fn add_side(&self, side: usize, sum: &mut [f32], samples: &[f32], start: u64) {
        let (gain, fades) = (self.sides[side], [self.fade_in, self.fade_out]);
        if fades.iter().all(|fade| fade.is_steady(start, samples.len())) {
            let [fade_in, fade_out] = fades.map(|fade| fade.at(start));
            gain.add_scaled(sum, samples, start, |gain| gain * fade_in * fade_out);
        } else {
            let gain_at = |time| gain.at(time) * fades[0].at(time) * fades[1].at(time);
            let pairs = sum.iter_mut().zip(samples).zip(start..);
            pairs.for_each(|((sum, sample), time)| *sum += sample * gain_at(time));
        }
    }
}

/// Steps through the positions until they, the steps or the outputs end, and says how far it got.
#[inline(always)]
fn fill<const CHANNELS: usize>(
    mut outputs: [&mut [f32]; CHANNELS],
    Range { start: mut position, end }: Range<u64>,
    steps: impl Iterator<Item = u64>,
    on_a_sample: impl Fn(u64) -> [f32; CHANNELS],
    between_samples: impl Fn(u64) -> [f32; CHANNELS],
) -> usize {
    let mut length = 0;
    for step in steps {
        if length >= outputs[0].len() || position >= end {
            break;
        }
        let is_on = lies_on_samples(position, step);
        let values = if is_on { on_a_sample(position) } else { between_samples(position) };
        for (output, value) in outputs.iter_mut().zip(values) {
            output[length] = value;
        }
        position += step;
        length += 1;
    }
    length
}

/// Whether the clip's own samples can be used as they are.
fn lies_on_samples(position: u64, step: u64) -> bool {
    step == ONE && position.is_multiple_of(ONE)
}
