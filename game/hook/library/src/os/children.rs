//! Waiting for the processes that the game has started, so that their work takes no virtual time.

use super::core;
use super::probe::{Probe, is_running};
use retake_hook_core::Lock;
use retake_hook_core::backend::ThreadProbe;
use std::fs;
use std::time::{Duration, Instant};

/// How long a process may run without blocking before it counts as one that never will.
const LONGEST_RUN: Duration = Duration::from_secs(5);

static STATE: Lock<State> = Lock::new(State { work: (0, Vec::new()), endless: Vec::new() });

struct State {
    /// A measure of what those that have ended did, and how long each of the others has run.
    work: (i64, Vec<Duration>),
    endless: Vec<libc::pid_t>,
}

/// Waits until none is running, and says whether any has run since the last call. With no child and
/// no worker for one to have woken, that is no news, which saves a call in each step of the clock.
pub fn have_run() -> bool {
    let mut has_child = has_any();
    if !has_child && !core().workers.any() {
        return false;
    }
    let State { work, endless } = &mut *STATE.lock();
    let start = Instant::now();
    let living = loop {
        let mut living = if has_child { descendants("self") } else { Vec::new() };
        living.retain(|id| !endless.contains(id));
        match living.iter().find(|&&id| is_running(id)) {
            None => break living,
            Some(&id) if start.elapsed() > LONGEST_RUN => endless.push(id),
            Some(_) => std::thread::sleep(Duration::from_micros(200)),
        }
        has_child = has_any();
    };
    let times = living.into_iter().filter_map(Probe::of_process).map(|it| it.cpu_time());
    let now = (page_faults_of_the_ended(), times.collect());
    std::mem::replace(work, now) != *work
}

fn has_any() -> bool {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: the answer has a place to go, and those flags leave each child as it is.
    unsafe { libc::waitid(libc::P_ALL, 0, &mut std::mem::zeroed(), flags) == 0 }
}

fn page_faults_of_the_ended() -> i64 {
    // SAFETY: all zeros is a usage, and the answer has a place to go.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage.ru_minflt
    }
}

fn descendants(process: &str) -> Vec<libc::pid_t> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let with_its_own = |id: &str| id.parse().into_iter().chain(descendants(id));
    lists.collect::<String>().split_whitespace().flat_map(with_its_own).collect()
}
