//! The game's end of the wire.

use crate::{Folder, Hello, Layout, Order, PICTURE_SLOTS, PictureSlots, Report, Stream};
use crate::{Spool, read_message, write_message};
use retake_events::{Event, Frame, Name, Snapshot};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// Room for a frame's reports, so that ordinary frames do not allocate.
const BUFFER_BYTES: usize = 64 << 10;

/// How long reports may wait in the spool: well within the time that the host orders ahead.
const LONGEST_SPOOLED: Duration = Duration::from_millis(150);

/// What the host orders for one frame. Reuse it, and reading orders does not allocate.
#[derive(Debug, Default)]
pub struct FrameOrders {
    /// See [`Order::Restore`].
    pub restore: Option<(Frame, Snapshot)>,
    /// See [`Order::Save`].
    pub save: bool,
    /// See [`Order::Input`].
    pub inputs: Vec<Event>,
    /// See [`Order::Tweaks`].
    pub tweaks: Option<Name>,
    /// See [`Order::Draw`].
    pub draws: Vec<f32>,
    /// See [`Order::NextDraw`].
    pub next_draw: Frame,
    /// Whether [`Order::NoSamples`] has come.
    pub no_samples: bool,
}

/// A game's connection to its host. Reports are buffered until [`Link::flush`], or until the game
/// has to wait for the host.
#[derive(Debug)]
pub struct Link {
    stream: BufReader<Stream>,
    unsent: Vec<u8>,
    /// How many bytes of reports came before those.
    sent: u64,
    spool: Option<Spool>,
    /// When the oldest of the unsent reports was put in the spool.
    spooled_since: Option<Instant>,
    scratch: Vec<u8>,
    /// Orders that were read on the way to an [`Order::Release`].
    early: VecDeque<Order>,
    pictures: PictureSlots,
    free_slots: usize,
}

impl Link {
    /// Connects and says hello. It fails if another process has already become the game.
    pub fn connect(folder: &Folder, hello: Hello) -> io::Result<Self> {
        Self::connect_at(&folder.socket(), folder, hello)
    }

    /// The same, in place of a process that has been the game. It fails until that one has left. The
    /// first orders say which frame is next, by an [`Order::Restore`] with no state.
    pub fn succeed(folder: &Folder, hello: Hello) -> io::Result<Self> {
        Self::connect_at(&folder.successor_socket(), folder, hello)
    }

    fn connect_at(socket: &Path, folder: &Folder, hello: Hello) -> io::Result<Self> {
        // The host takes the spool's name away once the game has connected.
        let spool = Spool::open(folder);
        let mut link = Self {
            stream: BufReader::with_capacity(BUFFER_BYTES, Stream::connect(socket)?),
            unsent: Vec::with_capacity(BUFFER_BYTES),
            sent: 0,
            spool,
            spooled_since: None,
            scratch: Vec::with_capacity(1024),
            early: VecDeque::with_capacity(64),
            pictures: PictureSlots::new(folder.clone()),
            free_slots: PICTURE_SLOTS,
        };
        link.report(&Report::Hello(hello));
        link.flush()?;
        Ok(link)
    }

    /// Fills in the next frame's orders, or returns `false` if there are no more frames.
    pub fn next_frame(&mut self, orders: &mut FrameOrders) -> io::Result<bool> {
        orders.restore = None;
        orders.save = false;
        orders.tweaks = None;
        orders.inputs.clear();
        orders.draws.clear();
        loop {
            match self.early.pop_front().map_or_else(|| self.receive(), Ok)? {
                Order::Restore(frame, snapshot) => orders.restore = Some((frame, snapshot)),
                Order::Save => orders.save = true,
                Order::Input(event) => orders.inputs.push(event),
                Order::Tweaks(json) => orders.tweaks = Some(json),
                Order::Draw(blend) => orders.draws.push(blend),
                Order::NextDraw(frame) => orders.next_draw = frame,
                Order::NoSamples => orders.no_samples = true,
                Order::Release => self.free_slots += 1,
                Order::Step => return Ok(true),
                Order::Stop => return Ok(false),
            }
        }
    }

    /// Queues a report.
    pub fn report(&mut self, report: &Report) {
        write_message(report, &mut self.unsent);
    }

    /// Answers the oldest unanswered draw with the picture that `fill` puts in shared memory. This
    /// waits for the host to free a slot, so a slow reader slows the game.
    pub fn send_picture(&mut self, layout: Layout, fill: impl FnOnce(&mut [u8])) -> io::Result<()> {
        while self.free_slots == 0 {
            match self.receive()? {
                Order::Release => self.free_slots += 1,
                order => self.early.push_back(order),
            }
        }
        fill(self.pictures.next(&layout)?);
        self.free_slots -= 1;
        self.report(&Report::Picture(layout));
        self.flush()
    }

    /// Makes sure that the host gets the queued reports soon, even if the game crashes.
    pub fn commit(&mut self) -> io::Result<()> {
        if let Some(spool) = &mut self.spool
            && self.spooled_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_SPOOLED
            && spool.keep(self.sent, &self.unsent)
        {
            return Ok(());
        }
        self.flush()
    }

    /// Sends the queued reports.
    pub fn flush(&mut self) -> io::Result<()> {
        let sent = self.stream.get_mut().write_all(&self.unsent);
        self.sent += self.unsent.len() as u64;
        self.spooled_since = None;
        self.unsent.clear();
        sent
    }

    /// Whether any can be read at once. In live play they have mostly come, and to look for them
    /// costs much less than to wake the host.
    fn has_orders(&mut self) -> io::Result<bool> {
        if self.spooled_since.is_some() && self.stream.buffer().is_empty() {
            self.stream.get_ref().set_nonblocking(true)?;
            // Any error but having to wait will come again.
            self.stream.fill_buf().ok();
            self.stream.get_ref().set_nonblocking(false)?;
        }
        Ok(!self.stream.buffer().is_empty())
    }

    fn receive(&mut self) -> io::Result<Order> {
        if !self.has_orders()? {
            self.flush()?;
        }
        read_message(&mut self.stream, &mut self.scratch)?
            .ok_or_else(|| io::Error::new(io::ErrorKind::UnexpectedEof, "the host has gone"))
    }
}
