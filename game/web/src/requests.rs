//! The page's requests, as the browser tells of them. The script cannot see those of style sheets or
//! of `import()`.

use retake_wire::{Notice, NoticeKind};
use serde_json::Value;
use std::collections::HashSet;

#[derive(Default)]
pub struct Requests {
    /// The page's own, as the start of an address.
    origin: String,
    in_flight: HashSet<String>,
    /// Whether a script has come since this was cleared.
    pub has_new_script: bool,
    pub notices: Vec<Notice>,
}

impl Requests {
    pub fn new(address: &str) -> Self {
        Self { origin: origin(address), ..Self::default() }
    }

    pub fn are_done(&self) -> bool {
        self.in_flight.is_empty()
    }

    pub fn give_up(&mut self) {
        self.in_flight.clear();
    }

    /// Takes in an event of the `Network` domain.
    pub fn note(&mut self, event: &str, details: &Value) {
        let id = details["requestId"].as_str().unwrap_or_default();
        match event {
            "requestWillBeSent" => {
                let kind = details["type"].as_str().unwrap_or_default();
                // A worker's script has no loader, and only the worker hears of its end.
                let is_awaited = matches!(kind, "Font" | "Image" | "Script" | "Stylesheet");
                if is_awaited && details["loaderId"] != "" {
                    self.in_flight.insert(id.into());
                    self.has_new_script |= kind == "Script";
                }
                let site = origin(details["request"]["url"].as_str().unwrap_or_default());
                if site.starts_with("http") && site != self.origin {
                    let text = format!(
                        "the page loads from {site}, so a replay needs the same answers from there"
                    );
                    self.notices.push(Notice { kind: NoticeKind::Network, text: text.into() });
                }
            }
            "loadingFinished" | "loadingFailed" => _ = self.in_flight.remove(id),
            _ => {}
        }
    }
}

fn origin(address: &str) -> String {
    Vec::from_iter(address.split(['/', '?', '#']).take(3)).join("/").to_lowercase()
}
