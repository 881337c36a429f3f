//! A page in a real Chromium, with a keyboard and a mouse. The benchmarks use it too.

use retake_web::browser::{Browser, Launch, find};
use serde_json::{Value, json};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(240);

pub struct Tab {
    browser: Browser,
    session: Option<String>,
    /// The page's exceptions, and what the browser has refused it.
    pub errors: Vec<String>,
}

impl Tab {
    /// An empty one, of 1280x720.
    pub fn new() -> Self {
        let launch = Launch { program: &find(None).unwrap(), server_port: None, is_shown: false };
        let mut browser = Browser::start(launch, "about:blank").unwrap();
        let target = browser.devtools.first_page().unwrap();
        let mut tab = Self { browser, session: None, errors: Vec::new() };
        let attached =
            tab.command("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        tab.session = attached["sessionId"].as_str().map(Into::into);
        let size = json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false });
        tab.command("Emulation.setDeviceMetricsOverride", size);
        tab.command("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        tab.command("Runtime.enable", json!({}));
        tab.command("Log.enable", json!({}));
        tab
    }

    #[track_caller]
    pub fn command(&mut self, method: &str, params: Value) -> Value {
        let devtools = &mut self.browser.devtools;
        let id = devtools.send(self.session.as_deref(), method, params).unwrap();
        loop {
            let message = devtools.receive(PATIENCE).unwrap().expect("the browser answers");
            if message.id == Some(id) {
                assert!(message.error.is_null(), "{method}: {}", message.error);
                return message.result;
            }
            if message.method == "Runtime.exceptionThrown"
                || message.params["entry"]["source"] == "security"
            {
                self.errors.push(message.params.to_string());
            }
        }
    }

    /// Returns once the page's scripts have run.
    pub fn open(&mut self, address: &str) {
        self.command("Page.navigate", json!({ "url": address }));
        self.until(&format!("location.href === {address:?} && document.readyState === 'complete'"));
    }

    /// The value of an expression, or of its promise. `$` finds an element.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let expression =
            format!("(async ($) => ({expression}))((it) => document.querySelector(it))");
        let call = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.command("Runtime.evaluate", call);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    /// Waits until an expression is true.
    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        let start = std::time::Instant::now();
        while self.eval(&format!("Boolean({condition})")) != true {
            if start.elapsed() > PATIENCE {
                let text = self.eval("document.body.innerText");
                panic!(
                    "gave up waiting until {condition}; the page says {text} and {:?}",
                    self.errors
                );
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Presses keys in turn. Each is named as `KeyboardEvent.key` has it, after any `Shift+` or `Ctrl+`.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ').map(|key| key.replace("Space", " ")) {
            let held = [("Ctrl+", 2), ("Shift+", 8)].into_iter().find(|it| key.starts_with(it.0));
            let (prefix, modifiers) = held.unwrap_or_default();
            for kind in ["keyDown", "keyUp"] {
                let event =
                    json!({ "type": kind, "key": key[prefix.len()..], "modifiers": modifiers });
                self.command("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// Clicks in the middle of an element's height, so far across it.
    #[track_caller]
    pub fn click(&mut self, selector: &str, across: f64) {
        let area = self.eval(&format!("$({selector:?}).getBoundingClientRect().toJSON()"));
        let [left, top, width, height] =
            ["x", "y", "width", "height"].map(|it| area[it].as_f64().unwrap());
        let (x, y) = (left + width * across, top + height / 2.0);
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.command("Input.dispatchMouseEvent", event);
        }
    }
}
