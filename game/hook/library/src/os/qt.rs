//! Keeping Qt 6 from asking the processor for random numbers. Qt 5 obeys the variable that the host
//! sets for that, but some versions of Qt 6 never match its words.

use super::modules::Library;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Its bit in Qt's list of what the processor can do.
const RDRAND: u64 = 1 << 11;

/// Does so if Qt 6 is loaded by now.
pub fn forgo_rdrand() -> Option<()> {
    let qt = Library::named(&["libQt6Core"])?;
    let (detect, features) = (qt.symbol(c"qDetectCpuFeatures")?, qt.symbol(c"qt_cpu_features")?);
    // SAFETY: those are their types in Qt 6. The first fills the second, which Qt does not do again.
    unsafe {
        std::mem::transmute::<super::Address, extern "C" fn() -> u64>(detect)();
        features.cast::<AtomicU64>().as_ref().fetch_and(!RDRAND, Relaxed);
    }
    Some(())
}
