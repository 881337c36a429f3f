//! The take on its way to the disk, on a thread of its own.
//!
//! It grows in short chunks under its final name, so that a kill loses little, and is replaced by
//! a repacked copy when it is finished. An old take stays until the new one has run for a moment.

use anyhow::{Context, Result, anyhow};
use retake_format::{Ending, Event, FilePart, Frame, Header, TakeWriter, repack};
use retake_shell::{Output, note};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The longest that a frame waits to be written, in real time and in the game's.
const FLUSH_INTERVAL: Duration = Duration::from_millis(500);
/// How many frames a stalled disk may fall behind before the game has to wait for it.
const BACKLOG_FRAMES: usize = 1 << 14;

/// An output that has been opened, so that a bad path shows before the game starts.
pub struct Destination {
    path: PathBuf,
    output: Output,
}

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), output: Output::binary(path)? })
    }
}

enum Message {
    Frame(Frame, Vec<Event>),
    Finish(Vec<Event>, Ending),
}

/// A take that is being written. Dropping it keeps what was played, as an incomplete take.
pub struct TakeFile {
    messages: Option<SyncSender<Message>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl TakeFile {
    pub fn start(destination: Destination, header: &Header, files: Vec<FilePart>) -> Self {
        let (messages, inbox) = mpsc::sync_channel(BACKLOG_FRAMES);
        let header = header.clone();
        let thread = thread::spawn(move || write(destination, &header, files, &inbox));
        Self { messages: Some(messages), thread: Some(thread) }
    }

    pub fn write(&mut self, frame: Frame, events: Vec<Event>) -> Result<()> {
        self.send(Message::Frame(frame, events))
    }

    /// Adds to the last frame's events, and ends the take.
    pub fn finish(mut self, events: Vec<Event>, ending: &Ending) -> Result<()> {
        self.send(Message::Finish(events, ending.clone()))?;
        self.join()
    }

    fn send(&mut self, message: Message) -> Result<()> {
        match self.messages.as_ref().map(|messages| messages.send(message)) {
            Some(Ok(())) => Ok(()),
            _ => self.join().and(Err(anyhow!("the take is closed"))),
        }
    }

    fn join(&mut self) -> Result<()> {
        self.messages = None;
        self.thread.take().map_or(Ok(()), |it| it.join().expect("writing a take does not panic"))
    }
}

impl Drop for TakeFile {
    fn drop(&mut self) {
        // Whatever made the recording fail is the error to report.
        self.join().ok();
    }
}

fn write(
    Destination { path, mut output }: Destination,
    header: &Header,
    files: Vec<FilePart>,
    inbox: &Receiver<Message>,
) -> Result<()> {
    let is_file = output.is_file();
    let mut draft = output.take_pending();
    let mut take = TakeWriter::new(output, header)?;
    for part in files {
        take.write(Frame(0), &Event::File(part))?;
    }

    let flush_frames = header.rate.frame_at(FLUSH_INTERVAL).0;
    // The latest frame may yet get the last checks, so it does not count as whole.
    let (mut latest, mut flushed, mut flushed_at) = (Frame(0), Frame(0), Instant::now());
    let ending = loop {
        match inbox.recv_timeout(FLUSH_INTERVAL / 2) {
            Ok(Message::Frame(frame, events)) => {
                latest = frame;
                events.iter().try_for_each(|event| take.write(frame, event))?;
            }
            Ok(Message::Finish(events, ending)) => {
                events.iter().try_for_each(|event| take.write(latest, event))?;
                break ending;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(take.flush_before(latest)?),
        }
        let waiting = latest.0 - flushed.0;
        if waiting >= flush_frames || (waiting > 0 && flushed_at.elapsed() >= FLUSH_INTERVAL) {
            take.flush_before(latest)?;
            draft.take().map_or(Ok(()), |draft| draft.publish())?;
            (flushed, flushed_at) = (latest, Instant::now());
        }
    };
    take.finish(&ending)?.finish()?;
    draft.map_or(Ok(()), |draft| draft.publish())?;
    if let Some(Err(error)) = is_file.then(|| shorten(&path)) {
        note(format_args!("{} is whole, but longer than need be: {error:#}", path.display()));
    }
    Ok(())
}

fn shorten(path: &Path) -> Result<()> {
    let long = BufReader::new(File::open(path).context("cannot read it back")?);
    repack(long, Output::binary(path)?)?.finish()
}
