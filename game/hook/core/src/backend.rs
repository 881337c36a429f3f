//! What the core asks of the system and of the game's libraries.

use crate::Lock;
use retake_events::{Event, Layout, SampleRate, Size};
use retake_wire::{FrameOrders, Report};
use std::io;
use std::time::Duration;

/// The operating system.
pub trait Os: Send + Sync {
    /// Makes this process the game.
    fn connect(&self) -> Box<dyn Host>;

    /// Ends the process. The game is in mid-call, where its own handlers are not safe to run.
    fn exit(&self) -> !;

    /// Waits until none of the processes that the game has started is running, and says whether any
    /// has run since the last call.
    fn children_have_run(&self) -> bool;

    /// Whether the main thread is asleep in the kernel, with no thread at work that might wake it.
    fn main_is_blocked(&self) -> bool;

    /// The lines that the game has written to its report since the last call.
    fn take_lines(&self) -> Vec<u8> {
        Vec::new()
    }

    /// For how long the game had run, on the virtual clock, when it started this process.
    fn time_before_start(&self) -> Duration {
        Duration::ZERO
    }
}

/// The tool that runs the game. These are the methods of [`retake_wire::Link`].
pub trait Host: Send {
    /// Fills in the next frame's orders, or returns `false` if there are no more frames.
    fn next_frame(&mut self, orders: &mut FrameOrders) -> io::Result<bool>;

    /// Queues a report.
    fn report(&mut self, report: &Report);

    /// Answers the oldest unanswered draw.
    fn send_picture(&mut self, layout: Layout, pixels: &[u8]) -> io::Result<()>;

    /// Makes sure that the queued reports arrive soon, even if the game crashes.
    fn commit(&mut self) -> io::Result<()>;

    /// Sends the queued reports.
    fn flush(&mut self) -> io::Result<()>;
}

/// One of the game's threads, as the system sees it.
pub trait ThreadProbe: Send {
    /// Whether it is asleep, or `None` once it has ended. Waiting for the disk is not sleep.
    fn is_blocked(&self) -> Option<bool>;

    /// How long it has run.
    fn cpu_time(&self) -> Duration;
}

/// A library that the game has its window and input from.
pub trait Window: Sync {
    /// In live play, what the player has done since the last frame.
    fn poll_player(&self) -> Vec<Event>;

    /// Applies a resize that is in the take.
    fn resize(&self, size: Size);
}

/// A display server that the game has its window on, and that input is fed into.
pub trait Display: Sync {
    /// Lets it do all that it has been asked.
    fn sync(&self);

    /// In live play, what the player has done since the last frame.
    fn poll_player(&self) -> Vec<Event>;

    /// Gives it a frame's input.
    fn begin_frame(&self, inputs: &[Event]);

    /// Takes the frame's picture from it.
    fn end_frame(&self, end: FrameEnd);
}

/// What is wanted of a frame that is ending.
#[derive(Clone, Copy, Debug)]
pub struct FrameEnd {
    /// Whether the host has asked for its picture.
    pub is_drawn: bool,
    /// Whether it is the last frame of a second.
    pub ends_second: bool,
}

/// Devices that a game reads by itself, such as gamepads' files.
pub trait Devices: Sync {
    /// Brings them up to date with [`Core::pads`](crate::Core::pads).
    fn show_pads(&self);
}

/// Where the player hears live play.
pub trait Speaker: Sync {
    /// Plays a frame's sound, left and right in turn.
    fn play(&self, rate: SampleRate, samples: &[f32]);
}

/// A library that mixes the game's sounds, and is watched so that they can be logged as events.
pub trait Mixer: Sync {
    /// A frame's sound is about to be mixed.
    fn before_mixing(&self);

    /// It has been mixed.
    fn after_mixing(&self);
}

/// The back ends in use. Each registers itself when the game first calls its library.
#[derive(Default)]
pub struct Registry {
    /// See [`Window`].
    pub window: Slot<dyn Window>,
    /// See [`Display`].
    pub display: Slot<dyn Display>,
    /// See [`Devices`].
    pub devices: Slot<dyn Devices>,
    /// See [`Speaker`].
    pub speaker: Slot<dyn Speaker>,
    /// See [`Mixer`].
    pub mixer: Slot<dyn Mixer>,
}

/// The place for one kind of back end.
pub struct Slot<T: ?Sized + 'static>(Lock<Option<&'static T>>);

impl<T: ?Sized> Default for Slot<T> {
    fn default() -> Self {
        Self(Lock::new(None))
    }
}

impl<T: ?Sized> Slot<T> {
    /// Puts a back end in the place of any other.
    pub fn register(&self, backend: &'static T) {
        *self.0.lock() = Some(backend);
    }

    pub(crate) fn get(&self) -> Option<&'static T> {
        *self.0.lock()
    }
}
