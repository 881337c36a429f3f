//! The conversation with the host, a frame at a time.

use crate::{Shared, input, os, picture, sdl, sound, time, trace, world};
use retake_events::{Event, Frame};
use retake_wire::{Door, Hello, Link, Notice, NoticeKind, PROTOCOL, Pacer, Report, Step};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, io, mem, thread};

/// Empty before the game joins, and while the main thread is between two frames.
static SESSION: Shared<Option<Session>> = Shared::new(None);
static JOINED: AtomicBool = AtomicBool::new(false);
static BOUNDARY: Shared<Option<Duration>> = Shared::new(None);
/// What any thread has to say in this frame.
static OUTBOX: Shared<Vec<Report>> = Shared::new(Vec::new());

struct Session {
    link: Link,
    step: Step,
    frame: Frame,
    /// When frame 0 began on the virtual clock.
    origin: Duration,
    /// And on the real one.
    started: Instant,
    pacer: Pacer,
}

/// Makes this process the game, if it is not yet, and begins frame 0. Launchers and scripts load
/// the hook too, so this waits for something that only a game does.
pub fn join() {
    if JOINED.swap(true, Relaxed) {
        return;
    }
    world::as_system(|| {
        let link = Link::connect(world::folder(), hello()).unwrap_or_else(|error| {
            eprintln!(
                "retake: a second process wants to be the game, which only one can be ({error})"
            );
            os::_exit(2)
        });
        os::atexit(end_last_frame);
        let mut session = Session {
            link,
            step: Step::default(),
            frame: Frame(0),
            origin: time::now(),
            started: Instant::now(),
            pacer: Pacer::new(world::settings().rate),
        };
        session.begin_frame().unwrap_or_else(|_| leave());
        *SESSION.lock() = Some(session);
    });
}

fn hello() -> Hello {
    let executable = env::current_exe().unwrap_or_default();
    Hello {
        protocol: PROTOCOL,
        door: Door::Hook,
        name: executable.file_name().unwrap_or_default().to_string_lossy().into(),
        version: "".into(),
        executable: executable.to_string_lossy().into(),
        buttons: Vec::new(),
        axes: Vec::new(),
        tweaks: Vec::new(),
        options: Vec::new(),
        snapshots: false,
    }
}

/// When this frame ends, if the game has joined.
pub fn next_boundary() -> Option<Duration> {
    *BOUNDARY.lock()
}

/// Ends this frame and begins the next.
pub fn cross_boundary() {
    let Some(mut session) = SESSION.lock().take() else { return };
    sound::pull(session.frame);
    session.end_frame().unwrap_or_else(|_| leave());
    session.frame = session.frame.next();
    session.begin_frame().unwrap_or_else(|_| leave());
    *SESSION.lock() = Some(session);
}

pub fn report(report: Report) {
    OUTBOX.lock().push(report);
}

pub fn log(event: Event) {
    report(Report::Event(event));
}

/// Sends what has been reported now, for when the frame may never end.
pub fn flush() {
    if let Some(Session { link, .. }) = &mut *SESSION.lock() {
        OUTBOX.lock().drain(..).for_each(|report| link.report(&report));
        link.flush().unwrap_or_else(|_| leave());
    }
}

/// Tells the user something, once.
pub fn notice(kind: NoticeKind, text: &'static str) {
    static TOLD: Shared<Vec<&str>> = Shared::new(Vec::new());
    let mut told = TOLD.lock();
    if !told.contains(&text) {
        told.push(text);
        report(Report::Notice(Notice { kind, text: text.into() }));
    }
}

/// The game is quitting. Its mixer may be gone by now, so this frame is silent.
extern "C" fn end_last_frame() {
    let session = world::is_active().then(|| SESSION.lock().take()).flatten();
    if let Some(mut session) = session {
        *BOUNDARY.lock() = None;
        // If the host has gone, there is nobody to tell.
        world::as_system(|| session.end_frame().and_then(|()| session.link.flush())).ok();
    }
}

/// The host has finished, or has gone. The game is in mid-call, where its own handlers are not
/// safe to run.
fn leave() -> ! {
    // SAFETY: null means every stream.
    unsafe { os::fflush(std::ptr::null_mut()) };
    os::_exit(0)
}

impl Session {
    fn begin_frame(&mut self) -> io::Result<()> {
        if !self.link.next_step(&mut self.step)? {
            self.link.flush()?;
            leave();
        }
        if world::is_live() {
            self.keep_pace();
            for event in sdl::poll_devices() {
                self.link.report(&Report::Event(event.clone()));
                self.step.inputs.push(event);
            }
        }
        self.link.report(&Report::Begin);
        self.link.commit()?;
        *BOUNDARY.lock() = Some(self.origin + world::settings().rate.time_of(self.frame.next()));
        input::begin_frame(&self.step.inputs);
        Ok(())
    }

    fn keep_pace(&mut self) {
        let pace = self.pacer.pace(self.started.elapsed());
        thread::sleep(pace.wait);
        picture::set_in_time(pace.draw);
        if !pace.slipped.is_zero() {
            self.link.report(&Report::Slipped(pace.slipped.as_micros() as u64));
        }
    }

    fn end_frame(&mut self) -> io::Result<()> {
        let reports = mem::take(&mut *OUTBOX.lock());
        for report in reports.into_iter().chain(trace::end_frame().map(Report::Drawn)) {
            self.link.report(&report);
        }
        self.link.report(&Report::End);
        self.step.draws.iter().try_for_each(|_| picture::send(&mut self.link))
    }
}
