//! The conversation with the host, a frame at a time.

use crate::backend::{FrameEnd, Host};
use crate::input::Input;
use crate::{Core, Lock, Target, thread};
use retake_events::{Event, Frame, Window};
use retake_wire::{FrameOrders, HandOver, NoticeKind, Pacer, Report};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use xxhash_rust::xxh64::xxh64;

/// How many frames are drawn for a thumbnail, since a picture may blend in those before it.
const LEAD_IN: u64 = 8;

#[derive(Default)]
pub struct Session {
    /// Empty before the game joins, and while the main thread is between two frames.
    current: Lock<Option<Current>>,
    /// Frame 0, if its input has been fetched before the game joined.
    early: Lock<Option<Current>>,
    joined: AtomicBool,
    frame_end: Lock<Option<Duration>>,
    is_far_from_a_thumbnail: AtomicBool,
    has_thumbnails: AtomicBool,
    /// The frame whose input comes next.
    coming: Lock<Frame>,
}

struct Current {
    host: Box<dyn Host>,
    orders: FrameOrders,
    frame: Frame,
    /// This process's first frame, which is later than 0 if the game has started itself again.
    first: Frame,
    /// When that began on the virtual clock.
    origin: Duration,
    /// And on the real one.
    started: Instant,
    pacer: Pacer,
    hand_over: HandOver,
}

impl Core {
    /// Makes this process the game, if it is not yet, and begins frame 0. Launchers and scripts
    /// load the hook too, so a back end calls this on something that only a game does.
    pub fn join(&self) {
        if self.session.joined.swap(true, Relaxed) {
            return;
        }
        let _pause = crate::profile::pause();
        thread::as_system(|| {
            let early = self.session.early.lock().take();
            let mut current = early.unwrap_or_else(|| self.connect());
            (current.origin, current.started) = (self.clock.now(), Instant::now());
            self.begin_frame(&mut current).unwrap_or_else(|_| self.os.exit());
            *self.session.current.lock() = Some(current);
        });
    }

    /// Makes this process the game, and plugs in the pads of frame 0 without beginning that frame.
    /// The rest of its input waits for a window.
    pub fn plug_in_first_pads(&self) {
        let mut early = self.session.early.lock();
        if self.session.joined.load(Relaxed) || early.is_some() {
            return;
        }
        for event in &early.insert(thread::as_system(|| self.connect())).orders.inputs {
            if matches!(event, Event::Pad(pad) if pad.connected) {
                self.pads.lock().apply(event, &mut Vec::new());
            }
        }
    }

    /// When this frame ends, if the game has joined.
    pub fn frame_end(&self) -> Option<Duration> {
        *self.session.frame_end.lock()
    }

    /// Notes that the picture at the end of each second is checked, unless the game sees a redraw.
    pub fn expect_thumbnails(&self) {
        self.session.has_thumbnails.store(self.redraw.is_none(), Relaxed);
    }

    /// Whether a game whose pixels are checked may leave this drawing out. Only a replay may,
    /// because a mistake there is mended by running it again.
    pub fn may_leave_out(&self, target: Target) -> bool {
        if self.skipping.is_some() {
            return !self.wants_drawing(target);
        }
        let settings = &self.settings;
        let is_verified = !settings.live && !settings.recording && settings.first_draw.is_none();
        let may = is_verified
            && target == Target::Window
            && self.session.is_far_from_a_thumbnail.load(Relaxed);
        if may {
            self.outbox.notice(NoticeKind::Undrawn, "undrawn");
        }
        may
    }

    /// Sends what has been reported now, for when the frame may never end.
    pub fn flush(&self) {
        if let Some(Current { host, .. }) = &mut *self.session.current.lock() {
            self.outbox.take().iter().for_each(|report| host.report(report));
            host.flush().unwrap_or_else(|_| self.os.exit());
        }
    }

    /// The game is quitting. Its mixer may be gone by now, so its last frame is silent.
    pub fn quit(&self) {
        let Some(mut current) = self.session.current.lock().take() else { return };
        *self.session.frame_end.lock() = None;
        // If the host has gone, there is nobody to tell.
        thread::as_system(|| self.end_frame(&mut current).and_then(|()| current.host.flush())).ok();
    }

    /// Whether the next frame's input is a player's, and not that of a take.
    pub(crate) fn is_players_turn(&self) -> bool {
        self.settings.live && *self.session.coming.lock() >= HandOver::of(&self.settings).at
    }

    /// Ends this frame and begins the next.
    pub(crate) fn next_frame(&self) {
        let Some(mut current) = self.session.current.lock().take() else { return };
        self.mix(&current);
        self.end_frame(&mut current).unwrap_or_else(|_| self.os.exit());
        current.frame = current.frame.next();
        self.fetch_input(&mut current).unwrap_or_else(|_| self.os.exit());
        self.begin_frame(&mut current).unwrap_or_else(|_| self.os.exit());
        *self.session.current.lock() = Some(current);
    }

    fn connect(&self) -> Current {
        let mut current = Current {
            host: self.os.connect(),
            orders: FrameOrders::default(),
            frame: Frame(0),
            first: Frame(0),
            origin: Duration::ZERO,
            started: Instant::now(),
            pacer: Pacer::new(self.settings.rate),
            hand_over: HandOver::of(&self.settings),
        };
        self.fetch_input(&mut current).unwrap_or_else(|_| self.os.exit());
        current.first = current.orders.restore.take().map_or(Frame(0), |(frame, _)| frame);
        current.frame = current.first;
        current
    }

    /// From the host and, in live play, from the player.
    fn fetch_input(&self, current: &mut Current) -> io::Result<()> {
        let Current { host, orders, .. } = current;
        if !host.next_frame(orders)? {
            host.flush()?;
            self.os.exit();
        }
        if self.settings.live {
            let (answers, time_in_dialogs) = self.dialogs.take();
            current.started += time_in_dialogs;
            current.pacer.show_at(self.pictures.refresh_rate());
            let frame = orders.restore.as_ref().map_or(current.frame, |(frame, _)| *frame);
            let now = current.started.elapsed();
            let pace =
                current.hand_over.hurry(frame, now).unwrap_or_else(|| current.pacer.pace(now));
            self.read_back.is_hurried.store(frame < current.hand_over.countdown_from, Relaxed);
            std::thread::sleep(pace.wait);
            self.pictures.set_in_time(pace.draw);
            if !pace.slipped.is_zero() {
                host.report(&Report::Slipped(pace.slipped.as_micros() as u64));
            }
            let (window, display) = (self.backends.window.get(), self.backends.display.get());
            let events = [window.map(|it| it.poll_player()), display.map(|it| it.poll_player())];
            let played = events.into_iter().flatten().flatten().chain(answers).collect();
            *self.session.coming.lock() = frame.next();
            for event in current.hand_over.admit(frame, &orders.inputs, played) {
                host.report(&Report::Event(event.clone()));
                orders.inputs.push(event);
            }
        }
        Ok(())
    }

    fn begin_frame(&self, current: &mut Current) -> io::Result<()> {
        let Current { host, orders, .. } = current;
        host.report(&Report::Begin);
        host.commit()?;
        if current.hand_over.is_counted(current.frame) {
            host.flush()?;
        }
        let time_of = |frame| self.settings.rate.time_of(frame);
        let end = current.origin + (time_of(current.frame.next()) - time_of(current.first));
        *self.session.frame_end.lock() = Some(end);
        let frames = u64::from(self.settings.rate.frames_in_a_second());
        let is_far = current.frame.0 % frames + LEAD_IN < frames;
        self.session.is_far_from_a_thumbnail.store(is_far, Relaxed);
        let checked = Frame(current.frame.0 / frames * frames + frames - 1);
        let has_thumbnails = self.session.has_thumbnails.load(Relaxed);
        let next = if has_thumbnails { orders.next_draw.min(checked) } else { orders.next_draw };
        self.skipping.iter().for_each(|it| it.lock().begin_frame(current.frame, next));
        self.deliver(&orders.inputs);
        Ok(())
    }

    fn deliver(&self, inputs: &[Event]) {
        self.backends.display.get().inspect(|display| display.begin_frame(inputs));
        self.move_pads(inputs);
        for event in inputs {
            self.screen.lock().note(event, self.clock.now());
            self.dialogs.note(event);
        }
        let Some(window) = self.backends.window.get() else { return };
        for event in inputs {
            match event {
                Event::Window(Window::Resize(size)) => window.resize(*size),
                _ => self.input.lock().receive(event),
            }
        }
    }

    /// One event at a time, so that a press and its release in one frame are both seen.
    fn move_pads(&self, inputs: &[Event]) {
        let show = || self.backends.devices.get().map(|devices| devices.show_pads());
        // A game whose window is not SDL's may start SDL later, for its pads alone.
        let sdl_may_come = self.rules.private_devices && self.backends.window.get().is_none();
        show();
        for event in inputs {
            if matches!(event, Event::Pad(_) | Event::PadButton(_) | Event::PadAxis(_)) {
                self.pads.lock().apply(event, &mut Vec::new());
                if sdl_may_come {
                    let Input { pads, messages, .. } = &mut *self.input.lock();
                    pads.apply(event, messages);
                }
                show();
            }
        }
    }

    /// Reports a frame's sound.
    fn mix(&self, &Current { frame, ref orders, ref hand_over, .. }: &Current) {
        let Some(rate) = self.audio.rate() else { return };

        self.backends.mixer.get().inspect(|mixer| mixer.before_mixing());
        let samples = self.audio.mix(self.settings.rate, frame, rate);
        self.backends.mixer.get().inspect(|mixer| mixer.after_mixing());
        self.settle();
        let is_heard = self.settings.live && frame >= hand_over.countdown_from;
        if let Some(speaker) = self.backends.speaker.get().filter(|_| is_heard) {
            speaker.play(rate, &samples);
        }
        if !self.rules.hashes_samples {
            return self.outbox.report(Report::Samples(rate, samples));
        }
        // Silence checks nothing. The shift drops the sign of a zero.
        if samples.iter().fold(0, |bits, sample| bits | sample.to_bits()) << 1 != 0 {
            self.outbox.report(Report::Heard(xxh64(bytemuck::cast_slice(&samples), 0)));
        }
        let samples = if orders.no_samples { Vec::new() } else { samples };
        self.outbox.report(Report::UncheckedSamples(rate, samples));
    }

    fn end_frame(&self, Current { host, orders, frame, .. }: &mut Current) -> io::Result<()> {
        let frames = u64::from(self.settings.rate.frames_in_a_second());
        let ends_second = frame.next().0.is_multiple_of(frames);
        let end = FrameEnd { is_drawn: !orders.draws.is_empty(), ends_second };
        let is_seen = end.is_drawn || ends_second && self.session.has_thumbnails.load(Relaxed);
        if let Some(from) = self.skipping.as_ref().and_then(|it| it.lock().miss(is_seen)) {
            host.report(&Report::Missed(from));
            host.flush()?;
            self.os.exit();
        }
        let lines = self.os.take_lines();
        if !lines.is_empty() {
            host.report(&Report::Lines(lines));
        }
        self.backends.display.get().inspect(|display| display.end_frame(end));
        if end.is_drawn {
            self.pictures.tell_ways(host.as_mut(), self.own_pixels.are_shown());
        }
        crate::profile::end_frame().into_iter().for_each(|row| self.outbox.report(row));
        let drawn = self.drawn.end_frame().map(Report::Drawn);
        for report in self.outbox.take().into_iter().chain(drawn).chain([Report::End]) {
            host.report(&report);
        }
        let is_captured = self.input.lock().mouse.relative;
        let look = || self.screen.lock().look(self.clock.now(), is_captured);
        orders.draws.iter().try_for_each(|_| self.pictures.send(host.as_mut(), look()))
    }
}
