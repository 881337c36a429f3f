//! The host's end of the wire, with the clock that tells a slow game from a hung one.

use crate::launch::{Activity, Process, tracing};
use crate::{GameArgs, Home};
use anyhow::{Context, Result, bail, ensure};
use retake_format::{Exit, Layout, Locale, Picture};
use retake_shell::{CancelToken, note};
use retake_wire::{Hello, Listener, Order, PROTOCOL, PictureSlots, Report, Settings, Stream};
use retake_wire::{Spool, read_report, write_message};
use std::collections::VecDeque;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

/// How often a silent game is looked at. A live one speaks more often, so this costs it nothing.
const POLL: Duration = Duration::from_millis(200);
/// The longest nap while a game is about to join.
const LONGEST_NAP: Duration = Duration::from_millis(125);
/// How long a game has to finish its frame after Ctrl-C, or to exit after its last frame.
const GRACE: Duration = Duration::from_secs(3);
const LOADING_FRAMES: u32 = 10;
/// How long the process that follows a game may work before it joins.
const LONGEST_RESTART: Duration = Duration::from_secs(30);

/// A game that has said hello.
pub struct Connection {
    reports: BufReader<Reports>,
    scratch: Vec<u8>,
    unsent: Vec<u8>,
    /// To a thread that writes, since the game may be writing too, and not reading.
    orders: Sender<Vec<u8>>,
    pictures: PictureSlots,
    /// How many more frames count as loading, and the patience after that.
    loading: (u32, Duration),
}

/// What comes through the socket, and then what the game left in the spool.
struct Reports {
    socket: Watched,
    received: u64,
    spool: Option<Spool>,
    rest: Option<VecDeque<u8>>,
}

/// A socket that ends when the game falls silent for too long.
struct Watched {
    stream: Stream,
    process: Process,
    /// The one of its processes that has joined.
    peer: Option<u32>,
    /// Whether the first is a debugger, which lasts until the user quits it.
    has_terminal: bool,
    patience: Duration,
    deadline: Option<Instant>,
    cancel: CancelToken,
    hung: bool,
}

impl Connection {
    /// Starts a game, and waits for it to join.
    pub fn open(
        game: &GameArgs,
        settings: &Settings,
        home: &Home,
        locale: &Locale,
    ) -> Result<(Self, Hello)> {
        let (mut process, listener) = Process::start(game, settings, home, locale)?;
        let (usual, patience) =
            (game.patience(settings.live), game.patience_for_loading(settings.live));
        let stream = accept(listener, &mut process, game, usual)?;
        let orders = attend(&stream)?;
        let pictures = PictureSlots::new(process.folder());
        let spool = process.take_spool();
        let (deadline, cancel) = (game.deadline, game.cancel.clone());
        let (peer, has_terminal) = (tracing::peer(&stream), game.has_terminal());
        let socket = Watched {
            stream,
            process,
            peer,
            has_terminal,
            patience,
            deadline,
            cancel,
            hung: false,
        };
        let reports = Reports { socket, received: 0, spool, rest: None };
        let reports = BufReader::with_capacity(256 << 10, reports);
        let loading = (LOADING_FRAMES, usual);
        let mut connection =
            Self { reports, scratch: vec![], unsent: vec![], orders, pictures, loading };

        let hello = connection.hear_hello()?;
        Ok((connection, hello))
    }

    /// Once the game has gone, waits for a process that it left behind to join in its place, and says
    /// whether one did. That one has had none of the orders.
    pub fn reopen(&mut self) -> Result<bool> {
        let Reports { socket, received, spool, rest } = self.reports.get_mut();
        let Some(stream) =
            socket.accept_successor().context("cannot wait for the game to restart")?
        else {
            return Ok(false);
        };
        self.orders = attend(&stream)?;
        self.pictures = PictureSlots::new(socket.process.folder());
        socket.peer = tracing::peer(&stream);
        (socket.stream, *received, *spool, *rest) = (stream, 0, None, None);
        self.unsent.clear();
        self.hear_hello().map(|_| true)
    }

    fn hear_hello(&mut self) -> Result<Hello> {
        let Some(Report::Hello(hello)) = self.receive()? else {
            bail!("the game connected to Retake, but then ended or hung before its first frame");
        };
        ensure!(
            hello.protocol <= PROTOCOL,
            "the game was built for a newer Retake than this one: update Retake"
        );
        Ok(hello)
    }

    /// Queues an order, until the next [`flush`](Self::flush).
    pub fn order(&mut self, order: &Order) {
        write_message(order, &mut self.unsent);
    }

    pub fn flush(&mut self) {
        if !self.unsent.is_empty() {
            self.orders.send(mem::take(&mut self.unsent)).ok();
        }
    }

    /// The next report, or `None` when the game has gone or hangs.
    pub fn receive(&mut self) -> Result<Option<Report>> {
        let report = read_report(&mut self.reports, &mut self.scratch);
        if let (Ok(Some(Report::End)), (frames @ 1.., usual)) = (&report, &mut self.loading) {
            *frames -= 1;
            let patience = &mut self.reports.get_mut().socket.patience;
            *patience = if *frames == 0 { *usual.min(patience) } else { *patience };
        }
        report.context("cannot read what the game sent to Retake")
    }

    /// Lends the picture that the game has just reported.
    pub fn with_picture(
        &mut self,
        layout: Layout,
        look: impl FnOnce(Picture) -> Result<()>,
    ) -> Result<()> {
        let bytes = self.pictures.next(&layout).context("cannot read the game's picture")?;
        look(Picture { layout, bytes })?;
        self.order(&Order::Release);
        self.flush();
        Ok(())
    }

    /// From now on, waits only as long as a game may take to exit.
    pub fn expect_exit(&mut self) {
        let watched = &mut self.reports.get_mut().socket;
        if !watched.has_terminal {
            watched.patience = watched.patience.min(GRACE);
        }
    }

    /// The process that has joined, where the system tells.
    pub fn peer(&self) -> Option<u32> {
        self.reports.get_ref().socket.peer
    }

    /// The lines that a game which has gone wrote after its last report.
    pub fn last_lines(&self) -> Vec<u8> {
        self.reports.get_ref().socket.process.folder().take_lines().unwrap_or_default()
    }

    /// The end of what the game has printed, if it runs quietly.
    pub fn last_words(&self) -> String {
        self.reports.get_ref().socket.process.last_words()
    }

    /// Why the game could not have a helper that it asked for, such as an X server.
    pub fn fault(&self) -> Option<&str> {
        self.reports.get_ref().socket.process.fault()
    }

    /// After the last report: what became of the game.
    pub fn close(&mut self) -> Exit {
        let Watched { process, has_terminal, cancel, hung, .. } =
            &mut self.reports.get_mut().socket;
        if *has_terminal && process.wait(4 * POLL).is_none() {
            note("the game has ended; quit the debugger to finish");
            while process.wait(POLL).is_none() && !cancel.is_cancelled() {}
        }
        if *hung { Exit::Hung } else { process.wait(GRACE).unwrap_or(Exit::Code(0)) }
    }
}

impl Read for Reports {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if let Some(rest) = &mut self.rest {
            return rest.read(bytes);
        }
        let count = match self.socket.read(bytes) {
            // The game left some orders unread.
            Err(error) if error.kind() == ErrorKind::ConnectionReset => 0,
            count => count?,
        };
        self.received += count as u64;
        if count > 0 || bytes.is_empty() {
            return Ok(count);
        }
        let rest = self.spool.iter().flat_map(|spool| spool.rest(self.received));
        self.rest.insert(rest.collect()).read(bytes)
    }
}

impl Watched {
    /// It gives up when the game's processes have all ended, or have slept for a while.
    fn accept_successor(&mut self) -> io::Result<Option<Stream>> {
        if self.hung || self.has_terminal || self.process.exit().is_some() {
            return Ok(None);
        }
        let path = self.process.folder().successor_socket();
        let listener = Listener::bind(path.clone())?;
        listener.set_nonblocking(true)?;
        let (start, mut slept) = (Instant::now(), Duration::ZERO);
        let stream = loop {
            let nap = (start.elapsed() / 8).clamp(Duration::from_micros(500), LONGEST_NAP);
            thread::sleep(nap);
            let activity = self.process.activity();
            match listener.accept() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                accepted => break Some(accepted?.0),
            }
            slept = if activity == Activity::Asleep { slept + nap } else { Duration::ZERO };
            let is_late = slept > GRACE || start.elapsed() > LONGEST_RESTART;
            if activity == Activity::Over || is_late || self.cancel.is_cancelled() {
                break None;
            }
        };
        fs::remove_file(path).map(|()| stream)
    }
}

impl Read for Watched {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut silence = Duration::ZERO;
        loop {
            match self.stream.read(bytes) {
                // Counting polls, not reading a clock, leaves out the time spent suspended.
                Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    let is_in_debugger = self.peer.and_then(tracing::state) == Some('t');
                    if !is_in_debugger || self.cancel.is_cancelled() {
                        silence += POLL;
                    }
                }
                result => return result,
            }
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
            self.hung = is_late
                || silence >= self.patience
                || (self.cancel.is_cancelled() && silence >= GRACE);
            // A child of a game that has crashed may still hold the socket.
            if self.hung || (silence >= GRACE && self.process.exit().is_some_and(Exit::is_failure))
            {
                return Ok(0);
            }
        }
    }
}

/// Readies a game's socket, and gives the way to the thread that writes to it.
fn attend(stream: &Stream) -> io::Result<Sender<Vec<u8>>> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(POLL))?;
    let (orders, batches) = mpsc::channel::<Vec<u8>>();
    let mut writer = stream.try_clone()?;
    // A game that has gone is noticed by the reader.
    thread::spawn(move || batches.iter().try_for_each(|batch| writer.write_all(&batch)));
    Ok(orders)
}

fn accept(
    listener: Listener,
    process: &mut Process,
    game: &GameArgs,
    patience: Duration,
) -> Result<Stream> {
    const UNJOINED: &str = "Retake can run a game that opens its window with SDL or X11, or that \
        links the SDK. Run `retake doctor -- GAME` to see what this one does";
    const IF_STUCK: &str = "If it is not just slow to start, run `retake doctor -- GAME`";
    listener.set_nonblocking(true)?;
    let name = game.command[0].display();
    let start = Instant::now();
    let mut warned = game.has_terminal();
    loop {
        // In this order, a game that connects and dies at once is still heard.
        let exit = process.exit();
        match listener.accept() {
            Ok((stream, _)) => return Ok(stream),
            Err(error) if error.kind() == ErrorKind::WouldBlock => game.cancel.check()?,
            Err(error) => return Err(error).context("cannot connect to the game"),
        }
        if let Some(exit) = exit {
            if let Some(fault) = process.fault() {
                bail!("{fault}");
            }
            let words = process.last_words();
            let more =
                if exit.is_failure() || game.has_terminal() { words.as_str() } else { UNJOINED };
            bail!(
                "{name} {exit} before its first frame{}{more}",
                if more.is_empty() { "" } else { ": " }
            );
        }
        let waited = start.elapsed();
        ensure!(waited < patience, "{name} reached no frame in {patience:?}. {IF_STUCK}");
        if waited > Duration::from_secs(15) && !mem::replace(&mut warned, true) {
            game.note(format_args!("{name} has not reached a frame yet. {IF_STUCK}"));
        }
        thread::sleep((waited / 16).clamp(Duration::from_micros(200), LONGEST_NAP));
    }
}
