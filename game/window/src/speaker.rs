//! Plays sound events as they happen, through the same mixer that renders them offline.

use crate::alsa::Device;
use anyhow::Result;
use retake_events::{Event, Frame, Rate};
use retake_mix::{Mixer, Options, Sounds};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

/// The default sound device. It falls silent when it is dropped.
pub struct Speaker {
    orders: Sender<Order>,
}

enum Order {
    Play(Event),
    Silence,
}

impl Speaker {
    /// Opens the device, to play events whose files are among `sounds`.
    pub fn open(sounds: Sounds) -> Result<Self> {
        let options = Options::new(Rate::default());
        let device = Device::open(options.sample_rate)?;
        let (orders, received) = mpsc::channel();
        thread::Builder::new().name("speaker".into()).spawn(move || {
            if let Err(error) = run(device, &options, &sounds, &received) {
                retake_shell::note(format_args!("the sound has stopped: {error:#}"));
            }
        })?;
        Ok(Self { orders })
    }

    /// Starts, changes or stops a sound now. Other events are ignored. It never waits.
    pub fn play(&self, event: &Event) {
        self.send(Order::Play(event.clone()));
    }

    /// Stops every sound.
    pub fn silence(&self) {
        self.send(Order::Silence);
    }

    fn send(&self, order: Order) {
        // If the thread is gone it has said why, and the game goes on without sound.
        self.orders.send(order).ok();
    }
}

/// Mixes a frame at a time. The device sets the pace.
fn run(
    mut device: Device,
    options: &Options,
    sounds: &Sounds,
    orders: &Receiver<Order>,
) -> Result<()> {
    let (mut mixer, mut frame) = (Mixer::new(options, sounds)?, Frame(0));
    loop {
        match orders.try_recv() {
            Ok(Order::Play(event)) => {
                if let Err(error) = mixer.event(frame, &event) {
                    retake_shell::note(format_args!("{error:#}"));
                }
            }
            Ok(Order::Silence) => (mixer, frame) = (Mixer::new(options, sounds)?, Frame(0)),
            Err(TryRecvError::Disconnected) => return Ok(()),
            Err(TryRecvError::Empty) => {
                frame = frame.next();
                mixer.advance(frame);
                while let Some(slice) = mixer.pull()? {
                    device.write(slice.samples())?;
                }
            }
        }
    }
}
