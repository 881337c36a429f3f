//! The game as a player meets it: menus, races, replays and videos.

pub mod headless;
mod keys;
pub mod library;
mod menus;
pub mod window;

use crate::draw::camera::Camera;
use crate::game::draw_options::DrawOptions;
use crate::game::{NAME, Racer};
use crate::race::{self, Race};
use anyhow::{Context, Result};
use library::{Library, describe, stem};
use menus::Item;
use retake_export::{Export, Options};
use retake_sdk::{Frame, Random, Session, Size, Take};
use retake_shell::{interrupt, note};
use retake_window::Speaker;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{mem, thread};
use window::GameWindow;

const FRAME: Duration = Duration::from_micros(16_667);
/// The title screen idles into a replay after this long.
const IDLE: Duration = Duration::from_secs(8);

enum Page {
    Title(Item),
    /// With the file that it is saved in.
    Race(Option<PathBuf>),
    Replays {
        takes: Vec<Take>,
        chosen: usize,
    },
    Replay,
    Attract,
    Export(Box<Export>, PathBuf),
    Closed,
}

pub struct App {
    window: GameWindow,
    session: Session,
    racer: Racer,
    library: Library,
    /// The next race.
    choices: race::Choices,
    /// How races look, and the size of videos.
    options: DrawOptions,
    video_size: Size,
    random: Random,
    page: Page,
    idle_since: Instant,
    /// Where the last seek in a replay was to.
    sought: Frame,
    /// What last happened or went wrong, until the next key.
    notice: String,
}

impl App {
    pub fn new(window: GameWindow, session: Session, racer: Racer, library: Library) -> Self {
        Self {
            choices: racer.race().choices,
            options: racer.screen.options,
            video_size: racer.screen.own_size,
            random: Random::new(session.seed()),
            page: Page::Closed,
            idle_since: Instant::now(),
            sought: Frame(0),
            notice: String::new(),
            window,
            session,
            racer,
            library,
        }
    }

    /// Runs until the player leaves, from a race or from the title screen.
    pub fn run(mut self, races_at_once: bool) -> Result<()> {
        interrupt::catch();
        let first = if races_at_once { self.race() } else { self.title() };
        self.turn_to(first);
        let mut last = Instant::now();
        while self.window.native.is_open()
            && !matches!(self.page, Page::Closed)
            && !interrupt::requested()
        {
            thread::sleep(FRAME.saturating_sub(last.elapsed()));
            let elapsed = mem::replace(&mut last, Instant::now()).elapsed();
            if let Err(error) = self.frame(elapsed) {
                self.tell(format!("{error:#}"));
            }
            let Self { window, session, racer, page, choices, library, notice, .. } = &mut self;
            window.show(racer, |overlay| {
                match page {
                    Page::Title(item) => menus::title(overlay, *item, choices),
                    Page::Replays { takes, chosen } => {
                        menus::replays(overlay, takes, *chosen, library)
                    }
                    Page::Replay => {
                        session.playback().into_iter().for_each(|it| menus::transport(overlay, it))
                    }
                    Page::Attract => menus::attract(overlay),
                    Page::Export(export, video) => menus::export(overlay, export.progress(), video),
                    Page::Race(_) | Page::Closed => {}
                }
                menus::notice(overlay, notice);
            })?;
        }
        self.session.stop_recording();
        Ok(self.session.wait_until_saved()?)
    }

    fn frame(&mut self, elapsed: Duration) -> Result<()> {
        self.window.native.poll();
        self.racer.screen.own_size = self.window.native.size();
        for key in self.window.native.pressed().to_vec() {
            self.idle_since = Instant::now();
            self.notice.clear();
            self.press(key)?.into_iter().for_each(|page| self.turn_to(page));
        }
        let next = if let Page::Export(export, video) = &mut self.page {
            match export.advance(&mut self.racer, 3 * FRAME) {
                Ok(true) => return Ok(()),
                Ok(false) => self.notice = format!("Saved {}", video.display()),
                Err(error) => self.notice = error.to_string(),
            }
            note(&self.notice);
            Some(self.replays()?)
        } else {
            if matches!(self.page, Page::Race(_)) {
                self.window.drive(&mut self.session);
            }
            self.session.frame(&mut self.racer, elapsed)?;
            self.move_on()?
        };
        next.into_iter().for_each(|page| self.turn_to(page));
        Ok(())
    }

    /// The page that follows by itself, if it is time for one.
    fn move_on(&mut self) -> Result<Option<Page>> {
        let is_watching = self.session.playback().is_some();
        Ok(match self.page {
            Page::Race(_) if self.racer.is_over() => Some(self.leave_race()),
            Page::Replay if !is_watching => Some(self.replays()?),
            Page::Attract if !is_watching => Some(Page::Title(Item::Race)),
            Page::Title(_) if self.idle_since.elapsed() > IDLE => self.attract(),
            _ => None,
        })
    }

    fn turn_to(&mut self, page: Page) {
        let backdrop = DrawOptions { camera: Camera::Director, hud: false, ..self.options };
        let (name, options) = match page {
            Page::Title(_) | Page::Closed => ("Title", backdrop),
            Page::Race(_) if self.racer.screen.ghost.is_some() => {
                ("Race against a ghost", self.options)
            }
            Page::Race(_) => ("Race", self.options),
            Page::Replays { .. } => ("Replays", backdrop),
            Page::Replay => ("Watching", self.options),
            Page::Attract => ("Demonstration", DrawOptions { hud: true, ..backdrop }),
            Page::Export(..) => ("Exporting", self.options),
        };
        self.window.native.set_title(&format!("{NAME} - {name}"));
        (self.racer.screen.options, self.idle_since) = (options, Instant::now());
        // Dropping an export cancels it, if it is not done.
        if let Page::Export(..) = mem::replace(&mut self.page, page) {
            self.racer.start_backdrop(self.choices, self.random.bits());
        }
    }

    fn tell(&mut self, news: String) {
        note(&news);
        self.notice = news;
    }

    fn title(&mut self) -> Page {
        self.racer.screen.ghost = None;
        self.racer.start_backdrop(self.choices, self.random.bits());
        Page::Title(Item::Race)
    }

    /// A race that cannot be saved is still run.
    fn race(&mut self) -> Page {
        self.racer.start(Race::new(self.choices, self.random.bits()));
        self.racer.screen.ghost = self.library.ghost(self.choices.track);
        let file = self.library.record(&mut self.session, &self.racer);
        Page::Race(file.map_err(|error| self.tell(format!("This race is not saved: {error}"))).ok())
    }

    fn leave_race(&mut self) -> Page {
        self.options.camera = self.racer.screen.options.camera;
        self.session.stop_recording();
        if let Page::Race(Some(file)) = &self.page {
            let news = match self.session.wait_until_saved().and_then(|()| Take::open(file)) {
                Ok(take) => format!("Saved as {} ({})", file.display(), describe(&take)[2]),
                Err(error) => error.to_string(),
            };
            self.tell(news);
        }
        self.title()
    }

    fn replays(&self) -> Result<Page> {
        Ok(Page::Replays { takes: self.library.takes()?, chosen: 0 })
    }

    /// One of the saved races, if any can be shown.
    fn attract(&mut self) -> Option<Page> {
        self.idle_since = Instant::now();
        let takes = self.library.takes().ok()?;
        let first = self.random.below(takes.len() as u32) as usize;
        let mut candidates = takes[first..].iter().chain(&takes[..first]);
        candidates.find_map(|take| {
            self.session.watch(&mut self.racer, take).ok().map(|it| it.attract())
        })?;
        Some(Page::Attract)
    }

    /// Begins a video, beside its take, of the race that is chosen or watched, or else the newest.
    fn export(&mut self) -> Result<Page> {
        let take = match (&self.page, self.session.playback()) {
            (Page::Replays { takes, chosen }, _) => takes.get(*chosen).cloned(),
            (_, Some(playback)) => Some(playback.take().clone()),
            _ => self.library.takes()?.into_iter().next(),
        };
        let take = take.context("There is no replay to export yet")?;
        self.session.stop_watching(&mut self.racer)?;
        let (video, options) = (take.path().with_extension("mp4"), Options::new(self.video_size));
        let export = Export::start(&mut self.racer, self.session.setup(), &take, &video, &options)
            .with_context(|| format!("Cannot export {}", stem(take.path())))?;
        self.racer.speaker.iter().for_each(Speaker::silence);
        Ok(Page::Export(Box::new(export), video))
    }
}
