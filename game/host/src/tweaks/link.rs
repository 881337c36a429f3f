//! Sheets on the web, and Google Sheets links as people copy them from the browser.

use super::backoff::{Throttled, retry_after};
use anyhow::{Result, anyhow, ensure};
use std::io::Read;
use std::time::{Duration, SystemTime};
use ureq::{Agent, Error};

const TIME_OUT: Duration = Duration::from_secs(10);
const HOW_TO_SHARE: &str = "share it with \"Anyone with the link\", or publish it to the web";

pub(super) struct Link {
    given: String,
    download: String,
    agent: Agent,
}

impl Link {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let given = match text.split_once("://") {
            Some((scheme, _)) if ["http", "https"].contains(&&*scheme.to_lowercase()) => {
                text.into()
            }
            // A browser's address bar hides the scheme.
            _ if text.starts_with("docs.google.com/") => format!("https://{text}"),
            _ => return None,
        };
        let download = google_export(&given).unwrap_or_else(|| given.clone());
        // A refusal's headers may say when to come back.
        let config = Agent::config_builder().http_status_as_error(false);
        let agent = config.timeout_global(Some(TIME_OUT)).build().into();
        Some(Self { given, download, agent })
    }

    pub fn name(&self) -> &str {
        &self.given
    }

    /// The start of what it leads to, up to `max_bytes`.
    pub fn fetch(&self, max_bytes: u64) -> Result<Vec<u8>> {
        let response =
            self.agent.get(&self.download).call().map_err(|error| self.explain(error))?;
        let header = response.headers().get("retry-after").and_then(|it| it.to_str().ok());
        let wait = header.and_then(|header| retry_after(header, SystemTime::now()));
        match response.status().as_u16() {
            status if status == 429 || (status == 503 && wait.is_some()) => {
                return Err(Throttled { name: self.name().to_owned(), status, wait }.into());
            }
            status @ 400.. => return Err(self.explain(Error::StatusCode(status))),
            _ => {}
        }
        let body = response.into_body();
        ensure!(
            body.mime_type().is_none_or(|kind| !kind.eq_ignore_ascii_case("text/html")),
            "{} gave a web page and not a sheet. If the sheet is private, {HOW_TO_SHARE}",
            self.name()
        );
        let mut bytes = Vec::new();
        let read = body.into_reader().take(max_bytes).read_to_end(&mut bytes);
        read.map_err(|error| self.explain(error.into()))?;
        Ok(bytes)
    }

    fn explain(&self, error: Error) -> anyhow::Error {
        let name = self.name();
        match error {
            Error::StatusCode(status @ (401 | 403)) => {
                anyhow!("{name} is private (HTTP {status}): {HOW_TO_SHARE}")
            }
            Error::StatusCode(400) if self.download.contains("gid=") => {
                anyhow!(
                    "{name} has no tab with that gid (HTTP 400): open the tab and copy its link"
                )
            }
            Error::StatusCode(status @ (404 | 410)) => {
                anyhow!("{name} does not exist (HTTP {status}): copy the link again")
            }
            Error::Timeout(_) => {
                anyhow!("{name} timed out after {} s: check the network", TIME_OUT.as_secs())
            }
            error => anyhow!("cannot fetch {name}: {error}"),
        }
    }
}

/// Where the tab that a link shows can be had as CSV. `None` for a link that is no Google Sheets
/// page, such as one that already is a download.
fn google_export(link: &str) -> Option<String> {
    let (page, parameters) = link.split_once(['?', '#']).unwrap_or((link, ""));
    // The fragment comes last, and it is what follows a click on another tab.
    let parameter = |name: &str| {
        let mut pairs = parameters.rsplit(['&', '#']).filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| *key == name).map(|(key, value)| format!("&{key}={value}"))
    };
    let (origin, path) = page.split_once("/spreadsheets/")?;
    if parameter("format").or(parameter("output")).is_some() || path.contains("/gviz/") {
        return None;
    }
    let [gid, key] = ["gid", "resourcekey"].map(|name| parameter(name).unwrap_or_default());
    let parts: Vec<_> = path.split('/').skip_while(|&part| part != "d").collect();
    let download = match parts[..] {
        [_, "e", id, ..] if gid.is_empty() => format!("e/{id}/pub?output=csv"),
        [_, "e", id, ..] => format!("e/{id}/pub?output=csv{gid}&single=true"),
        [_, id, ..] => format!("{id}/export?format=csv{gid}"),
        _ => return None,
    };
    Some(format!("{origin}/spreadsheets/d/{download}{key}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copied_link_leads_to_its_tab_as_csv() {
        for (copied, download) in [
            ("d/ID/edit?usp=sharing", "d/ID/export?format=csv"),
            ("d/ID", "d/ID/export?format=csv"),
            ("d/ID/edit#gid=7", "d/ID/export?format=csv&gid=7"),
            ("d/ID/edit?gid=0#gid=7&range=B3", "d/ID/export?format=csv&gid=7"),
            ("u/1/d/ID/htmlview?resourcekey=K", "d/ID/export?format=csv&resourcekey=K"),
            ("d/e/ID/pubhtml", "d/e/ID/pub?output=csv"),
            ("d/e/ID/pubhtml?gid=7&single=true", "d/e/ID/pub?output=csv&gid=7&single=true"),
            ("d/e/ID/pub?output=xlsx", "d/e/ID/pub?output=xlsx"),
            ("d/ID/export?format=ods", "d/ID/export?format=ods"),
        ] {
            for scheme in ["https://", ""] {
                let link = Link::parse(&format!("{scheme}docs.google.com/spreadsheets/{copied}"));
                let expected = format!("https://docs.google.com/spreadsheets/{download}");
                assert_eq!(link.unwrap().download, expected);
            }
        }
        assert!(Link::parse("sheets/http.csv").is_none());
    }
}
