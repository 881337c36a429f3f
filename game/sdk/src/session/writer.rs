//! The thread that writes a take, so that the game's own never waits for the disk.

use super::log::Log;
use crate::{Error, Result, Setup};
use retake_format::internal::{cache_sound, write_whole};
use retake_format::{ContentHash, Header, file_hash, repack};
use retake_wire::{Report, read_message, write_message};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{env, mem};

/// How often the take is brought up to date, which is about what a crash loses.
const FLUSH_EVERY: Duration = Duration::from_millis(250);

/// Room for many seconds of reports. While the disk stalls for longer, the queue grows.
const QUEUE_BYTES: usize = 4 << 20;

/// A game that is this far ahead of the disk waits for it after all.
const MAX_QUEUE_BYTES: usize = 64 << 20;

/// The game's end. Dropping it waits for the thread, and leaves an unfinished take cut short.
#[derive(Debug)]
pub struct Writer {
    unsent: Vec<u8>,
    queue: Arc<Mutex<Queue>>,
    thread: Option<JoinHandle<Result<()>>>,
}

/// Reports as bytes, as a host would get them.
#[derive(Debug)]
struct Queue {
    bytes: Vec<u8>,
    end: Option<End>,
}

#[derive(Clone, Copy, Debug)]
enum End {
    Finished,
    CutShort,
}

impl Writer {
    pub fn start(path: &Path, mut header: Header, setup: Arc<Setup>) -> Result<Self> {
        let create = || {
            let path = std::path::absolute(path)?;
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            Ok((File::create_new(&path)?, path))
        };
        let (file, absolute) = create().map_err(Error::in_file(path))?;
        let queue = Queue { bytes: Vec::with_capacity(QUEUE_BYTES), end: None };
        let queue = Arc::new(Mutex::new(queue));
        let shared = queue.clone();
        let thread = thread::Builder::new().name("retake".into()).spawn(move || {
            header.game.build = build();
            write_take(file, &absolute, &header, &setup, &shared).map_err(Error::in_file(&absolute))
        });
        let thread = Some(thread.map_err(Error::in_file(path))?);
        Ok(Self { unsent: Vec::with_capacity(64 << 10), queue, thread })
    }

    pub fn report(&mut self, report: &Report) {
        write_message(report, &mut self.unsent);
    }

    /// Hands the reports to the thread. At the pace of play this makes no system call.
    pub fn send(&mut self) {
        let mut queue = lock(&self.queue);
        queue.bytes.append(&mut self.unsent);
        let waiting = queue.bytes.len();
        drop(queue);
        if waiting > QUEUE_BYTES / 4 {
            self.wake();
        }
        while waiting > MAX_QUEUE_BYTES && !lock(&self.queue).bytes.is_empty() && !self.is_done() {
            thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn finish(&mut self) {
        self.end(End::Finished);
    }

    /// Whether the take is saved, or has failed.
    pub fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn wait(mut self) -> Result<()> {
        let joined = self.thread.take().map_or(Ok(Ok(())), JoinHandle::join);
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn end(&mut self, end: End) {
        lock(&self.queue).end.get_or_insert(end);
        self.wake();
    }

    fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.end(End::CutShort);
        // A game that wants to know of a failure asks before it drops the session.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The hash of the running executable, if it can be read.
fn build() -> ContentHash {
    static BUILD: LazyLock<ContentHash> =
        LazyLock::new(|| env::current_exe().and_then(file_hash).unwrap_or_default());
    *BUILD
}

fn write_take(
    file: File,
    path: &Path,
    header: &Header,
    setup: &Setup,
    queue: &Mutex<Queue>,
) -> io::Result<()> {
    let mut log = Log::new(file, header)?;
    // The game does not need them there, and `mix` names any that it misses, so a failure here is
    // none of the player's concern.
    setup.sounds_in_memory().for_each(|(_, sound)| drop(cache_sound(sound)));
    let (mut bytes, mut scratch) = (Vec::with_capacity(QUEUE_BYTES), Vec::new());
    loop {
        let end = {
            let mut queue = lock(queue);
            mem::swap(&mut queue.bytes, &mut bytes);
            queue.end
        };
        let mut unread = bytes.as_slice();
        while let Some(report) = read_message(&mut unread, &mut scratch)? {
            log.add(report)?;
        }
        bytes.clear();
        match end {
            None => log.flush()?,
            Some(End::CutShort) => return log.flush(),
            Some(End::Finished) => break,
        }
        thread::park_timeout(FLUSH_EVERY);
    }
    if !log.finish()? {
        return fs::remove_file(path);
    }
    // The take is whole already. This only makes it smaller.
    let _ = write_whole(path, |draft| {
        repack(BufReader::new(File::open(path)?), draft).map_err(io::Error::other)?.sync_data()
    });
    Ok(())
}
