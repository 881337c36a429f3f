//! Asking a server less often when it says so.

use anyhow::Result;
use std::time::{Duration, SystemTime};

const LONGEST_BACKOFF: Duration = Duration::from_mins(5);
const LONGEST_RETRY_AFTER: Duration = Duration::from_hours(24);

/// The error of a server that has had too many requests.
#[derive(Debug, thiserror::Error)]
#[error("the server of {name} asks for a pause in requests (HTTP {status})")]
pub(super) struct Throttled {
    pub name: String,
    pub status: u16,
    /// For how long, if it said.
    pub wait: Option<Duration>,
}

/// The wait between two fetches.
pub(super) struct Backoff {
    usual: Duration,
    period: Duration,
}

impl Backoff {
    pub fn new(usual: Duration) -> Self {
        Self { usual, period: usual }
    }

    /// How long to wait after a fetch. The wait shrinks by steps, since the usual one was too short.
    pub fn wait_after<T>(&mut self, fetched: &Result<T>) -> Duration {
        match fetched.as_ref().map_err(anyhow::Error::downcast_ref::<Throttled>) {
            Ok(_) => self.period = (self.period / 2).max(self.usual),
            Err(None) => {}
            Err(Some(throttled)) => {
                self.period = (self.period * 2).min(LONGEST_BACKOFF);
                return self.period.max(throttled.wait.unwrap_or_default());
            }
        }
        self.period
    }
}

/// Reads a `Retry-After` header, which is a number of seconds or a date.
pub(super) fn retry_after(header: &str, now: SystemTime) -> Option<Duration> {
    let until_date = || httpdate::parse_http_date(header).ok()?.duration_since(now).ok();
    let wait = header.trim().parse().ok().map(Duration::from_secs).or_else(until_date)?;
    Some(wait.min(LONGEST_RETRY_AFTER))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn throttled(seconds: Option<u64>) -> Result<()> {
        let wait = seconds.map(Duration::from_secs);
        Err(Throttled { name: String::new(), status: 429, wait }.into())
    }

    #[test]
    fn the_wait_doubles_to_a_limit_and_halves_back() {
        let mut backoff = Backoff::new(Duration::from_secs(2));
        let mut wait = |fetched| backoff.wait_after(&fetched).as_secs();
        assert_eq!([(); 9].map(|()| wait(throttled(None))), [4, 8, 16, 32, 64, 128, 256, 300, 300]);
        assert_eq!(wait(Err(anyhow::anyhow!("no network"))), 300);
        assert_eq!([(); 9].map(|()| wait(Ok(()))), [150, 75, 37, 18, 9, 4, 2, 2, 2]);
        assert_eq!([wait(throttled(Some(900))), wait(throttled(Some(0)))], [900, 8]);
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(30);
        for (header, seconds) in [
            ("120", Some(120)),
            ("18446744073709551615", Some(86_400)),
            ("Thu, 01 Jan 1970 00:02:00 GMT", Some(90)),
            ("Thu, 01 Jan 1970 00:00:00 GMT", None),
            ("-1", None),
            ("soon", None),
        ] {
            assert_eq!(retry_after(header, now), seconds.map(Duration::from_secs), "{header}");
        }
    }
}
