//! A host that plays a list of input and keeps what it is told, and a window that keeps its size.

use retake_events::{Channels, Event, Frame, HookRules, Layout, Rate, Size};
use retake_hook_core::backend::{Host, Os, Window};
use retake_hook_core::thread::{self, Role};
use retake_hook_core::{Core, Lock, Vsync};
use retake_wire::{FrameOrders, Report, Settings};
use std::io;
use std::sync::Arc;
use std::time::Duration;

/// The fake game runs at 50 frames a second, so that a frame is this long.
pub const FRAME: Duration = Duration::from_millis(20);

pub struct Game {
    pub core: &'static Core,
    pub window: &'static FakeWindow,
    heard: Arc<Lock<Heard>>,
}

#[derive(Default)]
struct Heard {
    reports: Vec<Report>,
    /// The first byte of each picture, or `None` for a repeat.
    pictures: Vec<Option<u8>>,
}

#[derive(Clone)]
struct FakeHost {
    inputs: Vec<(u64, Event)>,
    draws: bool,
    frame: u64,
    heard: Arc<Lock<Heard>>,
}

#[derive(Default)]
pub struct FakeWindow {
    pub size: Lock<Option<Size>>,
    /// What the player is about to do.
    pub player: Lock<Vec<Event>>,
}

/// Settings for a replay that is drawn.
pub fn settings() -> Settings {
    Settings {
        rate: Rate::new(50, 1).unwrap(),
        seed: 1,
        live: false,
        recording: false,
        rules: HookRules::default(),
        first_draw: Some(Frame(0)),
        size: None,
        options: Vec::new(),
        profile: false,
    }
}

impl Game {
    /// A game that has joined, with the calling thread as its main one.
    pub fn start(settings: Settings, inputs: &[(u64, Event)]) -> Self {
        let (heard, draws) = (Arc::<Lock<Heard>>::default(), settings.first_draw.is_some());
        let host = FakeHost { inputs: inputs.to_vec(), draws, frame: 0, heard: heard.clone() };
        let core = Box::leak(Box::new(Core::new(settings, host).unwrap()));
        let window = Box::leak(Box::<FakeWindow>::default());
        thread::assume(Role::Main);
        core.backends.window.register(window);
        core.join();
        Self { core, window, heard }
    }

    /// Presents a picture that is all of one level.
    pub fn present(&self, vsync: Vsync, level: u8) {
        let layout = Layout::packed(Size::new(2, 2), Channels::Bgra);
        self.core.present(vsync, || self.core.pictures.keep(layout, |out| out.fill(level)), || ());
    }

    pub fn pictures(&self) -> Vec<Option<u8>> {
        self.heard.lock().pictures.clone()
    }

    pub fn reports(&self) -> Vec<Report> {
        self.heard.lock().reports.clone()
    }

    pub fn millis(&self) -> u128 {
        self.core.clock.now().as_millis()
    }
}

impl Os for FakeHost {
    fn connect(&self) -> Box<dyn Host> {
        Box::new(self.clone())
    }

    fn exit(&self) -> ! {
        panic!("the game was ended")
    }

    fn children_have_run(&self) -> bool {
        false
    }

    fn main_is_blocked(&self) -> bool {
        false
    }
}

impl Host for FakeHost {
    fn next_frame(&mut self, orders: &mut FrameOrders) -> io::Result<bool> {
        let due = self.inputs.iter().filter(|input| input.0 == self.frame);
        orders.inputs = due.map(|input| input.1.clone()).collect();
        orders.draws = self.draws.then_some(1.0).into_iter().collect();
        self.frame += 1;
        Ok(true)
    }

    fn report(&mut self, report: &Report) {
        match report {
            Report::SamePicture => self.heard.lock().pictures.push(None),
            _ => self.heard.lock().reports.push(report.clone()),
        }
    }

    fn send_picture(&mut self, _: Layout, pixels: &[u8]) -> io::Result<()> {
        self.heard.lock().pictures.push(Some(pixels[0]));
        Ok(())
    }

    fn commit(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Window for FakeWindow {
    fn poll_player(&self) -> Vec<Event> {
        std::mem::take(&mut self.player.lock())
    }

    fn resize(&self, size: Size) {
        *self.size.lock() = Some(size);
    }
}
