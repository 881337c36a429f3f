//! Buffers as large as a picture, which may be more than there is.

use anyhow::{Context, Result};

pub(crate) const NO_MEMORY: &str = "there is no memory for pictures this large: use a smaller size";

/// Gives a buffer this length. Unlike [`Vec::resize`], it fails rather than abort the program.
pub fn try_resize<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> Result<()> {
    buffer.try_reserve_exact(length.saturating_sub(buffer.len())).ok().context(NO_MEMORY)?;
    buffer.resize(length, T::default());
    Ok(())
}

/// Fails unless so many bytes could be had now, for code that aborts if they cannot.
pub fn require_memory(bytes: usize) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(bytes).ok().context(NO_MEMORY)?;
    // The compiler may leave out an allocation that is never used.
    std::hint::black_box(probe);
    Ok(())
}
