//! Windows and input through a private X server, for a game whose window is not SDL's. The game's
//! own toolkit talks to a real server, so nothing here knows any toolkit. The hook is the server's
//! window manager, feeds it the take's input, and reads the pictures from its screen.

pub mod graphics;
mod images;
mod keyboard;
mod manager;
mod pictures;
mod player;
mod pointer;
mod screen;
mod server;
pub mod socket;

pub use pictures::{Source, note_source};

use super::route::{Route, SDL_HAS_PICTURE, is_on_server, route};
use crate::os::{self, core};
use keyboard::Keyboard;
use manager::Manager;
use pictures::Pictures;
use player::Player;
use pointer::Pointer;
use retake_events::{Event, SampleRate};
use retake_hook_core::Lock;
use retake_hook_core::backend::{self, FrameEnd};
use retake_wire::{Scale, Way};
use server::{Result, Server};
use std::sync::atomic::Ordering::Relaxed;
use x11rb::connection::Connection;

static DISPLAY: Lock<Option<Display>> = Lock::new(None);

struct Display {
    server: Server,
    manager: Manager,
    keyboard: Keyboard,
    pointer: Pointer,
    pictures: Pictures,
    player: Option<Player>,
}

/// How many times as large the game is to see its window, if that is done in this way.
fn scale_by(way: Way) -> Scale {
    core().redraw.filter(|redraw| redraw.way == way).map_or(Scale::ONE, |redraw| redraw.scale)
}

/// The same, in either way.
fn seen_scale() -> Scale {
    Scale(scale_by(Way::Window).0 * scale_by(Way::Dpi).0)
}

/// Does some work on the display, if the game has one. It cannot go on without its server.
fn with<T>(work: impl FnOnce(&mut Display) -> Result<T>) -> Option<T> {
    let result = DISPLAY.lock().as_mut().map(work)?;
    Some(result.unwrap_or_else(|error| {
        os::die(format_args!("Xvfb, the hidden X server that the game runs on, failed: {error}"))
    }))
}

/// Gets the server ready for the game, before its first connection.
fn attach() -> Result<()> {
    let mut display = DISPLAY.lock();
    if display.is_none() {
        let server = Server::connect()?;
        *display = Some(Display {
            manager: Manager::new(&server)?,
            keyboard: Keyboard::new(&server)?,
            pointer: Pointer::new(&server)?,
            pictures: Pictures::new(&server)?,
            player: None,
            server,
        });
        core().backends.display.register(&X11);
    }
    Ok(())
}

/// Makes a call that presents, and waits until its picture is on the screen. Drivers may put it
/// there from a thread of their own, later.
pub fn present_and_wait<T>(present: impl FnOnce() -> T) -> T {
    let window = with(|display| {
        display.sync()?;
        display.pictures.expect(&display.server)?;
        Ok(display.manager.main_size())
    });
    let result = present();
    if let Some(size) = window.flatten() {
        let mut wait = pictures::PresentWait::new(size);
        while with(|display| display.sync().map(|()| wait.goes_on(&mut display.pictures)))
            == Some(true)
        {
            wait.nap();
        }
    }
    result
}

impl Display {
    /// Lets the server finish, and deals with what it reports, until there is no more.
    fn sync(&mut self) -> Result<()> {
        loop {
            self.server.wait_until_idle()?;
            let mut is_quiet = true;
            while let Some(event) = self.server.x.poll_for_event()? {
                self.pictures.note(&event);
                self.pointer.note(&event);
                is_quiet &= !self.manager.handle(&self.server, &event)?;
            }
            if is_quiet {
                if route() == Route::Server {
                    *super::WINDOW_SIZE.lock() = self.manager.main_size();
                }
                return Ok(());
            }
        }
    }

    /// Whether the game's pictures are on this server.
    fn is_shown(&self) -> bool {
        route() != Route::Sdl && self.manager.main_size().is_some()
    }

    fn begin_frame(&mut self, inputs: &[Event]) -> Result<()> {
        self.server.clock.set(core().clock.monotonic());
        if route() != Route::Server || inputs.is_empty() && !self.keyboard.has_key_down() {
            return Ok(());
        }
        // The server repeats a held key only once it is awake and has seen the time.
        self.server.round_trip()?;
        let mut inputs = inputs.iter().peekable();
        while let Some(event) = inputs.next() {
            let server = &self.server;
            match event {
                Event::Key(key) => {
                    let typed = inputs.next_if(|next| key.down && keyboard::is_one_letter(next));
                    self.keyboard.press(server, *key, typed)?;
                }
                Event::Text(text) => self.keyboard.type_text(server, &text.text)?,
                Event::MouseMove(motion) => self.pointer.move_by(server, *motion)?,
                Event::MouseButton(button) => self.pointer.click(server, *button)?,
                Event::Wheel(turn) => self.pointer.scroll(server, *turn)?,
                Event::Window(change) => self.manager.apply(server, *change)?,
                _ => {}
            }
        }
        self.server.round_trip()?;
        self.sync()
    }

    fn end_frame(&mut self, end: FrameEnd) -> Result<()> {
        self.sync()?;
        let Some(size) = self.manager.main_size().filter(|_| self.is_shown()) else {
            return Ok(());
        };
        self.pointer.watch(&self.server)?;
        let is_read = !SDL_HAS_PICTURE.load(Relaxed);
        self.manager.games_own_size().filter(|_| is_read).inspect(|&size| core().note_window(size));
        if end.is_drawn && is_read {
            core().pictures.note_ways(pictures::ways());
        }
        // A picture that OpenGL draws larger is kept as it is presented, and is never on the screen.
        let is_off_screen = core().redraw.is_some_and(|redraw| redraw.way == Way::OpenGl);
        let end = FrameEnd { is_drawn: end.is_drawn && is_read && !is_off_screen, ..end };
        self.pictures.end_frame(&self.server, size, end)?;
        let Self { server, manager, pointer, pictures, player: Some(player), .. } = self else {
            return Ok(());
        };
        player.show_window(manager);
        player.show_mouse(pointer);
        player.show_picture(server, pictures, size)
    }
}

struct X11;

impl backend::Display for X11 {
    fn sync(&self) {
        let has_window =
            with(|display| display.sync().map(|()| display.manager.main_size().is_some()));
        if has_window == Some(true) && route() == Route::Server {
            core().workers.note_loop();
            core().join();
        }
    }

    fn poll_player(&self) -> Vec<Event> {
        let events = with(|display| {
            if display.player.is_none() && is_on_server() {
                display.player = Some(Player::connect());
                core().backends.speaker.register(&X11);
            }
            Ok(display.player.as_mut().map(Player::poll))
        });
        events.flatten().unwrap_or_default()
    }

    fn begin_frame(&self, inputs: &[Event]) {
        with(|display| display.begin_frame(inputs));
    }

    fn end_frame(&self, end: FrameEnd) {
        with(|display| display.end_frame(end));
    }
}

impl backend::Speaker for X11 {
    fn play(&self, rate: SampleRate, samples: &[f32]) {
        with(|display| Ok(display.player.as_mut().map(|player| player.play(rate, samples))));
    }
}
