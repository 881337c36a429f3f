//! Writing on a thread of its own, so that the next picture is made while the last is on its way.

use crate::buffer::Buffer;
use crate::ffmpeg::GLANCE;
use anyhow::{Context, Result, anyhow};
use retake_format::stream::StreamWriter;
use retake_shell::interrupt;
use std::io::Write;
use std::mem;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_PARCELS: usize = 16;
/// How long an outlet is waited for after Ctrl-C or a failure. Only a pipe that nobody reads takes
/// longer, and that leaves nothing behind.
const GRACE: Duration = Duration::from_secs(2);

/// Where pictures and sound end up. Dropped unfinished, it leaves nothing that looks whole.
pub trait Outlet: Send + 'static {
    /// Takes the next picture.
    fn picture(&mut self, bytes: &[u8]) -> Result<()>;

    /// Takes more sound, if it has a place for sound.
    fn samples(&mut self, _samples: &[f32]) -> Result<()> {
        Ok(())
    }

    /// Completes the output.
    fn finish(self) -> Result<()>;
}

/// Hands pictures and sound to an [`Outlet`]. A slow outlet slows the caller, but a stuck one
/// does not outlast Ctrl-C.
#[derive(Debug)]
pub struct Relay {
    parcels: Option<Sender<Parcel>>,
    /// For each parcel, a buffer that it set free, or why it was the last.
    receipts: Receiver<Result<Option<Buffer>>>,
    on_the_way: usize,
    spare: Vec<Buffer>,
    failed: bool,
}

enum Parcel {
    Picture(Buffer),
    SamePicture,
    Samples(Vec<f32>),
    End,
}

impl Relay {
    /// Starts the thread, for pictures of so many bytes.
    pub fn new(outlet: impl Outlet, picture_bytes: usize) -> Result<Self> {
        let buffer = || Buffer::new(picture_bytes).context("there is no memory for the pictures");
        // One that is kept in case it is repeated, one being written and one being filled.
        let (last, spare) = (buffer()?, vec![buffer()?, buffer()?]);
        let (parcels, incoming) = mpsc::channel();
        let (outgoing, receipts) = mpsc::channel();
        thread::spawn(move || {
            outgoing.send(deliver(outlet, last, incoming, &outgoing).map(|()| None)).ok();
        });
        Ok(Self { parcels: Some(parcels), receipts, on_the_way: 0, spare, failed: false })
    }

    /// Sends the picture that `fill` puts in a used buffer.
    pub fn picture(&mut self, fill: impl FnOnce(&mut [u8])) -> Result<()> {
        self.wait_until(|relay| !relay.spare.is_empty())?;
        let mut buffer = self.spare.pop().expect("it was waited for");
        fill(&mut buffer);
        self.send(Parcel::Picture(buffer))
    }

    /// Sends the last picture again.
    pub fn repeat_picture(&mut self) -> Result<()> {
        self.send(Parcel::SamePicture)
    }

    /// Sends sound.
    pub fn samples(&mut self, samples: Vec<f32>) -> Result<()> {
        self.send(Parcel::Samples(samples))
    }

    /// Whether a picture and its sound would go without waiting.
    pub(crate) fn is_ready(&mut self) -> Result<bool> {
        while self.on_the_way > 0 && self.take_receipt(Duration::ZERO)? {}
        Ok(!self.spare.is_empty() && self.on_the_way < MAX_PARCELS / 2)
    }

    /// Whether the outlet is known to have failed.
    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    /// Tells the outlet to finish after what it has been sent.
    pub(crate) fn close(&mut self) -> Result<()> {
        self.send(Parcel::End)
    }

    /// Waits until the outlet has finished.
    pub fn finish(mut self) -> Result<()> {
        self.close()?;
        self.wait_until(|relay| relay.on_the_way == 0)
    }

    fn send(&mut self, parcel: Parcel) -> Result<()> {
        self.wait_until(|relay| relay.on_the_way < MAX_PARCELS)?;
        self.on_the_way += 1;
        if self.parcels.as_ref().is_some_and(|parcels| parcels.send(parcel).is_ok()) {
            return Ok(());
        }
        // The outlet has failed, and its last receipt says why.
        self.wait_until(|_| false)
    }

    fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) -> Result<()> {
        while !holds(self) {
            // While the outlet moves, Ctrl-C is the caller's business: it ends a capture well.
            let is_last_try = interrupt::requested();
            if !self.take_receipt(if is_last_try { GRACE } else { GLANCE })? && is_last_try {
                interrupt::check()?;
            }
        }
        Ok(())
    }

    fn take_receipt(&mut self, patience: Duration) -> Result<bool> {
        match self.receipts.recv_timeout(patience) {
            Ok(receipt) => self.spare.extend(receipt.inspect_err(|_| self.failed = true)?),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) => return Err(anyhow!("the output has failed")),
        }
        self.on_the_way -= 1;
        Ok(true)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.parcels = None;
        let start = Instant::now();
        while self.receipts.recv_timeout(GRACE.saturating_sub(start.elapsed())).is_ok() {}
    }
}

fn deliver(
    mut outlet: impl Outlet,
    mut last: Buffer,
    parcels: Receiver<Parcel>,
    receipts: &Sender<Result<Option<Buffer>>>,
) -> Result<()> {
    loop {
        let receipt = |freed| receipts.send(Ok(freed)).ok().context("nobody is waiting");
        match parcels.recv()? {
            Parcel::Picture(picture) => {
                // Lent memory may still be in a second pipe, if ffmpeg's wrapper passes it on
                // unread. The next picture has pushed it out by the time that it is written.
                outlet.picture(&picture)?;
                receipt(Some(mem::replace(&mut last, picture)))?;
            }
            Parcel::SamePicture => receipt(None).and_then(|()| outlet.picture(&last))?,
            Parcel::Samples(samples) => receipt(None).and_then(|()| outlet.samples(&samples))?,
            Parcel::End => return outlet.finish(),
        }
    }
}

impl<W: Write + Send + 'static> Outlet for StreamWriter<W> {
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
    use crate::pipe::{Inlet, widen_pipe};
    use rustix::pipe::{SpliceFlags, splice};
    use std::io::{self, Read};

    const PICTURE_BYTES: usize = (1 << 20) + 4096;

    impl Outlet for Inlet {
        fn picture(&mut self, bytes: &[u8]) -> Result<()> {
            Ok(self.write_all(bytes)?)
        }

        fn finish(self) -> Result<()> {
            Ok(())
        }
    }

    #[test]
    fn pictures_stay_whole_through_a_program_that_passes_lent_memory_on() {
        let ((inlet, first), (mut second, onward)) = (Inlet::new().unwrap(), io::pipe().unwrap());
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
        let mut relay = Relay::new(inlet, PICTURE_BYTES).unwrap();
        (1..=6).for_each(|level| relay.picture(|bytes| bytes.fill(level)).unwrap());
        relay.finish().unwrap();
        let expected = (1..=6).flat_map(|level| vec![level; PICTURE_BYTES]);
        assert!(reading.join().unwrap().into_iter().eq(expected));
    }
}
