//! What any thread has to say to the host in this frame.

use crate::Lock;
use retake_events::Event;
use retake_wire::{Notice, NoticeKind, Report};

/// Reports that wait for the end of the frame.
#[derive(Default)]
pub struct Outbox {
    reports: Lock<Vec<Report>>,
    told: Lock<Vec<String>>,
}

impl Outbox {
    /// Queues a report.
    pub fn report(&self, report: Report) {
        self.reports.lock().push(report);
    }

    /// Puts an event in the take.
    pub fn log(&self, event: Event) {
        self.report(Report::Event(event));
    }

    /// Tells the user something, once.
    pub fn notice(&self, kind: NoticeKind, text: &str) {
        let mut told = self.told.lock();
        if told.iter().all(|told| told != text) {
            told.push(text.into());
            self.report(Report::Notice(Notice { kind, text: text.into() }));
        }
    }

    /// Tells the user, once, of something that may keep the take from replaying.
    pub fn warn_of_desync(&self, kind: NoticeKind, cause: &str) {
        const REMEDY: &str = "If replays desync, record with `rec --capture FILE`, which saves the \
                              pictures and sound as you play";
        self.notice(kind, &format!("{cause}. {REMEDY}"));
    }

    pub(crate) fn take(&self) -> Vec<Report> {
        std::mem::take(&mut self.reports.lock())
    }
}
