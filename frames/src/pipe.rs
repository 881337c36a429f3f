//! Pipes that are fit for pictures.

use std::io::{self, PipeReader, PipeWriter, Write};

pub use os::widen_pipe;

/// The pipe into ffmpeg. Where it can, it lends a picture's memory to ffmpeg and copies nothing.
///
/// That would be wrong for just any pipe: readers such as `pv` pass lent memory on unread, and a
/// chain of them may hold it for longer than a [`WriterThread`](crate::WriterThread) leaves
/// it alone.
#[derive(Debug)]
pub struct ZeroCopyPipe(PipeWriter);

impl ZeroCopyPipe {
    /// The pipe's two ends.
    pub fn new() -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        widen_pipe(&writer);
        Ok((Self(writer), reader))
    }
}

impl Write for ZeroCopyPipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match os::lend(&self.0, bytes) {
            0 => self.0.write(bytes),
            lent => Ok(lent),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod os {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::ioctl_fionread;
    use rustix::pipe::{IoSliceRaw, SpliceFlags, fcntl_setpipe_size, vmsplice};
    use std::io::PipeWriter;
    use std::os::fd::AsFd;

    const PIPE_BYTES: usize = 1 << 20;
    /// About how long it takes to read a full pipe.
    const FIRST_NAP_NANOS: i64 = 250_000;
    const LONGEST_NAP_NANOS: i64 = 50_000_000;

    /// Lets a pipe hold a mebibyte, where the system allows it. The usual 64 KiB would put its two
    /// ends to sleep a hundred times a picture.
    pub fn widen_pipe(pipe: &impl AsFd) {
        fcntl_setpipe_size(pipe, PIPE_BYTES).ok();
    }

    /// Has the reader copy bytes straight from where they lie, and says how many it took. Bytes
    /// that fit in the pipe are not lent, as the reader may not come for them soon.
    pub fn lend(pipe: &PipeWriter, bytes: &[u8]) -> usize {
        let mut rest = bytes;
        while bytes.len() > PIPE_BYTES && !rest.is_empty() {
            // SAFETY: on a pipe's writing end this only reads the slice, which stays borrowed
            // until the pipe is empty.
            match unsafe { vmsplice(pipe, &[IoSliceRaw::from_slice(rest)], SpliceFlags::empty()) } {
                Ok(lent @ 1..) => rest = &rest[lent..],
                // A plain write reports a closed pipe, and works in a sandbox that forbids this.
                _ => break,
            }
        }
        let lent = bytes.len() - rest.len();
        if lent > 0 {
            wait_until_read(pipe);
        }
        lent
    }

    /// No event tells that a pipe is empty, only that its reader has gone.
    fn wait_until_read(pipe: &PipeWriter) {
        let mut nap = Timespec { tv_sec: 0, tv_nsec: FIRST_NAP_NANOS };
        while ioctl_fionread(pipe).is_ok_and(|unread| unread > 0)
            && poll(&mut [PollFd::new(pipe, PollFlags::empty())], Some(&nap)) != Ok(1)
        {
            nap.tv_nsec = LONGEST_NAP_NANOS.min(nap.tv_nsec * 2);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod os {
    /// Only Linux can widen a pipe that exists.
    pub fn widen_pipe<T>(_pipe: &T) {}

    pub fn lend(_pipe: &std::io::PipeWriter, _bytes: &[u8]) -> usize {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;
    use std::thread;
    use std::time::Duration;

    const PICTURE_BYTES: usize = 3 << 20;

    #[test]
    fn a_buffer_may_be_refilled_at_once_however_slow_the_reader() {
        let (mut pipe, mut reader) = ZeroCopyPipe::new().unwrap();
        let reading = thread::spawn(move || {
            let mut all = Vec::new();
            while (&mut reader).take(300_000).read_to_end(&mut all).unwrap() > 0 {
                thread::sleep(Duration::from_millis(2));
            }
            all
        });
        let mut picture = vec![0; PICTURE_BYTES];
        for level in 1..=3 {
            picture.fill(level);
            pipe.write_all(&picture).unwrap();
        }
        drop(pipe);
        assert!(reading.join().unwrap() == [1, 2, 3].map(|it| vec![it; PICTURE_BYTES]).concat());
    }

    #[test]
    fn a_reader_that_leaves_with_bytes_unread_fails_the_writer() {
        for unread in [10, PICTURE_BYTES - 10] {
            let (mut pipe, mut reader) = ZeroCopyPipe::new().unwrap();
            thread::spawn(move || reader.read_exact(&mut vec![0; PICTURE_BYTES - unread]));
            let picture = vec![0; PICTURE_BYTES];
            let fed = (0..2).try_for_each(|_| pipe.write_all(&picture));
            assert_eq!(fed.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
        }
    }
}
