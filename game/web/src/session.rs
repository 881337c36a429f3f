//! Stepping the page as the host orders.

use crate::browser::Launch;
use crate::capture::Capture;
use crate::devtools::Closed;
use crate::input::Devices;
use crate::page::Page;
use crate::pictures::Picture;
use crate::reporter::Reporter;
use crate::script::milliseconds;
use crate::site::Site;
use crate::step::{LeavesOut, Sound, Step, Stepped};
use anyhow::{Context, Result, bail};
use retake_events::{Event, Frame, HookRules, NamedValue, Size, Window};
use retake_hook_core::Rules;
use retake_hook_core::screen::{Look, Screen};
use retake_shell::Outcome;
use retake_wire::HandOver;
use retake_wire::{Folder, FrameOrders, Hello, Link, NoticeKind, Pacer, Report, Scale, Settings};
use serde_json::Value;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{mem, thread};

/// V8 does not count most of what a page's garbage holds, and would let 80 MB of it pile up.
const FRAMES_BETWEEN_COLLECTIONS: u64 = 600;

/// Drawing that was left out is needed after all, so the host must run the game again.
#[derive(Debug, thiserror::Error)]
#[error("the page must draw everything from frame {0}")]
struct Missed(Frame);

struct Session {
    settings: Settings,
    reporter: Reporter,
    /// The game as it was recorded, which is heard and checked.
    page: Page,
    /// The same at a larger scale, which gives the pictures for as long as it agrees.
    sharper: Option<Page>,
    /// The pictures of each of those two.
    captures: [Capture; 2],
    devices: Devices,
    screen: Screen,
    /// The last picture, and how it was last sent.
    picture: Option<(Rc<Picture>, Look)>,
    has_changed: bool,
    next_page: Option<String>,
    pacer: Pacer,
    hand_over: HandOver,
    started: Option<Instant>,
}

pub fn run(folder: &Folder, site: &Site, launch: Launch) -> Result<Outcome> {
    let (settings, locale) = (folder.settings()?, folder.locale().unwrap_or_default());
    let launch = Launch { is_shown: settings.live, ..launch };
    let tweaks = std::fs::read_to_string(folder.tweaks_file())?;
    let open = |scale| Page::open(launch, &site.address, &settings, &locale, &tweaks, scale);
    let page = open(1.0)?;
    let scale = settings.size.map(|size| scale_to(size, page.size)).filter(|&scale| scale > 1.0);
    let mut sharper = scale.map(open).transpose()?;
    sharper.iter_mut().for_each(|page| page.prints = false);

    let hello = Hello::of_unmodified(&site.name, &site.page.clone().unwrap_or_default());
    let link = Link::connect(folder, hello).context("cannot reach the host")?;
    let mut reporter = Reporter::new(link, settings.rate);
    reporter.notice(NoticeKind::WayIn, &format!("a script in {}", launch.program.display()));
    let rules = Rules::of(settings.rules.behaviour).context("the take needs a newer Retake")?;
    let mut session = Session {
        reporter,
        page,
        sharper,
        captures: Default::default(),
        devices: Devices::default(),
        screen: Screen::new(&settings, rules),
        picture: None,
        has_changed: true,
        next_page: None,
        pacer: Pacer::new(settings.rate),
        hand_over: HandOver::of(&settings),
        started: None,
        settings,
    };
    session.screen.set_scale(scale.map_or(Scale::ONE, Scale));
    let result = session.play();
    if let Some(&Missed(from)) = result.as_ref().err().and_then(|it| it.downcast_ref()) {
        // The host ends the game as soon as it hears of it.
        drop((session.page, session.sharper));
        session.reporter.link.report(&Report::Missed(from));
        session.reporter.link.flush()?;
        return Ok(Outcome::Done);
    }
    let has_quit = session.settings.live && result.as_ref().is_err_and(|it| it.is::<Closed>());
    if has_quit {
        // The frame in which the window closed is no part of the take.
        session.reporter.begin_next(None);
    }
    session.reporter.end(None).ok();
    match result {
        Err(error) if !has_quit => Err(error),
        _ if session.reporter.has_had_an_exception() => Ok(Outcome::Negative),
        _ => Ok(Outcome::Done),
    }
}

fn scale_to(wanted: Size, own: Size) -> f64 {
    let ratio = |wanted, own| f64::from(wanted) / f64::from(own);
    ratio(wanted.width, own.width).min(ratio(wanted.height, own.height))
}

impl Session {
    fn play(&mut self) -> Result<()> {
        let (mut orders, mut frame) = (FrameOrders::default(), Frame(0));
        while self.reporter.link.next_frame(&mut orders)? {
            self.run_frame(frame, &mut orders)?;
            if orders.inputs.contains(&Event::Window(Window::Close)) {
                break;
            }
            frame = frame.next();
            // A player would feel the pause, and a profile would miss the game's own collections.
            let is_timed = self.settings.live || self.settings.profile;
            if !is_timed && frame.0.is_multiple_of(FRAMES_BETWEEN_COLLECTIONS) {
                self.pages().try_for_each(Page::collect_garbage)?;
            }
        }
        self.end_sound()
    }

    fn end_sound(&mut self) -> Result<()> {
        let sound: Option<Sound> = self.page.call("lastSound", Value::Null)?;
        self.reporter.end(sound.as_ref())
    }

    fn pages(&mut self) -> impl Iterator<Item = &mut Page> {
        [&mut self.page].into_iter().chain(&mut self.sharper)
    }

    fn run_frame(&mut self, frame: Frame, orders: &mut FrameOrders) -> Result<()> {
        let now = self.settings.rate.time_of(frame);
        if let Some(address) = self.next_page.take() {
            self.end_sound()?;
            self.pages().try_for_each(|page| page.go_to(&address, now))?;
        }
        let mut reports = Vec::new();
        let is_in_time =
            self.settings.live && self.follow_player(frame, &mut orders.inputs, &mut reports)?;
        self.reporter.begin_next(Some(reports));
        let remarks = self.follow_window(frame, &orders.inputs)?;
        let next_picture = match self.settings.live {
            true if !is_in_time => frame.next(),
            _ => orders.next_draw.min(self.settings.draws_from()).max(frame),
        };
        let step = Step {
            frame: frame.0,
            time: milliseconds(now),
            rate: self.settings.rate.to_string(),
            inputs: self.devices.deliver(&orders.inputs, now),
            tweaks: orders.tweaks.as_deref().map(Into::into),
            is_heard: self.settings.live && frame >= self.hand_over.countdown_from,
            leaves_out: self.leaves_out(),
            next_picture: next_picture.0,
        };
        // If it hangs, the host must have its input. That costs the last frame its sound.
        let stepped = self.page.step(&step, || self.reporter.end(None))?;
        self.reporter.end(stepped.earlier_sound.as_ref())?;
        let missed = self.step_sharper(&step, &stepped)?.into_iter().chain(stepped.missed_since);
        if let Some(from) = missed.min().filter(|_| !orders.draws.is_empty()) {
            bail!(Missed(Frame(from)));
        }

        let remarks = remarks.into_iter().map(|it| Report::Event(Event::Value(it)));
        let notices = self.page.requests.notices.drain(..).map(Report::Notice);
        notices.chain(remarks).for_each(|it| self.reporter.link.report(&it));
        self.pacer.show_at(stepped.refresh_rate);
        self.has_changed |= stepped.has_changed;
        self.next_page.clone_from(&stepped.next_page);
        let pictures = orders.draws.iter().map(|_| self.draw(frame, stepped.hides_cursor));
        // The frame counts even if the window closes before its picture is taken.
        let (pictures, result) = match pictures.collect() {
            Ok(pictures) => (pictures, Ok(())),
            Err(error) => (vec![None; orders.draws.len()], Err(error)),
        };
        if self.settings.profile {
            let page = self.sharper.as_mut().unwrap_or(&mut self.page);
            self.reporter.cost = page.profiler.end_frame(stepped.drawn.is_some());
        }
        self.reporter.report(frame, &stepped, pictures)?;
        self.started.get_or_insert_with(Instant::now);
        result
    }

    /// Moves the cursor and sizes the pages as a frame's input says. Gives what the take is to note.
    fn follow_window(&mut self, frame: Frame, inputs: &[Event]) -> Result<Vec<NamedValue>> {
        let is_first = frame == Frame(0);
        let mut size = is_first.then_some(self.page.size);
        for event in inputs {
            self.screen.note(event, self.settings.rate.time_of(frame));
            if let Event::Window(Window::Resize(new)) = *event {
                self.pages().try_for_each(|page| page.resize(new))?;
                size = Some(new);
            }
        }
        let size = size.map(|size| NamedValue::new(HookRules::WINDOW, size.to_string()));
        Ok(size
            .into_iter()
            .chain(is_first.then(|| NamedValue::new(HookRules::PAGE, true)))
            .collect())
    }

    /// Waits for the frame's time, adds what the player has done, and says whether there is time to draw.
    fn follow_player(
        &mut self,
        frame: Frame,
        inputs: &mut Vec<Event>,
        reports: &mut Vec<Report>,
    ) -> Result<bool> {
        let now = self.started.map_or(Duration::ZERO, |it| it.elapsed());
        let pace = self.hand_over.hurry(frame, now).unwrap_or_else(|| self.pacer.pace(now));
        thread::sleep(pace.wait);
        reports.extend(
            (!pace.slipped.is_zero()).then_some(Report::Slipped(pace.slipped.as_micros() as u64)),
        );
        let events = self.devices.log(self.page.call("pollPlayer", Value::Null)?);
        let events = self.hand_over.admit(frame, inputs, events);
        reports.extend(events.iter().cloned().map(Report::Event));
        inputs.extend(events);
        Ok(pace.draw)
    }

    fn leaves_out(&self) -> LeavesOut {
        let settings = &self.settings;
        match settings.first_draw {
            _ if settings.option(HookRules::READS_BACK).is_some() => LeavesOut::Nothing,
            None if !settings.live => LeavesOut::All,
            Some(_) if settings.draws_from() == Frame(0) => LeavesOut::Nothing,
            _ => LeavesOut::Unseen,
        }
    }

    /// Gives its [`Stepped::missed_since`].
    fn step_sharper(&mut self, step: &Step, plain: &Stepped) -> Result<Option<u64>> {
        let Some(page) = &mut self.sharper else { return Ok(None) };
        let sharp = page.step(step, || Ok(()))?;
        let play =
            |it: &Stepped| (it.random_numbers, it.heard, it.exceptions.len(), it.next_page.clone());
        if play(&sharp) != play(plain) {
            self.enlarge_from(Frame(step.frame), "plays differently");
        }
        Ok(sharp.missed_since)
    }

    fn enlarge_from(&mut self, frame: Frame, cause: &str) {
        (self.sharper, self.has_changed) = (None, true);
        self.screen.set_scale(Scale::ONE);
        let text = format!(
            "at this size the page {cause}, so from frame {frame} its picture is only enlarged"
        );
        self.reporter.notice(NoticeKind::Other, &text);
    }

    /// The frame's picture, unless it is the same as the last.
    fn draw(&mut self, frame: Frame, hides_cursor: bool) -> Result<Option<Rc<Picture>>> {
        let is_new = mem::take(&mut self.has_changed);
        if is_new {
            self.picture = None;
            let [plain, sharper] = &mut self.captures;
            let sharp = self.sharper.as_mut().map(|page| sharper.picture_of(page)).transpose()?;
            let mut picture = plain.picture_of(&mut self.page)?;
            let scale = self.sharper.as_ref().map_or(Scale::ONE, |page| Scale(page.scale));
            match sharp {
                Some(sharp) if sharp.resembles(&picture, scale) => picture = sharp,
                Some(_) => {
                    self.enlarge_from(frame, "shows something else, such as more of its world")
                }
                None => {}
            }
            self.picture = Some((picture, Look::default()));
        }
        let look = self.screen.look(self.settings.rate.time_of(frame), hides_cursor);
        let Some((picture, sent)) = &mut self.picture else { return Ok(None) };
        Ok((is_new | (mem::replace(sent, look) != *sent)).then(|| {
            let mut seen = picture.clone();
            if *sent != Look::default() {
                sent.apply(seen.layout, &mut Rc::make_mut(&mut seen).pixels);
            }
            seen
        }))
    }
}
