//! How a job tells how far it has come.

/// Hears of a job's frames, from any thread.
pub trait Progress: Send + Sync {
    /// The work begins, on so many frames if that is known.
    fn start(&self, total: Option<u64>);

    /// So many more frames are done.
    fn advance(&self, frames: u64);
}

/// Nobody is listening.
impl Progress for () {
    fn start(&self, _total: Option<u64>) {}

    fn advance(&self, _frames: u64) {}
}
