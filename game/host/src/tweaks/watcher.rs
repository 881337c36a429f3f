//! Reloading a sheet on a thread of its own, so that no disk or network holds a frame up.

use super::backoff::Backoff;
use super::source::Source;
use super::{Documents, Sources};
use anyhow::Result;
use retake_format::{Name, NamedValue, Value};
use retake_shell::note;
use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

const FILE_PERIOD: Duration = Duration::from_millis(100);
const LINK_PERIOD: Duration = Duration::from_secs(2);

/// A sheet that is being watched. Dropping this ends the watch.
pub struct Watcher {
    changes: Receiver<Vec<NamedValue>>,
    /// Never sent to: the thread ends when it hangs up.
    _alive: Sender<()>,
}

impl Watcher {
    /// The values to set since the last call: at first, all that the sheet has. Never blocks.
    pub fn changes(&self) -> Vec<NamedValue> {
        self.changes.try_iter().flatten().collect()
    }

    pub(super) fn idle() -> Self {
        Self { changes: mpsc::channel().1, _alive: mpsc::channel().0 }
    }

    pub(super) fn start(sources: Sources, declared: &[NamedValue]) -> Result<Self> {
        let ((sender, changes), (alive, hang_up)) = (mpsc::channel(), mpsc::channel());
        let is_link = |source: &Source| matches!(source, Source::Link(_));
        let is_remote = is_link(&sources.sheet) || sources.map.as_ref().is_some_and(is_link);
        let mut backoff = Backoff::new(if is_remote { LINK_PERIOD } else { FILE_PERIOD });
        let mut fetch = move || {
            let fetched = sources.fetch();
            let wait = backoff.wait_after(&fetched);
            (fetched.map_err(|error| format!("{error:#}")), wait)
        };

        let mut state = State::new(declared);
        let (mut used, mut wait) = fetch();
        sender.send(state.update(&used))?;
        thread::Builder::new().name("tweaks".into()).spawn(move || {
            let mut seen = None;
            while hang_up.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let now;
                (now, wait) = fetch();
                // A file that is being saved may be half written, so it must hold still first.
                if now == used || !(is_remote || seen.as_ref() == Some(&now)) {
                    seen = Some(now);
                    continue;
                }
                used = now;
                let changes = state.update(&used);
                let told: Vec<_> =
                    changes.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
                sender.send(changes).ok();
                told.into_iter().for_each(note);
            }
        })?;
        Ok(Self { changes, _alive: alive })
    }
}

/// What the game has been given, and what the user has been told.
struct State {
    declared: Vec<NamedValue>,
    given: HashMap<Name, Value>,
    faults: Vec<String>,
}

impl State {
    fn new(declared: &[NamedValue]) -> Self {
        Self { declared: declared.to_vec(), given: HashMap::new(), faults: Vec::new() }
    }

    /// Returns what has changed.
    fn update(&mut self, documents: &Result<Documents, String>) -> Vec<NamedValue> {
        let values = documents.as_ref().map_err(String::clone).and_then(|documents| {
            documents.values(&self.declared).map_err(|error| format!("{error:#}"))
        });
        let (faults, mut wanted) = match values {
            Ok(values) => (values.faults().collect(), values.into_good()),
            Err(fault) => (vec![fault], Vec::new()),
        };
        for fault in faults.iter().filter(|fault| !self.faults.contains(fault)) {
            note(format_args!("{fault} (the game keeps its last good values)"));
        }
        if let Ok(documents) = documents
            && faults.is_empty()
        {
            if !self.faults.is_empty() {
                note(format_args!("{} has no faults now", documents.sheet.name));
            }
            // A row that is gone goes back to its default, unless it may only have been mistyped.
            let is_gone = |tweak: &&NamedValue| {
                self.given.contains_key(&tweak.name)
                    && wanted.iter().all(|it| it.name != tweak.name)
            };
            let gone: Vec<_> = self.declared.iter().filter(is_gone).cloned().collect();
            wanted.extend(gone);
        }
        self.faults = faults;
        wanted.retain(|NamedValue { name, value }| {
            self.given
                .insert(name.clone(), value.clone())
                .is_none_or(|old| !old.is_identical_to(value))
        });
        wanted
    }
}
