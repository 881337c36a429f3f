//! What differs between systems.

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::fs::{DirBuilder, File, Metadata};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    use std::path::Path;

    pub fn create_private_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().mode(0o700).create(path)
    }

    #[allow(unsafe_code)]
    pub fn is_own(file: &Metadata) -> bool {
        // SAFETY: this takes nothing, and cannot fail.
        file.uid() == unsafe { libc::geteuid() }
    }

    pub fn is_removed(file: &File) -> bool {
        file.metadata().is_ok_and(|found| found.nlink() == 0)
    }
}

/// On Windows a user's folders are private already, and one with an open file cannot be removed.
#[cfg(not(unix))]
mod other {
    use std::fs::{File, Metadata};

    pub use std::fs::create_dir as create_private_folder;

    pub fn is_own(_: &Metadata) -> bool {
        true
    }

    pub fn is_removed(_: &File) -> bool {
        false
    }
}
