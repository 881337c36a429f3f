//! Running and measuring commands, and printing the results.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Instant;
use std::{env, fs, mem, thread};
use tempfile::TempDir;

/// A scratch folder in which commands find the release binaries, and the checkout as
/// `$RETAKE_SOURCE`.
pub struct Bench(TempDir);

/// What a script and all of its processes cost.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    /// Of the largest process.
    pub peak_megabytes: f64,
}

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Runs a bash script, which must succeed.
    #[expect(clippy::zombie_processes, reason = "`wait4` reaps it, and also tells the cost")]
    pub fn sh(&self, script: &str) -> Cost {
        let binaries = Path::new(env!("CARGO_BIN_EXE_retake")).parent().unwrap();
        let start = Instant::now();
        let child = Command::new("bash")
            .args(["-euo", "pipefail", "-c", script])
            .current_dir(self.0.path())
            .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
            .env("RETAKE_SOURCE", env!("CARGO_MANIFEST_DIR"))
            .spawn()
            .unwrap();
        let mut status = 0;
        #[allow(unsafe_code)]
        // SAFETY: zeros are a valid `rusage`, and both pointers are to live locals.
        let usage = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
            usage
        };
        assert!(ExitStatus::from_raw(status).success(), "`{script}` failed");
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        Cost {
            wall_seconds: start.elapsed().as_secs_f64(),
            cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
            peak_megabytes: usage.ru_maxrss as f64 * 1024.0 / 1e6,
        }
    }

    /// Runs scripts in turn, `rounds` times over, so that a change in the machine's load falls on
    /// all alike. Gives each one's median cost.
    pub fn compare<const N: usize>(&self, rounds: usize, scripts: [&str; N]) -> [Cost; N] {
        let rounds: Vec<_> = (0..rounds).map(|_| scripts.map(|script| self.sh(script))).collect();
        std::array::from_fn(|script| {
            let median = |of: fn(&Cost) -> f64| median(rounds.iter().map(|run| of(&run[script])));
            Cost {
                wall_seconds: median(|cost| cost.wall_seconds),
                cpu_seconds: median(|cost| cost.cpu_seconds),
                peak_megabytes: median(|cost| cost.peak_megabytes),
            }
        })
    }

    /// Runs scripts at the same time.
    pub fn at_once<const N: usize>(&self, scripts: [&str; N]) -> [Cost; N] {
        thread::scope(|scope| {
            scripts.map(|script| scope.spawn(|| self.sh(script))).map(|it| it.join().unwrap())
        })
    }

    /// Prints a figure, and whether it meets its target.
    pub fn report(&self, what: &str, figure: f64, unit: &str, target: Target) {
        let verdict = |met| if met { "met" } else { "MISSED" };
        let target = match target {
            Target::AtLeast(least) => format!("at least {least}: {}", verdict(figure >= least)),
            Target::AtMost(most) => format!("at most {most}: {}", verdict(figure <= most)),
            Target::None => String::new(),
        };
        println!("  {what:<58} {figure:>9.2} {unit:<11} {target}");
    }
}

pub fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
