//! Writing on a thread of its own, so that the next picture is made while the last is on its way.

use crate::buffer::Buffer;
use crate::memory::NO_MEMORY;
use anyhow::{Context, Result, anyhow};
use retake_format::stream::StreamWriter;
use retake_io::CancelToken;
use std::io::Write;
use std::mem;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// How long any wait lasts before it looks whether it has been cancelled.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_MESSAGES: usize = 16;
/// How long a writer is waited for after cancelling or a failure. Only a pipe that nobody reads
/// takes longer, and that leaves nothing behind.
const GRACE: Duration = Duration::from_secs(2);

/// Where pictures and sound end up. Dropped unfinished, it leaves nothing that looks whole.
pub trait FrameWriter: Send + 'static {
    /// Takes the next picture.
    fn picture(&mut self, bytes: &[u8]) -> Result<()>;

    /// Takes more sound, if it has a place for sound.
    fn samples(&mut self, _samples: &[f32]) -> Result<()> {
        Ok(())
    }

    /// Completes the output.
    fn finish(self) -> Result<()>;
}

/// Hands pictures and sound to a [`FrameWriter`]. A slow writer slows the caller, but a stuck one
/// does not outlast cancelling.
#[derive(Debug)]
pub struct WriterThread {
    messages: Option<Sender<Message>>,
    /// For each message, a buffer that it set free, or why it was the last.
    replies: Receiver<Result<Option<Buffer>>>,
    in_flight: usize,
    spare: Vec<Buffer>,
    failed: bool,
    cancel: CancelToken,
}

enum Message {
    Picture(Buffer),
    SamePicture,
    Samples(Vec<f32>),
    End,
}

impl WriterThread {
    /// Starts the thread, for pictures of so many bytes.
    pub fn new(
        writer: impl FrameWriter,
        picture_bytes: usize,
        cancel: CancelToken,
    ) -> Result<Self> {
        let buffer = || Buffer::new(picture_bytes).ok().context(NO_MEMORY);
        // One that is kept in case it is repeated, one being written and one being filled.
        let (last, spare) = (buffer()?, vec![buffer()?, buffer()?]);
        let (messages, incoming) = mpsc::channel();
        let (outgoing, replies) = mpsc::channel();
        thread::spawn(move || {
            outgoing.send(write_all(writer, last, incoming, &outgoing).map(|()| None)).ok();
        });
        Ok(Self { messages: Some(messages), replies, in_flight: 0, spare, failed: false, cancel })
    }

    /// Sends the picture that `fill` puts in a used buffer.
    pub fn picture(&mut self, fill: impl FnOnce(&mut [u8])) -> Result<()> {
        self.wait_until(|it| !it.spare.is_empty())?;
        let mut buffer = self.spare.pop().expect("it was waited for");
        fill(&mut buffer);
        self.send(Message::Picture(buffer))
    }

    /// Sends the last picture again.
    pub fn repeat_picture(&mut self) -> Result<()> {
        self.send(Message::SamePicture)
    }

    /// Sends sound.
    pub fn samples(&mut self, samples: Vec<f32>) -> Result<()> {
        self.send(Message::Samples(samples))
    }

    /// Whether a picture and its sound would go without waiting.
    pub fn is_ready(&mut self) -> Result<bool> {
        while self.in_flight > 0 && self.take_reply(Duration::ZERO)? {}
        Ok(!self.spare.is_empty() && self.in_flight < MAX_MESSAGES / 2)
    }

    /// Whether the writer is known to have failed.
    pub fn has_failed(&self) -> bool {
        self.failed
    }

    /// Tells the writer to finish after what it has been sent.
    pub fn close(&mut self) -> Result<()> {
        self.send(Message::End)
    }

    /// Waits until the writer has finished.
    pub fn finish(mut self) -> Result<()> {
        self.close()?;
        self.wait_until(|it| it.in_flight == 0)
    }

    fn send(&mut self, message: Message) -> Result<()> {
        self.wait_until(|it| it.in_flight < MAX_MESSAGES)?;
        self.in_flight += 1;
        if self.messages.as_ref().is_some_and(|messages| messages.send(message).is_ok()) {
            return Ok(());
        }
        // The writer has failed, and its last reply says why.
        self.wait_until(|_| false)
    }

    fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) -> Result<()> {
        while !holds(self) {
            // While the writer moves, cancelling is the caller's business: it ends a capture well.
            let is_last_try = self.cancel.is_cancelled();
            if !self.take_reply(if is_last_try { GRACE } else { POLL_INTERVAL })? && is_last_try {
                self.cancel.check()?;
            }
        }
        Ok(())
    }

    fn take_reply(&mut self, patience: Duration) -> Result<bool> {
        match self.replies.recv_timeout(patience) {
            Ok(reply) => self.spare.extend(reply.inspect_err(|_| self.failed = true)?),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) => return Err(anyhow!("the output has failed")),
        }
        self.in_flight -= 1;
        Ok(true)
    }
}

impl Drop for WriterThread {
    fn drop(&mut self) {
        self.messages = None;
        let start = Instant::now();
        while self.replies.recv_timeout(GRACE.saturating_sub(start.elapsed())).is_ok() {}
    }
}

fn write_all(
    mut writer: impl FrameWriter,
    mut last: Buffer,
    messages: Receiver<Message>,
    replies: &Sender<Result<Option<Buffer>>>,
) -> Result<()> {
    loop {
        let reply = |freed| replies.send(Ok(freed)).ok().context("nobody is waiting");
        match messages.recv()? {
            Message::Picture(picture) => {
                // Lent memory may still be in a second pipe, if ffmpeg's wrapper passes it on
                // unread. The next picture has pushed it out by the time that it is written.
                writer.picture(&picture)?;
                reply(Some(mem::replace(&mut last, picture)))?;
            }
            Message::SamePicture => reply(None).and_then(|()| writer.picture(&last))?,
            Message::Samples(samples) => reply(None).and_then(|()| writer.samples(&samples))?,
            Message::End => return writer.finish(),
        }
    }
}

impl<W: Write + Send + 'static> FrameWriter for StreamWriter<W> {
    fn picture(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.picture(bytes)?)
    }

    fn samples(&mut self, samples: &[f32]) -> Result<()> {
        Ok(self.samples(samples)?)
    }

    fn finish(self) -> Result<()> {
        self.finish()?;
        Ok(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::pipe::{ZeroCopyPipe, widen_pipe};
    use rustix::pipe::{SpliceFlags, splice};
    use std::io::{self, Read};

    const PICTURE_BYTES: usize = (1 << 20) + 4096;

    impl FrameWriter for ZeroCopyPipe {
        fn picture(&mut self, bytes: &[u8]) -> Result<()> {
            Ok(self.write_all(bytes)?)
        }

        fn finish(self) -> Result<()> {
            Ok(())
        }
    }

    #[test]
    fn pictures_stay_whole_through_a_program_that_passes_lent_memory_on() {
        let ((pipe, first), (mut second, onward)) =
            (ZeroCopyPipe::new().unwrap(), io::pipe().unwrap());
        widen_pipe(&onward);
        let pass_on = move || splice(&first, None, &onward, None, 1 << 20, SpliceFlags::empty());
        thread::spawn(move || while pass_on().unwrap() > 0 {});
        let reading = thread::spawn(move || {
            let mut all = Vec::new();
            while (&mut second).take(100_000).read_to_end(&mut all).unwrap() > 0 {
                thread::sleep(Duration::from_millis(2));
            }
            all
        });
        let mut writer = WriterThread::new(pipe, PICTURE_BYTES, CancelToken::default()).unwrap();
        (1..=6).for_each(|level| writer.picture(|bytes| bytes.fill(level)).unwrap());
        writer.finish().unwrap();
        let expected = (1..=6).flat_map(|level| vec![level; PICTURE_BYTES]);
        assert!(reading.join().unwrap().into_iter().eq(expected));
    }
}
