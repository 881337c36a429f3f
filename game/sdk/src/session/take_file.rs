//! The file of a take that the game records by itself.

use crate::{Error, Result, Setup};
use retake_files::{PendingFile, cache_sound};
use retake_format::{ContentHash, Header, file_hash, repack};
use retake_replay::{BackgroundWriter, Backlog, Inbox, Recorder};
use retake_runtime::{Manifest, in_file};
use retake_wire::read_report;
use std::env;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// In bytes. What is reserved holds many seconds of reports.
const BACKLOG: Backlog = Backlog { reserved: 4 << 20, wake_at: 1 << 20, limit: 64 << 20 };

/// It takes reports as the bytes that a host would get, which the game makes without allocating.
pub type Writer = BackgroundWriter<u8, Error>;

/// Makes a new file, and starts the thread that writes the take into it.
pub fn create(path: &Path, mut header: Header, setup: Arc<Setup>) -> Result<Writer> {
    let create = || {
        let path = std::path::absolute(path)?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok((File::create_new(&path)?, path))
    };
    let (file, absolute) = create().map_err(in_file(path))?;
    let writer = Writer::spawn(BACKLOG, move |inbox| {
        header.game.build = build();
        write(file, &absolute, &header, &setup, inbox).map_err(in_file(&absolute))
    });
    writer.map_err(in_file(path))
}

/// The hash of the running executable, if it can be read.
fn build() -> ContentHash {
    static BUILD: LazyLock<ContentHash> =
        LazyLock::new(|| env::current_exe().and_then(file_hash).unwrap_or_default());
    *BUILD
}

fn write(
    file: File,
    path: &Path,
    header: &Header,
    setup: &Setup,
    mut inbox: Inbox<u8>,
) -> io::Result<()> {
    let mut recorder = Recorder::new(file, header)?;
    // The game does not need them there, and `mix` names any that it misses, so a failure here is
    // none of the player's concern.
    Manifest::of(setup).sounds_in_memory().for_each(|(_, sound)| drop(cache_sound(sound)));
    let mut scratch = Vec::new();
    while let Some(batch) = inbox.next_batch() {
        let mut unread = batch.as_slice();
        while let Some(report) = read_report(&mut unread, &mut scratch)? {
            recorder.add(report)?;
        }
        recorder.flush()?;
    }
    if !inbox.is_finished() {
        return Ok(());
    } else if !recorder.finish()? {
        return fs::remove_file(path);
    }
    // The take is whole already. This only makes it smaller.
    let pack = |packed: File| {
        repack(BufReader::new(File::open(path)?), packed).map_err(io::Error::other)?.sync_data()
    };
    PendingFile::for_take(path).and_then(|pending| pending.publish_with(pack)).ok();
    Ok(())
}
