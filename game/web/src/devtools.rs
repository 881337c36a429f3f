//! The DevTools protocol, over a pipe: JSON, with a zero after each message.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// The browser or the game's page has ended.
#[derive(Debug, thiserror::Error)]
#[error("the browser has closed")]
pub struct Closed;

/// The answer to a command, which has its `id`, or an event, which has a `method`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    pub id: Option<u64>,
    pub result: Value,
    pub error: Value,
    pub method: String,
    pub params: Value,
    pub session_id: Option<String>,
}

pub struct DevTools {
    commands: PipeWriter,
    messages: Receiver<Message>,
    last_id: u64,
}

impl DevTools {
    pub fn new(input: PipeReader, commands: PipeWriter) -> Self {
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let texts = BufReader::with_capacity(1 << 16, input).split(0).map_while(Result::ok);
            // A page's text may hold half a surrogate pair, which only costs its line in the console.
            let mut messages = texts.filter_map(|text| serde_json::from_slice(&text).ok());
            messages.try_for_each(|message| sender.send(message).ok())
        });
        Self { commands, messages, last_id: 0 }
    }

    /// Sends a command to a target's session, or else to the browser. Gives the `id` of its answer.
    pub fn send(&mut self, session: Option<&str>, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        self.commands.write_all(format!("{command}\0").as_bytes()).map_err(|_| Closed)?;
        Ok(self.last_id)
    }

    /// Waits until the browser has a page, and gives its `targetId`.
    pub fn first_page(&mut self) -> Result<Value> {
        self.send(None, "Target.setDiscoverTargets", json!({ "discover": true }))?;
        loop {
            let Some(mut message) = self.receive(Duration::MAX)? else { continue };
            if message.params["targetInfo"]["type"] == "page" {
                return Ok(message.params["targetInfo"]["targetId"].take());
            }
        }
    }

    /// The next message, if it comes in time.
    pub fn receive(&mut self, patience: Duration) -> Result<Option<Message>> {
        match self.messages.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => Err(Closed.into()),
            message => Ok(message.ok()),
        }
    }
}
