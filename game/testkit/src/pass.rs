//! One pass of a game through a case.

use crate::{Case, Property};
use retake_format::{Header, InputState, Layout, Snapshot, TakeReader};
use retake_replay::{Recorder, Verifier};
use retake_runtime::{PictureSink, Renderer, Simulation};
use retake_sdk::{Event, Frame, Game, Setup, Size};
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A pass that draws takes these in turn, one a frame, so that some frames are drawn twice and
/// some not at all. Small pictures keep a trial quick.
const SHOTS: [(Size, &[f32]); 5] = [
    (Size::new(64, 36), &[1.0]),
    (Size::new(64, 36), &[]),
    (Size::new(64, 36), &[0.0, 0.5]),
    (Size::new(64, 36), &[]),
    (Size::new(33, 57), &[1.0]),
];

/// How many times a pass moves into a new game.
const RESTORES: u64 = 4;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub struct Pass<'a, F> {
    pub setup: &'a Setup,
    pub new_game: &'a F,
    pub case: &'a Case,
}

/// Throws pictures away.
struct Discard;

impl<G: Game, F: Fn(u64) -> G> Pass<'_, F> {
    /// Plays in the way that puts a property to the test, into a take with a check in every frame.
    pub fn record(&self, property: Property, take: &mut Vec<u8>) -> Outcome {
        let mut simulation = Simulation::of(self.setup, self.case.seed())?;
        let mut header = simulation.header();
        header.check_every = 1;
        let mut recorder = Recorder::new(take, &header)?;
        let mut frame = Frame(0);
        let played = catch_unwind(AssertUnwindSafe(|| {
            self.play(property, &mut simulation, &mut recorder, &mut frame)
        }));
        let played = played.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Err(format!("it panicked at frame {frame}: {text}").into())
        });
        if played.is_err() {
            // The take must reach into the frame that fails.
            recorder.end_frame()?;
        }
        recorder.finish()?;
        played
    }

    fn play(
        &self,
        property: Property,
        simulation: &mut Simulation,
        recorder: &mut Recorder<&mut Vec<u8>>,
        frame: &mut Frame,
    ) -> Outcome {
        let (seed, frames) = (self.case.seed(), self.case.frames());
        let mut game = (self.new_game)(seed);
        let mut snapshot = Vec::new();
        if simulation.save(&game, &mut snapshot) {
            recorder.add_event(Event::Snapshot(Snapshot { bytes: snapshot.clone() }));
        }
        let mut inputs = self.case.inputs().iter().peekable();
        let (mut input_state, mut has_state) = (InputState::default(), false);
        let mut renderer = Renderer::new(self.setup, None, [])?;

        while *frame < frames && !simulation.has_quit() {
            if property == Property::Snapshots
                && (frames.0 - 1 - frame.0).is_multiple_of(frames.0.div_ceil(RESTORES))
                && simulation.save(&game, &mut snapshot)
            {
                // Another seed, as a game has that watches a take.
                game = (self.new_game)(!seed);
                simulation.jump(&mut game, *frame, &snapshot)?;
                input_state
                    .events()
                    .try_for_each(|input| simulation.feed(&mut game, input.clone()))?;
            }
            while let Some((_, input)) = inputs.next_if(|(at, _)| at == frame) {
                input_state.apply(input);
                recorder.add_event(input.clone());
                simulation.feed(&mut game, input.clone())?;
            }
            simulation.step(&mut game, property == Property::Drawing)?;
            has_state |= simulation.events().any(|event| matches!(event, Event::State(_)));
            if property == Property::Drawing {
                let (size, blends) = SHOTS[frame.0 as usize % SHOTS.len()];
                renderer.resize(size);
                blends
                    .iter()
                    .try_for_each(|&at| renderer.capture(&mut game, &mut Discard, at, false))?;
            }
            let mut reports = Vec::new();
            simulation.report_step(|report| reports.push(report.clone()));
            reports.into_iter().try_for_each(|report| recorder.add(report))?;
            *frame = frame.next();
        }
        renderer.flush(&mut game, &mut Discard)?;
        if !has_state {
            return Err("it names no state to check: call `Step::state`".into());
        }
        Ok(())
    }
}

impl PictureSink for Discard {
    fn picture(
        &mut self,
        layout: Layout,
        fill: &mut dyn FnMut(&mut [u8]),
    ) -> retake_sdk::Result<()> {
        // A game may do its drawing in there.
        fill(&mut vec![0; layout.size.pixels() * 4]);
        Ok(())
    }
}

/// Finds where two passes part.
pub fn compare(first: &[u8], second: &[u8]) -> Outcome {
    let ((header, first), (_, second)) = (frames_of(first)?, frames_of(second)?);
    let mut verifier = Verifier::new(&header, Frame(0));
    for (frame, (recorded, now)) in (0..).map(Frame).zip(first.iter().zip(&second)) {
        if let Some(desync) = verifier.compare(frame, recorded, now) {
            return Err(desync.to_string().into());
        }
    }
    if first.len() != second.len() {
        let (first, second) = (first.len(), second.len());
        return Err(format!("it ran for {first} frames, and then for {second}").into());
    }
    Ok(())
}

/// A take's header, and the events of each of its frames.
fn frames_of(take: &[u8]) -> Outcome<(Header, Vec<Vec<Event>>)> {
    let mut reader = TakeReader::new(take)?;
    let events = reader.by_ref().collect::<Result<Vec<_>, _>>()?;
    let mut frames = vec![Vec::new(); reader.frames().0 as usize];
    events.into_iter().for_each(|(frame, event)| frames[frame.0 as usize].push(event));
    Ok((reader.header().clone(), frames))
}
