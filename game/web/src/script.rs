//! Joining the modules in `script/` into the scripts that are injected.
//!
//! They share one scope, so each `import` must be one line, and no two may declare one name.

use retake_wire::Settings;
use serde_json::{Value, json};
use std::time::Duration;
use xxhash_rust::xxh64::xxh64;

macro_rules! modules {
    ($($name:literal)*) => { &[$(include_str!(concat!("../script/", $name, ".js"))),*] };
}

/// Each comes after those that it imports.
const WORKLET: &[&str] = modules!("patch" "entropy" "worklet");
const PIXEL_WRITER: &[&str] = modules!("patch" "pixel-writer");
const WORKER_START: &[&str] = modules!("patch" "worker-name");
const PAGE_START: &[&str] = modules!("patch");
const COMMON: &[&str] = modules!("notices" "profile" "tasks" "clock" "entropy" "requests");
const WORKER: &[&str] = modules!("worker");
const PAGE: &[&str] = modules!(
    "hash" "old-names" "elements" "messages" "surfaces" "drawing-buffer" "framebuffers" "canvas"
    "webgl" "worklets" "audio" "speaker" "media" "animations" "sole-canvas" "observers" "dom" "keys"
    "keyboard" "hover" "mouse" "pads" "player" "input" "window" "limits" "report" "page"
);

/// The scripts for a page that opens at some time of the game's.
pub struct Scripts {
    pub page: String,
    pub worker: String,
}

impl Scripts {
    pub fn new(settings: &Settings, start: Duration, tweaks: &str) -> Self {
        let word =
            |place: u64| xxh64(&start.as_nanos().to_le_bytes(), settings.seed ^ place) as u32;
        let mut given = json!({
            "seed": ([0, 1, 2, 3].map(word)),
            "start": milliseconds(start),
            "epoch": settings.rules.epoch_seconds.saturating_mul(1000),
            "live": settings.live,
        });
        let worker = join(&given, &[WORKER_START, COMMON, WORKER]);
        given["tweaks"] = tweaks.into();
        given["pixelWriter"] = join(&Value::Null, &[PIXEL_WRITER]).into();
        given["worklet"] = join(&given, &[WORKLET]).into();
        given["profile"] = settings.profile.into();
        let page = join(&given, &[PAGE_START, COMMON, PAGE]);
        Self {
            page: format!("if (window === top) {page}"),
            worker: format!(r#"if (name.startsWith('{{"retake"')) {worker}"#),
        }
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn join(settings: &Value, modules: &[&[&str]]) -> String {
    let lines = modules.iter().copied().flatten().flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    let body = Vec::from_iter(lines.map(|line| line.trim_start_matches("export "))).join("\n");
    format!(
        "(() => {{ \"use strict\"; const SETTINGS = {settings};\n{body}\n}})();\n//# sourceURL=retake"
    )
}
