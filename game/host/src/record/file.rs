//! The take on its way to the disk.
//!
//! It grows in short chunks under its final name, so that a kill loses little, and is replaced by
//! a repacked copy when it is finished. An old take stays until the new one has run for a moment.

use anyhow::{Context, Result, anyhow};
use retake_format::{Ending, Event, FilePart, Frame, Header, repack};
use retake_replay::{BackgroundWriter, Backlog, Inbox, LogWriter};
use retake_shell::{Output, PendingFile, note};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The longest that a frame waits to be written, in real time and in the game's.
const FLUSH_INTERVAL: Duration = Duration::from_millis(500);
/// How much play gathers before the thread is woken for it.
const BATCH: Duration = Duration::from_millis(250);
/// How many frames a stalled disk may fall behind before the game has to wait for it.
const BACKLOG_FRAMES: usize = 1 << 14;

/// An output that has been opened, so that a bad path shows before the game starts.
pub struct Destination {
    path: PathBuf,
    output: Output,
    /// Until it has this frame, it replaces nothing.
    kept_from: Frame,
}

impl Destination {
    pub fn new(path: &Path, kept_from: Frame) -> Result<Self> {
        Ok(Self { path: path.to_owned(), output: Output::take(path)?, kept_from })
    }
}

enum Message {
    Frame(Frame, Vec<Event>),
    Finish(Vec<Event>, Ending),
}

/// A take that is being written. Dropping it keeps what was played, as an incomplete take.
pub struct Recording {
    writer: BackgroundWriter<Message, anyhow::Error>,
    unsent: Vec<Message>,
}

impl Recording {
    pub fn start(destination: Destination, header: Header, files: Vec<FilePart>) -> Result<Self> {
        let wake_at = header.rate.frame_at(BATCH).0 as usize;
        let backlog = Backlog { reserved: 0, wake_at, limit: BACKLOG_FRAMES };
        let writer = BackgroundWriter::spawn(backlog, move |inbox| {
            write(destination, &header, files, inbox)
        });
        Ok(Self { writer: writer.context("cannot start writing the take")?, unsent: Vec::new() })
    }

    pub fn write(&mut self, frame: Frame, events: Vec<Event>) -> Result<()> {
        self.send(Message::Frame(frame, events));
        if self.writer.is_done() {
            return self.writer.wait().and(Err(anyhow!("the take can no longer be written")));
        }
        Ok(())
    }

    /// Adds the last checks to the last frame, and ends the take.
    pub fn finish(mut self, checks: Vec<Event>, ending: &Ending) -> Result<()> {
        self.send(Message::Finish(checks, ending.clone()));
        self.writer.finish();
        self.writer.wait()
    }

    fn send(&mut self, message: Message) {
        self.unsent.push(message);
        self.writer.send(&mut self.unsent);
    }
}

fn write(
    Destination { path, mut output, kept_from }: Destination,
    header: &Header,
    files: Vec<FilePart>,
    mut inbox: Inbox<Message>,
) -> Result<()> {
    // While this lives, no other tool writes a take there.
    let pending = output.take_pending();
    let mut unpublished = pending.as_ref();
    let mut publish = || unpublished.take().map_or(Ok(()), PendingFile::publish_early);
    let mut take = LogWriter::new(output, header)?;
    take.write(Frame(0), files.into_iter().map(Event::File))?;

    let (mut end, mut is_kept) = (None, kept_from == Frame(0));
    while let Some(batch) = inbox.next_batch() {
        let mut has_flushed = false;
        for message in batch.drain(..) {
            match message {
                Message::Frame(frame, events) => {
                    is_kept |= frame >= kept_from;
                    take.write(frame, events)?;
                }
                Message::Finish(checks, ending) => end = Some((checks, ending)),
            }
            has_flushed |= take.flush_if_due(FLUSH_INTERVAL)?;
        }
        if (has_flushed || take.flush_if_due(FLUSH_INTERVAL)?) && is_kept {
            publish()?;
        }
    }
    let Some((checks, ending)) = end else { return Ok(take.flush()?) };
    take.finish(checks, &ending)?.finish()?;
    publish()?;
    if let Some(Err(error)) = pending.map(|pending| shorten(&path, pending)) {
        note(format_args!(
            "{} is complete, but could not be made smaller: {error:#}",
            path.display()
        ));
    }
    Ok(())
}

fn shorten(path: &Path, pending: PendingFile) -> Result<()> {
    let long = BufReader::new(File::open(path).context("cannot read it back")?);
    repack(long, Output::to(pending)?)?.finish()
}
