//! What each frame costs a page, from the stamps of `script/profile.js`.

use retake_wire::{ProfileRow, Yardstick};
use serde_json::Value;
use std::time::Duration;
use std::{fs, mem};

#[derive(Default)]
pub struct Profiler {
    /// The browser's process that draws WebGL, which with no window it does in software.
    gpu_process: Option<u64>,
    /// That process's CPU time as the frame began.
    gpu_start: Duration,
    /// The page's CPU time at the last stamp.
    stamped: Duration,
    /// The least that a stamp has cost.
    overhead: Option<Duration>,
    /// What the next row is to have.
    cpu: Duration,
    gpu: Option<Duration>,
    has_drawn: bool,
}

impl Profiler {
    /// Takes any answer, and heeds that to `SystemInfo.getProcessInfo`.
    pub fn find_gpu_process(&mut self, answer: &Value) {
        let mut processes = answer["processInfo"].as_array().into_iter().flatten();
        if let Some(process) = processes.find(|it| it["type"] == "GPU") {
            self.gpu_process = process["id"].as_u64();
            self.begin_frame();
        }
    }

    /// Says whether the process that draws is known.
    pub fn begin_frame(&mut self) -> bool {
        self.gpu_process.and_then(cpu_time).map(|now| self.gpu_start = now).is_some()
    }

    /// Takes a `Performance.metrics` event.
    pub fn note(&mut self, event: &Value) {
        let mut metrics = event["metrics"].as_array().into_iter().flatten();
        let seconds =
            metrics.find(|it| it["name"] == "ThreadTime").and_then(|it| it["value"].as_f64());
        let Some(now) = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()) else { return };
        let passed = now.saturating_sub(self.stamped);
        match event["title"].as_str().unwrap_or_default() {
            "retake ready" => {}
            "retake start" => {
                self.overhead = Some(self.overhead.map_or(passed, |it| it.min(passed)))
            }
            "retake stop" => self.cpu += passed.saturating_sub(self.overhead.unwrap_or_default()),
            "retake gpu" => self.add_gpu_time(),
            // The game's own.
            _ => return,
        }
        self.stamped = now;
    }

    fn add_gpu_time(&mut self) {
        if let Some(now) = self.gpu_process.and_then(cpu_time) {
            let passed = now.saturating_sub(mem::replace(&mut self.gpu_start, now));
            *self.gpu.get_or_insert_default() += passed;
        }
    }

    /// The row of a frame in which the page drew, with all work since the last. A page that is
    /// never seen to draw has one for each frame.
    pub fn end_frame(&mut self, has_drawn: bool) -> Option<ProfileRow> {
        self.has_drawn |= has_drawn;
        (has_drawn == self.has_drawn).then(|| {
            ProfileRow::measured(mem::take(&mut self.cpu), self.gpu.take(), Yardstick::measure())
        })
    }
}

/// That of all its threads, where Linux tells it. DevTools knows it only to the nearest 10 ms.
fn cpu_time(process: u64) -> Option<Duration> {
    let nanos = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse().ok()
    };
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?;
    Some(threads.flatten().filter_map(nanos).map(Duration::from_nanos).sum())
}
