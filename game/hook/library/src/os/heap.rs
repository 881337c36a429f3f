//! Fresh memory that holds zeros. A game that reads a field before it sets it would otherwise see
//! what a driver left there, which differs between renderers.

use super::{active, next};

/// Enough for objects. Larger blocks are buffers, which would cost time to clear.
const LARGEST_CLEARED: usize = 64 << 10;

stand_ins! {
    #[unsafe(no_mangle)] real = next;

    // This cannot ask whose call it is, because reaching a thread's own variables may allocate.
    fn malloc(size: usize) -> *mut u8 {
        let block = real();
        if size <= LARGEST_CLEARED && !block.is_null() && active().is_some() {
            // SAFETY: the block is new, and has that size.
            unsafe { block.write_bytes(0, size) };
        }
        block
    }
}
