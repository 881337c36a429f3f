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
use anyhow::{Context, Result};
use retake_events::{Event, Frame, HookRules, NamedValue, Size, Window};
use retake_hook_core::Rules;
use retake_hook_core::screen::{Look, Screen};
use retake_shell::Outcome;
use retake_wire::{Folder, FrameOrders, Hello, Integration, Link, NoticeKind, PROTOCOL};
use retake_wire::{Pacer, Report, Settings};
use serde_json::Value;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{mem, thread};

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

    let link = Link::connect(folder, hello(site)).context("cannot reach the host")?;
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
        started: None,
        settings,
    };
    let result = session.play();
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

fn hello(site: &Site) -> Hello {
    Hello {
        protocol: PROTOCOL,
        integration: Integration::Hook,
        name: site.name.as_str().into(),
        version: "".into(),
        executable: site.page.clone().unwrap_or_default().to_string_lossy().into(),
        buttons: Vec::new(),
        axes: Vec::new(),
        tweaks: Vec::new(),
        options: Vec::new(),
        snapshots: false,
    }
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
            self.settings.live && self.follow_player(&mut orders.inputs, &mut reports)?;
        self.reporter.begin_next(Some(reports));
        let mut size = (frame == Frame(0)).then_some(self.page.size);
        for event in &orders.inputs {
            self.screen.note(event, now);
            if let Event::Window(Window::Resize(new)) = *event {
                self.pages().try_for_each(|page| page.resize(new))?;
                size = Some(new);
            }
        }
        let step = Step {
            frame: frame.0,
            time: milliseconds(now),
            rate: self.settings.rate.to_string(),
            inputs: self.devices.deliver(&orders.inputs, now),
            tweaks: orders.tweaks.as_deref().map(Into::into),
            leaves_out: self.leaves_out(),
            next_picture: frame.0 + u64::from(!is_in_time),
        };
        // If it hangs, the host must have its input. That costs the last frame its sound.
        let stepped = self.page.step(&step, || self.reporter.end(None))?;
        self.reporter.end(stepped.earlier_sound.as_ref())?;
        self.step_sharper(&step, &stepped)?;

        let window =
            size.map(|size| Event::Value(NamedValue::new(HookRules::WINDOW, size.to_string())));
        let notices = self.page.requests.notices.drain(..).map(Report::Notice);
        notices.chain(window.map(Report::Event)).for_each(|it| self.reporter.link.report(&it));
        self.has_changed |= stepped.has_changed;
        self.next_page.clone_from(&stepped.next_page);
        let pictures = orders.draws.iter().map(|_| self.draw(frame, stepped.hides_cursor));
        // The frame counts even if the window closes before its picture is taken.
        let (pictures, result) = match pictures.collect() {
            Ok(pictures) => (pictures, Ok(())),
            Err(error) => (vec![None; orders.draws.len()], Err(error)),
        };
        self.reporter.report(frame, &stepped, pictures)?;
        self.started.get_or_insert_with(Instant::now);
        result
    }

    /// Waits for the frame's time, adds what the player has done, and says whether there is time to draw.
    fn follow_player(
        &mut self,
        inputs: &mut Vec<Event>,
        reports: &mut Vec<Report>,
    ) -> Result<bool> {
        let pace = self.pacer.pace(self.started.map_or(Duration::ZERO, |it| it.elapsed()));
        thread::sleep(pace.wait);
        reports.extend(
            (!pace.slipped.is_zero()).then_some(Report::Slipped(pace.slipped.as_micros() as u64)),
        );
        let events = self.devices.log(self.page.call("pollPlayer", Value::Null)?);
        reports.extend(events.iter().cloned().map(Report::Event));
        inputs.extend(events);
        Ok(pace.draw)
    }

    fn leaves_out(&self) -> LeavesOut {
        let Settings { first_draw, options, live, .. } = &self.settings;
        let reads_back = options.iter().any(|option| &*option.name == HookRules::READS_BACK);
        match live {
            _ if reads_back || first_draw.is_some() => LeavesOut::Nothing,
            false => LeavesOut::All,
            true => LeavesOut::Unseen,
        }
    }

    fn step_sharper(&mut self, step: &Step, plain: &Stepped) -> Result<()> {
        let Some(page) = &mut self.sharper else { return Ok(()) };
        let sharp = page.step(step, || Ok(()))?;
        let play =
            |it: &Stepped| (it.random_numbers, it.heard, it.exceptions.len(), it.next_page.clone());
        if play(&sharp) != play(plain) {
            self.enlarge_from(Frame(step.frame), "plays differently");
        }
        Ok(())
    }

    fn enlarge_from(&mut self, frame: Frame, cause: &str) {
        (self.sharper, self.has_changed) = (None, true);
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
            match sharp {
                Some(sharp) if sharp.resembles(&picture) => picture = sharp,
                Some(_) => {
                    self.enlarge_from(frame, "shows something else, such as more of its world")
                }
                None => {}
            }
            self.picture = Some((picture, Look::default()));
        }
        let scale = self.sharper.as_ref().map_or(1.0, |page| page.scale);
        let scaled = |place: i32| (f64::from(place) * scale) as i32;
        let mouse = self.screen.mouse;
        self.screen.mouse = (scaled(mouse.0), scaled(mouse.1));
        let look = self.screen.look(self.settings.rate.time_of(frame), hides_cursor);
        self.screen.mouse = mouse;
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
