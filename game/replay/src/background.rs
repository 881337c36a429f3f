//! The thread that writes a take, so that the game never waits for the disk.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, mem, panic};

/// The longest that the thread sleeps.
const NAP: Duration = Duration::from_millis(250);

/// How many items may wait for the thread.
#[derive(Clone, Copy, Debug)]
pub struct Backlog {
    /// Up to so many, sending allocates nothing.
    pub reserved: usize,
    /// From so many on, sending wakes the thread. With fewer it makes no system call.
    pub wake_at: usize,
    /// With more than so many, the sender waits for the disk after all.
    pub limit: usize,
}

/// The sender's end. Dropping it waits for the thread, and leaves an unfinished take cut short.
#[derive(Debug)]
pub struct BackgroundWriter<T, E> {
    queue: Arc<Mutex<Queue<T>>>,
    backlog: Backlog,
    thread: Option<JoinHandle<Result<(), E>>>,
}

/// The thread's end.
#[derive(Debug)]
pub struct Inbox<T> {
    queue: Arc<Mutex<Queue<T>>>,
    batch: Vec<T>,
    end: Option<End>,
}

#[derive(Debug)]
struct Queue<T> {
    items: Vec<T>,
    end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Finished,
    CutShort,
}

impl<T: Send + 'static, E: Send + 'static> BackgroundWriter<T, E> {
    /// Starts a thread that runs `write`.
    pub fn spawn(
        backlog: Backlog,
        write: impl FnOnce(Inbox<T>) -> Result<(), E> + Send + 'static,
    ) -> io::Result<Self> {
        let buffer = move || Vec::with_capacity(backlog.reserved);
        let queue = Arc::new(Mutex::new(Queue { items: buffer(), end: None }));
        let shared = queue.clone();
        let thread = thread::Builder::new()
            .name("retake".into())
            .spawn(move || write(Inbox { queue: shared, batch: buffer(), end: None }))?;
        Ok(Self { queue, backlog, thread: Some(thread) })
    }
}

impl<T, E> BackgroundWriter<T, E> {
    /// Moves the items to the thread.
    pub fn send(&self, items: &mut Vec<T>) {
        let mut queue = lock(&self.queue);
        queue.items.append(items);
        let waiting = queue.items.len();
        drop(queue);
        if waiting >= self.backlog.wake_at {
            self.wake();
        }
        while waiting > self.backlog.limit && !lock(&self.queue).items.is_empty() && !self.is_done()
        {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Says that the take is complete, without waiting for it to be written.
    pub fn finish(&self) {
        self.end(End::Finished);
    }

    /// Whether the take is written, or has failed.
    pub fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the thread, and gives its error. A take that is not finished is cut short.
    pub fn wait(&mut self) -> Result<(), E> {
        self.end(End::CutShort);
        let joined = self.thread.take().map_or(Ok(Ok(())), JoinHandle::join);
        joined.unwrap_or_else(|panic| panic::resume_unwind(panic))
    }

    fn end(&self, end: End) {
        lock(&self.queue).end.get_or_insert(end);
        self.wake();
    }

    fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl<T, E> Drop for BackgroundWriter<T, E> {
    fn drop(&mut self) {
        self.end(End::CutShort);
        // Whoever wants to know of a failure waits first.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl<T> Inbox<T> {
    /// What was sent since the last batch, within a quarter of a second even if that is nothing.
    /// `None` comes once the sender has ended and all has been given.
    pub fn next_batch(&mut self) -> Option<&mut Vec<T>> {
        if self.end.is_some() {
            return None;
        }
        self.batch.clear();
        // Other code on this thread may have used up the wake-up that came with the end.
        if lock(&self.queue).end.is_none() {
            thread::park_timeout(NAP);
        }
        let mut queue = lock(&self.queue);
        mem::swap(&mut queue.items, &mut self.batch);
        self.end = queue.end;
        Some(&mut self.batch)
    }

    /// After the last batch, whether the take is complete rather than cut short.
    pub fn is_finished(&self) -> bool {
        self.end == Some(End::Finished)
    }
}

fn lock<T>(queue: &Mutex<Queue<T>>) -> MutexGuard<'_, Queue<T>> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIGHT: Backlog = Backlog { reserved: 0, wake_at: 2, limit: 4 };

    /// A thread whose error is all that it was given, and whether that was complete.
    fn collector() -> BackgroundWriter<u32, (Vec<Vec<u32>>, bool)> {
        let collect = |mut inbox: Inbox<u32>| {
            let mut batches = Vec::new();
            while let Some(batch) = inbox.next_batch() {
                batches.push(batch.clone());
            }
            Err((batches, inbox.is_finished()))
        };
        BackgroundWriter::spawn(TIGHT, collect).unwrap()
    }

    #[test]
    fn everything_arrives_in_order_and_the_backlog_stays_within_its_limit() {
        for finishes in [true, false] {
            let mut writer = collector();
            (0..50).for_each(|item| writer.send(&mut vec![item]));
            if finishes {
                writer.finish();
            }
            let (batches, is_finished) = writer.wait().unwrap_err();
            assert_eq!((batches.concat(), is_finished), (Vec::from_iter(0..50), finishes));
            assert!(batches.iter().all(|batch| batch.len() <= TIGHT.limit + 1), "{batches:?}");
        }
    }

    #[test]
    fn a_thread_that_has_failed_holds_nobody_up() {
        let mut writer = BackgroundWriter::spawn(TIGHT, |_| Err("the disk is full")).unwrap();
        writer.send(&mut vec![0; 50]);
        assert!(writer.is_done());
        assert_eq!(writer.wait(), Err("the disk is full"));
    }
}
