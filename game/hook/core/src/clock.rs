//! The virtual clock. It stands still while the game works, and moves while its main thread waits.

use retake_events::HookRules;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// The monotonic clock when the game starts. It is not zero, which games take for "never".
const UPTIME: Duration = Duration::from_secs(100);

/// The time since the process started, and what the game's clocks show for it.
pub struct Clock {
    nanos: AtomicU64,
    epoch: Duration,
    uptime: Duration,
}

impl Clock {
    pub(crate) fn new(rules: &HookRules, before: Duration) -> Self {
        let epoch = Duration::from_secs(rules.epoch_seconds).saturating_add(before);
        Self { nanos: AtomicU64::new(0), epoch, uptime: UPTIME + before }
    }

    /// The time since the process started.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.nanos.load(Relaxed))
    }

    /// What the game's monotonic clock shows.
    pub fn monotonic(&self) -> Duration {
        self.uptime + self.now()
    }

    /// What the game's wall clock shows.
    pub fn wall(&self) -> Duration {
        self.epoch.saturating_add(self.now())
    }

    /// The time that is so long from now.
    pub fn after(&self, length: Duration) -> Duration {
        self.now().saturating_add(length)
    }

    /// When the game's wall clock or its monotonic one will show this. They are decades apart.
    pub fn when_showing(&self, shown: Duration) -> Duration {
        shown.checked_sub(self.epoch).unwrap_or(shown.saturating_sub(self.uptime))
    }

    pub(crate) fn advance_to(&self, time: Duration) {
        self.nanos.fetch_max(time.as_nanos().try_into().unwrap_or(u64::MAX), Relaxed);
    }
}
