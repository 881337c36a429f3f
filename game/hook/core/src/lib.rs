//! What the hook decides: when time passes, which thread runs, what input the game has, what is
//! drawn and heard, and what is checked. It has no FFI, and knows none of the game's libraries. Back
//! ends call it when the game calls them, and it calls them through the traits of [`backend`].
//!
//! The hook has no thread of its own. When the game's main thread waits, the scheduler moves the
//! virtual clock, and the session ends one frame and begins the next as the clock passes them.
//!
//! No lock here is held while the game's code runs, because that code calls back in.
//!
//! This crate is internal to Retake. Its interface may change in any release.

#![forbid(unsafe_code)]

pub mod audio;
mod back_off;
pub mod backend;
pub mod blit;
mod checks;
mod clock;
mod dialogs;
mod entropy;
pub mod heap;
mod image_hash;
pub mod input;
mod lock;
mod outbox;
pub mod overlay;
mod own_pixels;
mod pictures;
pub mod profile;
mod read_back;
mod rules;
pub mod scene;
mod scheduler;
pub mod screen;
mod session;
pub mod shader;
mod signals;
mod skipping;
mod targets;
pub mod thread;
mod thumbnail;
mod timers;
mod turns;
mod waits;
mod windows;
mod workers;

pub use back_off::back_off;
pub use checks::{DrawHash, hash_numbers};
pub use clock::Clock;
pub use entropy::Entropy;
pub use image_hash::Meaning;
pub use lock::Lock;
pub use outbox::Outbox;
pub use own_pixels::OwnPixels;
pub use pictures::{Pictures, Target, Vsync};
pub use rules::Rules;
pub use scheduler::Waiter;
pub use skipping::{Canvas, Skipping};
pub use targets::Targets;
pub use thumbnail::thumbnail;
pub use timers::Timers;
pub use turns::Waking;
pub use waits::{Key, Waits};
pub use windows::{Candidate, main_window};
pub use workers::Workers;

use retake_wire::{Redraw, Settings};

/// All that the hook keeps for one game.
pub struct Core {
    /// What the host asked for.
    pub settings: Settings,
    /// What the take's version of the hook's behaviour stands for.
    pub rules: Rules,
    /// The virtual clock.
    pub clock: Clock,
    /// Callbacks that run as the clock reaches them.
    pub timers: Timers,
    /// The threads that wait in virtual time.
    pub waits: Waits,
    /// The game's other threads.
    pub workers: Workers,
    /// Randomness from the take's seed.
    pub entropy: Entropy,
    /// The keyboard, mouse and pads as the game sees them.
    pub input: Lock<input::Input>,
    /// The pads as their files show them, which is at once and not when the game looks for events.
    pub pads: Lock<input::pads::Pads>,
    /// Which pictures are drawn, and the last one.
    pub pictures: Pictures,
    /// Whether they are only the game's own pixels.
    pub own_pixels: OwnPixels,
    /// How they are drawn larger than in the take, if they are.
    pub redraw: Option<Redraw>,
    /// What has been left out, in a replay that wants only some of them.
    pub skipping: Option<Lock<Skipping>>,
    /// What is done to a picture on its way to the player.
    pub screen: Lock<screen::Screen>,
    /// What is on the textures and windows of a 2D renderer.
    pub scene: Lock<scene::Scene>,
    /// The textures that the game draws on.
    pub targets: Lock<Targets>,
    /// The check of what the game draws.
    pub drawn: DrawHash,
    /// The game's sound devices.
    pub audio: audio::Graph,
    /// What there is to tell the host.
    pub outbox: Outbox,
    /// The back ends that the game has turned out to use.
    pub backends: backend::Registry,
    dialogs: dialogs::Dialogs,
    read_back: read_back::ReadBack,
    windows: windows::Windows,
    os: Box<dyn backend::Os>,
    session: session::Session,
}

impl Core {
    /// A game at the start of its process, or `None` if the settings name an unknown behaviour.
    pub fn new(settings: Settings, os: impl backend::Os + 'static) -> Option<Self> {
        let (rules, before) = (Rules::of(settings.rules.behaviour)?, os.time_before_start());
        Some(Self {
            rules,
            clock: Clock::new(&settings.rules, before),
            timers: Timers::default(),
            waits: Waits::default(),
            workers: Workers::default(),
            entropy: Entropy::new(settings.seed ^ before.as_nanos() as u64),
            input: Lock::default(),
            pads: Lock::default(),
            pictures: Pictures::new(&settings),
            own_pixels: OwnPixels::default(),
            redraw: Redraw::of(&settings),
            skipping: Some(Skipping::new(&settings)).filter(Skipping::is_on).map(Lock::new),
            screen: Lock::new(screen::Screen::new(&settings, rules)),
            scene: Lock::default(),
            targets: Lock::default(),
            drawn: DrawHash::default(),
            audio: audio::Graph::default(),
            outbox: Outbox::default(),
            backends: backend::Registry::default(),
            dialogs: dialogs::Dialogs::default(),
            read_back: read_back::ReadBack::new(&settings),
            windows: windows::Windows::default(),
            os: Box::new(os),
            session: session::Session::default(),
            settings,
        })
    }
}
