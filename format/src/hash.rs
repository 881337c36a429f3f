//! The hash by which a take knows a file.

use crate::ContentHash;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use xxhash_rust::xxh64::{Xxh64, xxh64};

/// The hash by which a take knows a file with these bytes.
pub fn content_hash(bytes: &[u8]) -> ContentHash {
    ContentHash(xxh64(bytes, 0))
}

/// The [`content_hash`] of a file, which is read a part at a time.
pub fn file_hash(path: impl AsRef<Path>) -> io::Result<ContentHash> {
    let mut file = BufReader::with_capacity(256 << 10, File::open(path)?);
    let mut hash = Xxh64::new(0);
    while let bytes @ [_, ..] = file.fill_buf()? {
        hash.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(ContentHash(hash.digest()))
}
