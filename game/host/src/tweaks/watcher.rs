//! Reloading a sheet on a thread of its own, so that no disk or network holds a frame up.

use super::backoff::Backoff;
use super::source::Source;
use super::values::NEAREST;
use super::{Documents, NONE_DECLARED, Sources};
use anyhow::{Result, ensure};
use retake_format::{Name, NamedValue, Value};
use retake_shell::note;
use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const FILE_PERIOD: Duration = Duration::from_millis(100);
const LINK_PERIOD: Duration = Duration::from_secs(2);

/// A sheet that is being watched. Dropping this ends the watch.
pub struct Watcher {
    state: Arc<Mutex<State>>,
    changes: Receiver<Vec<NamedValue>>,
    /// How many of the running game's declarations have been taken in.
    declarations: usize,
    /// Never sent to: the thread ends when it hangs up.
    _alive: Sender<()>,
}

impl Watcher {
    /// The values to set since the last call: at first, all that the sheet has. It waits only if
    /// the game has `declared` more tweaks since then.
    pub fn changes(&mut self, declared: &[NamedValue]) -> Vec<NamedValue> {
        if declared.len() > self.declarations {
            lock(&self.state).declare(&declared[self.declarations..]);
            self.declarations = declared.len();
        }
        self.changes.try_iter().flatten().collect()
    }

    /// Fails if the game has had no use for a sheet.
    pub fn finish(self) -> Result<()> {
        ensure!(!lock(&self.state).declared.is_empty(), NONE_DECLARED);
        Ok(())
    }

    /// `declare` finds the game's tweaks, given the sheet if that can be read.
    pub(super) fn start(
        sources: Arc<Sources>,
        declare: impl FnOnce(Option<&Documents>) -> Result<Vec<NamedValue>>,
    ) -> Result<Self> {
        let ((sender, changes), (alive, hang_up)) = (mpsc::channel(), mpsc::channel());
        let is_link = |source: &Source| matches!(source, Source::Link(_));
        let is_remote = is_link(&sources.sheet) || sources.map.as_ref().is_some_and(is_link);
        let mut backoff = Backoff::new(if is_remote { LINK_PERIOD } else { FILE_PERIOD });
        let mut fetch = move || {
            let fetched = sources.fetch();
            let wait = backoff.wait_after(&fetched);
            (fetched.map_err(|error| format!("{error:#}")), wait)
        };

        let (documents, mut wait) = fetch();
        let declared = declare(documents.as_ref().ok())?;
        let (given, faults) = Default::default();
        let mut state = State { documents, declared, given, faults, sender };
        state.update();
        let state = Arc::new(Mutex::new(state));
        let watcher = Self { state: state.clone(), changes, declarations: 0, _alive: alive };
        thread::Builder::new().name("tweaks".into()).spawn(move || {
            let mut seen = None;
            while hang_up.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let now;
                (now, wait) = fetch();
                let mut state = lock(&state);
                // A file that is being saved may be half written, so it must hold still first.
                if now == state.documents || !(is_remote || seen.as_ref() == Some(&now)) {
                    seen = Some(now);
                    continue;
                }
                state.documents = now;
                for NamedValue { name, value } in state.update() {
                    note(format_args!("{name} = {value}"));
                }
            }
        })?;
        Ok(watcher)
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the game has been given, and what the user has been told.
struct State {
    documents: Result<Documents, String>,
    declared: Vec<NamedValue>,
    given: HashMap<Name, Value>,
    faults: Vec<String>,
    sender: Sender<Vec<NamedValue>>,
}

impl State {
    fn declare(&mut self, tweaks: &[NamedValue]) {
        let is_new = |tweak: &&NamedValue| self.declared.iter().all(|it| it.name != tweak.name);
        let new = Vec::from_iter(tweaks.iter().filter(is_new).cloned());
        if !new.is_empty() {
            self.declared.extend(new);
            self.update();
        }
    }

    /// Sends what has changed, and returns it too.
    fn update(&mut self) -> Vec<NamedValue> {
        if self.declared.is_empty() {
            note("the game has declared no tweaks so far; each is set once it is declared");
            return Vec::new();
        }
        let documents = &self.documents;
        let values = documents.as_ref().map_err(String::clone).and_then(|documents| {
            documents.values(&self.declared).map_err(|error| format!("{error:#}"))
        });
        let (faults, mut wanted) = match values {
            Ok(values) => (values.faults().collect(), values.into_good()),
            Err(fault) => (vec![fault], Vec::new()),
        };
        // Another tweak may be the nearest by now, which is no news.
        let is_told = |fault: &String| {
            self.faults.iter().any(|told| told.split(NEAREST).next() == fault.split(NEAREST).next())
        };
        for fault in faults.iter().filter(|fault| !is_told(fault)) {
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
        self.sender.send(wanted.clone()).ok();
        wanted
    }
}
