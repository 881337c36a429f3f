//! Seeing which files a piece of work reads, through whatever programs it starts.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod log;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod seccomp;

use crate::FilesRead;

/// Does the work on a thread of its own. Gives its result, and the files that it depended on: those
/// that the thread, its threads or any process that they started has read, run, listed or looked for.
///
/// Linux tells of each such call before it is made, so the programs need not help. Where it cannot,
/// the work is done all the same, and its files are unknown.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub fn watch<T: Send>(work: impl FnOnce() -> T + Send) -> (T, FilesRead) {
    use std::sync::{Arc, Mutex, PoisonError, mpsc};
    use std::{panic, thread};

    let log = Arc::new(Mutex::new(log::Log::new()));
    let (give, listener) = mpsc::channel::<seccomp::Listener>();
    let shared = log.clone();
    // A pool's threads may outlive the work, and must still be answered. So this is never joined.
    thread::spawn(move || {
        let log = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        listener.recv().map(|it| it.serve(|path, usage| log().add(path, usage), || log().give_up()))
    });
    let watched = || {
        let is_watched = seccomp::Listener::for_this_thread().is_ok_and(|it| give.send(it).is_ok());
        (work(), is_watched)
    };
    let (result, is_watched) = thread::scope(|scope| scope.spawn(watched).join())
        .unwrap_or_else(|panic| panic::resume_unwind(panic));
    let files = log.lock().unwrap_or_else(PoisonError::into_inner).close();
    (result, if is_watched { files } else { FilesRead::default() })
}

/// Does the work. On this system its files are unknown.
#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
pub fn watch<T: Send>(work: impl FnOnce() -> T + Send) -> (T, FilesRead) {
    (work(), FilesRead::default())
}
