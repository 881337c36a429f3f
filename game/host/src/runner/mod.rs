//! The loop that recording and replay share: frames are ordered ahead, and come back as events.

mod breakpoint;
mod lookahead;
mod restart;

use crate::connection::Connection;
use crate::record::EventQueue;
use crate::reported::Reported;
use crate::sounds::Sounds;
use crate::{GameArgs, Home, Viewer};
use anyhow::{Result, bail, ensure};
use lookahead::Lookahead;
use retake_format::{Ending, Event, Exit, Frame, InputState, Locale, Name, Snapshot};
use retake_replay::FrameLog;
use retake_wire::{HandOver, Hello, Integration, Notice, NoticeKind, Order, Report, Settings};
use std::collections::{HashSet, VecDeque};
use std::mem;
use std::time::Instant;

/// The error of a run that passed its deadline.
#[derive(Debug, thiserror::Error)]
#[error("the time-out came at frame {0}")]
pub struct TimedOut(Frame);

/// The error of a run in which the game left out drawing that turned out to be needed.
#[derive(Debug, thiserror::Error)]
#[error("the game must draw everything from frame {from}")]
pub struct Missed {
    pub from: Frame,
    /// What the user has been told so far.
    pub notices: HashSet<Name>,
}

/// A frame that has been ordered.
struct Ordered {
    events: Vec<Event>,
    /// A hooked game's new file of tweaks, if those have changed.
    tweaks: Option<Name>,
    draws: Vec<f32>,
    /// The next frame that may have a picture, if this one has none.
    next_draw: Option<Frame>,
}

impl Ordered {
    fn send(&self, connection: &mut Connection) {
        let inputs = self.events.iter().filter(|event| event.is_input()).cloned().map(Order::Input);
        let inputs = inputs.chain(self.tweaks.clone().map(Order::Tweaks));
        let draws = self.draws.iter().copied().map(Order::Draw);
        let draws = draws.chain(self.next_draw.map(Order::NextDraw));
        inputs.chain(draws).chain([Order::Step]).for_each(|order| connection.order(&order));
    }
}

/// A game that is being run.
pub struct Runner<'a> {
    pub hello: Hello,
    pub sounds: Sounds,
    pub reported: Reported,
    /// What a take would have for the last frame, checks included, until that is drained.
    pub log: FrameLog,
    /// The viewer is not shown this frame, or any later one.
    pub unseen_from: Frame,
    /// After a seek, the take from its start. What was skipped is shown when the first frame
    /// begins, since by then the game has handed over its sounds.
    pub skipped: Option<EventQueue<'static>>,
    game: &'a GameArgs,
    viewer: &'a mut dyn Viewer,
    connection: Connection,
    /// The next frame to be ordered, and the next to begin.
    to_order: Frame,
    to_begin: Frame,
    /// Where the game is to be stopped.
    end: Frame,
    /// The frame that is held back for a debugger.
    break_at: Option<Frame>,
    ordered: VecDeque<Ordered>,
    /// What the game reported between frames, which belongs to the next.
    early_events: Vec<Event>,
    /// What the input so far adds up to.
    held: InputState,
    /// In live play, the first frame that is the player's.
    played_from: Option<Frame>,
    in_frame: bool,
    stopped: bool,
    gone: bool,
    /// Whether it went, or hung, with a step or a picture unfinished.
    left_in_frame: bool,
    owed_pictures: usize,
    /// What the user has been told.
    pub notices: HashSet<Name>,
    /// What the game says may be to blame, should the replay differ.
    pub likely_causes: Vec<Name>,
    /// How the hook gets at the game's pictures, if it does.
    pub way_in: Option<Name>,
    /// Whether the game left out drawing that its checks may have needed.
    pub left_undrawn: bool,
    lookahead: Lookahead,
}

impl<'a> Runner<'a> {
    pub fn start(
        game: &'a GameArgs,
        settings: &Settings,
        home: &Home,
        locale: &Locale,
        check_every: u32,
        viewer: &'a mut dyn Viewer,
    ) -> Result<Self> {
        let (connection, hello) = Connection::open(game, settings, home, locale)?;
        viewer.hello(&hello)?;
        let mut runner = Self {
            hello,
            sounds: Sounds::default(),
            reported: Reported::new(check_every),
            log: FrameLog::new(check_every),
            unseen_from: Frame(u64::MAX),
            skipped: None,
            game,
            viewer,
            connection,
            to_order: Frame(0),
            to_begin: Frame(0),
            end: Frame(u64::MAX),
            break_at: game.break_at,
            ordered: VecDeque::new(),
            early_events: Vec::new(),
            held: InputState::default(),
            played_from: settings.live.then(|| HandOver::of(settings).at),
            in_frame: false,
            stopped: false,
            gone: false,
            left_in_frame: false,
            owed_pictures: 0,
            notices: HashSet::new(),
            likely_causes: Vec::new(),
            way_in: None,
            left_undrawn: false,
            lookahead: Lookahead::new(),
        };
        runner.decline_samples();
        runner.check_breakpoint()?;
        runner.break_if_due().map(|()| runner)
    }

    /// Before any frame is ordered, jumps to a snapshot.
    pub fn restore(&mut self, frame: Frame, snapshot: Snapshot) {
        self.connection.order(&Order::Restore(frame, snapshot));
        (self.to_order, self.to_begin) = (frame, frame);
    }

    /// Tells the viewer of an event, if it is of a kind that viewers see.
    fn show(&mut self, frame: Frame, event: &Event) -> Result<()> {
        let is_seen = event.is_input()
            || event.is_sound()
            || matches!(event, Event::Marker(_) | Event::Value(_));
        if is_seen && frame < self.unseen_from { self.viewer.event(frame, event) } else { Ok(()) }
    }

    /// The frames to order now, up to `end`, where the game is told to stop.
    pub fn due(&mut self, end: Frame) -> impl Iterator<Item = Frame> + use<> {
        self.end = end;
        self.stop_if_over();
        let room = if self.stopped { 0 } else { self.lookahead.room(self.ordered.len()) };
        (self.to_order.0..end.min(self.break_at.unwrap_or(end)).0).take(room).map(Frame)
    }

    fn stop_if_over(&mut self) {
        let is_over = self.to_order >= self.end || self.viewer.has_had_enough();
        if is_over && !mem::replace(&mut self.stopped, true) {
            self.connection.order(&Order::Stop);
        }
    }

    /// Orders the next frame. The game gets the input among `events`; the rest is only logged.
    pub fn order(&mut self, events: Vec<Event>, save: bool) {
        let mut blends = Vec::new();
        if self.to_order < self.unseen_from {
            self.viewer.plan(self.to_order, &mut blends);
        }
        if save {
            self.connection.order(&Order::Save);
        }
        let is_hooked = self.hello.integration == Integration::Hook;
        let tweaks = is_hooked.then(|| self.reported.give(&events)).flatten();
        let next_draw = Some(self.viewer.next_draw(self.to_order)).filter(|&it| it > self.to_order);
        let frame = Ordered { events, tweaks, draws: blends, next_draw };
        frame.send(&mut self.connection);
        self.ordered.push_back(frame);
        self.to_order = self.to_order.next();
    }

    /// Waits for the next frame to be in the log. The last may be one that the game did not finish.
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        // A game may end a frame only once it knows what follows.
        self.stop_if_over();
        self.connection.flush();
        while !self.gone {
            if self.stopped && self.ordered.is_empty() && !self.is_busy() {
                self.connection.expect_exit();
            }
            match self.connection.receive()? {
                Some(Report::End) if self.in_frame => {
                    self.end_frame();
                    break;
                }
                Some(report) => self.take_in(report)?,
                None if self.restart()? => {
                    if self.in_frame {
                        self.end_frame();
                        break;
                    }
                }
                None => {
                    if let Some(fault) = self.connection.fault().filter(|_| !self.stopped) {
                        bail!("{fault}");
                    }
                    let last = self.reported.finish(self.frame(), &self.connection.last_lines());
                    last.into_iter().try_for_each(|report| self.take_in(report))?;
                    (self.gone, self.left_in_frame) = (true, self.is_busy());
                }
            }
        }
        if self.gone {
            self.repeat_last_picture()?;
        }
        if !mem::take(&mut self.in_frame) {
            return Ok(None);
        }
        if self.frame() < self.unseen_from {
            self.viewer.end_frame(self.frame())?;
        }
        self.break_if_due()?;
        Ok(Some(self.frame()))
    }

    fn end_frame(&mut self) {
        let state = self.reported.end_frame(self.frame());
        state.into_iter().for_each(|value| self.log.add_event(value));
        self.log.end_frame(self.frame());
    }

    /// It stands for those that the game did not live to draw.
    fn repeat_last_picture(&mut self) -> Result<()> {
        (0..mem::take(&mut self.owed_pictures)).try_for_each(|_| self.viewer.picture(None))
    }

    /// Samples are most of what a game sends when nothing is drawn.
    fn decline_samples(&mut self) {
        if self.hello.integration == Integration::Hook && !self.viewer.wants_samples() {
            self.connection.order(&Order::NoSamples);
        }
    }

    /// Once the game has gone, goes on with a process that joins in its place, if one does.
    fn restart(&mut self) -> Result<bool> {
        let is_over = self.stopped && self.ordered.is_empty() && !self.is_busy();
        if is_over || self.hello.integration != Integration::Hook || !self.connection.reopen()? {
            return Ok(false);
        }
        self.repeat_last_picture()?;
        self.early_events.clear();
        self.decline_samples();
        self.connection.order(&Order::Restore(self.to_begin, Snapshot { bytes: Vec::new() }));
        let is_played = self.played_from.is_some_and(|frame| frame < self.to_begin);
        let first = self.ordered.front_mut().map(|first| {
            first.events.extend(restart::releases(&self.held).filter(|_| is_played));
            &first.events[..]
        });
        for event in restart::still_held(&self.held, first.unwrap_or_default()) {
            self.connection.order(&Order::Input(event));
        }
        self.ordered.iter().for_each(|frame| frame.send(&mut self.connection));
        if self.stopped {
            self.connection.order(&Order::Stop);
        }
        self.connection.flush();
        Ok(true)
    }

    /// After the last frame: how the run ended, and a quiet game's last words.
    pub fn finish(&mut self) -> (Ending, String) {
        let mut ending = self.log.ending(self.to_begin);
        if !self.gone {
            return (ending, self.connection.last_words());
        }
        let exit = self.connection.close();
        let obeyed = self.stopped && self.ordered.is_empty() && !self.left_in_frame;
        if !(obeyed && matches!(exit, Exit::Code(0) | Exit::Hung)) {
            ending.exit = exit;
        }
        (ending, self.connection.last_words())
    }

    /// Whether the game has left. A frame that is given after that is one that it did not finish.
    pub fn is_gone(&self) -> bool {
        self.gone
    }

    fn is_busy(&self) -> bool {
        self.in_frame || self.owed_pictures > 0
    }

    /// The frame that began last.
    fn frame(&self) -> Frame {
        Frame(self.to_begin.0.saturating_sub(1))
    }

    fn take_in(&mut self, report: Report) -> Result<()> {
        let frame = self.frame();
        match report {
            Report::Begin if !self.in_frame => self.begin()?,
            Report::Event(event) => self.event(event)?,
            Report::Drawn(_) | Report::Heard(_) | Report::Statistic(_) | Report::Slipped(_) => {
                self.log.add(report);
            }
            Report::Samples(rate, ref samples) | Report::UncheckedSamples(rate, ref samples) => {
                let is_checked = matches!(report, Report::Samples(..));
                self.log.add_samples(rate, if is_checked { samples } else { &[] });
                if frame < self.unseen_from {
                    self.viewer.samples(frame, rate, samples)?;
                }
            }
            Report::Picture(layout) => {
                self.collect_picture()?;
                self.connection.with_picture(layout, |it| self.viewer.picture(Some(it)))?;
            }
            Report::SamePicture => {
                self.collect_picture()?;
                self.viewer.picture(None)?;
            }
            Report::SoundFile(_, bytes) => {
                self.viewer.sound_file(&bytes);
                self.sounds.keep(bytes);
            }
            Report::Lines(bytes) => {
                let reports = self.reported.read(frame, &bytes);
                reports.into_iter().try_for_each(|report| self.take_in(report))?;
            }
            Report::Profile(row) => self.viewer.profile(frame, &self.reported.locate(row))?,
            Report::Missed(from) => bail!(Missed { from, notices: mem::take(&mut self.notices) }),
            Report::Ways(ways) => self.viewer.may_redraw(&ways),
            Report::Notice(Notice { kind: NoticeKind::LikelyCause, text }) => {
                self.likely_causes.push(text);
            }
            Report::Notice(Notice { kind: NoticeKind::WayIn, text }) => self.way_in = Some(text),
            Report::Notice(Notice { kind: NoticeKind::Undrawn, .. }) => self.left_undrawn = true,
            Report::Notice(notice) => {
                if self.notices.insert(notice.text.clone()) {
                    self.game.note(&notice.text);
                    self.viewer.notice(&notice);
                }
            }
            Report::Hello(_) | Report::Begin | Report::End => {
                bail!("at frame {frame} the game broke Retake's protocol with {report:?}")
            }
        }
        Ok(())
    }

    fn begin(&mut self) -> Result<()> {
        let frame = self.to_begin;
        let Some(Ordered { events, draws, .. }) = self.ordered.pop_front() else {
            bail!("the game broke Retake's protocol: it began frame {frame} before it was told to");
        };
        if self.game.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            bail!(TimedOut(frame));
        }
        self.lookahead.count_frame();
        self.to_begin = frame.next();
        self.in_frame = true;
        self.owed_pictures += draws.len();
        if let Some(mut skipped) = self.skipped.take() {
            while let Some((earlier, event)) = skipped.next_by(Frame(frame.0 - 1))? {
                self.show(earlier, &event)?;
            }
        }
        self.viewer.begin_frame(frame);

        // The game saved before any input, and took the ordered input before the player's.
        let mut reported = mem::take(&mut self.early_events);
        let snapshots = reported.extract_if(.., |event| matches!(event, Event::Snapshot(_)));
        let mut all: Vec<_> = snapshots.chain(events).collect();
        all.append(&mut reported);
        all.into_iter().try_for_each(|event| self.event(event))
    }

    fn event(&mut self, event: Event) -> Result<()> {
        if !self.in_frame {
            self.early_events.push(event);
            return Ok(());
        }
        self.show(self.frame(), &event)?;
        if let Event::SoundStart(start) = &event {
            self.sounds.note_start(start);
        }
        self.held.apply(&event);
        self.reported.note(&event);
        self.log.add_event(event);
        Ok(())
    }

    fn collect_picture(&mut self) -> Result<()> {
        ensure!(
            self.owed_pictures > 0,
            "at frame {} the game broke Retake's protocol: it sent a picture unasked",
            self.frame()
        );
        self.owed_pictures -= 1;
        Ok(())
    }
}
