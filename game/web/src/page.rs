//! The game's page in a browser, and the script's functions in it.

use crate::browser::{Browser, Launch};
use crate::devtools::{Closed, Message};
use crate::emulation;
use crate::profile::Profiler;
use crate::requests::Requests;
use crate::script::Scripts;
use crate::step::{Step, Stepped};
use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use retake_events::{Locale, Size};
use retake_wire::Settings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::mem;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The page that a browser starts on.
const BLANK: &str = "data:text/html,";
/// As long as the script waits for a load.
const LOAD_PATIENCE: Duration = Duration::from_secs(20);
/// Nothing tells when an imported module has been compiled, and has asked for its own imports.
const COMPILING: Duration = Duration::from_millis(50);
/// A step that takes longer may never end.
const SLOW_STEP: Duration = Duration::from_secs(5);

pub struct Page {
    pub requests: Requests,
    pub profiler: Profiler,
    /// Whether what it prints is passed on.
    pub prints: bool,
    /// The size of its viewport, and the device's pixels for one of those.
    pub size: Size,
    pub scale: f64,
    browser: Browser,
    settings: Settings,
    /// As JSON, for the next page that opens.
    tweaks: String,
    session: Option<String>,
    /// The names that DevTools has given the injected script, and the object with its functions.
    script: Value,
    functions: Value,
    worker_script: String,
    has_navigated: bool,
}

impl Page {
    /// Starts a browser, and the page's loading. The page's clock stands still until its first step.
    pub fn open(
        launch: Launch,
        address: &str,
        settings: &Settings,
        locale: &Locale,
        tweaks: &str,
        scale: f64,
    ) -> Result<Self> {
        let mut page = Self {
            requests: Requests::new(address),
            profiler: Profiler::default(),
            prints: true,
            size: settings.rules.display,
            scale,
            browser: Browser::start(launch, BLANK)?,
            settings: settings.clone(),
            tweaks: tweaks.into(),
            session: None,
            script: Value::Null,
            functions: Value::Null,
            worker_script: String::new(),
            has_navigated: false,
        };
        if let Err(error) = page.attach().and_then(|()| page.pin(locale)) {
            let name = launch.program.display();
            bail!("{name} did not start: {error:#}{}", page.browser.last_words());
        }
        page.go_to(address, Duration::ZERO)?;
        Ok(page)
    }

    fn attach(&mut self) -> Result<()> {
        let target = self.browser.devtools.first_page()?;
        let attached =
            self.command("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))?;
        self.session = attached["sessionId"].as_str().map(Into::into);
        Ok(())
    }

    fn pin(&mut self, locale: &Locale) -> Result<()> {
        let watching = [
            ("Page.enable", json!({})),
            ("Inspector.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 })),
            (
                "Target.setAutoAttach",
                json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }),
            ),
        ];
        for (method, params) in watching.into_iter().chain(emulation::commands(locale)) {
            self.command(method, params)?;
        }
        if self.settings.profile {
            self.command("Performance.enable", json!({ "timeDomain": "threadTicks" }))?;
        }
        self.resize(self.size)
    }

    pub fn resize(&mut self, size: Size) -> Result<()> {
        self.size = size;
        let (Size { width, height }, screen) = (size, self.settings.rules.display);
        if self.settings.live {
            let window = self.command("Browser.getWindowForTarget", json!({}))?["windowId"].take();
            // Older browsers lack this, and then the player sizes the window.
            let contents = json!({ "windowId": window, "width": width, "height": height });
            self.command("Browser.setContentsSize", contents).ok();
        }
        let metrics = json!({
            "width": width, "height": height, "deviceScaleFactor": self.scale, "mobile": false,
            "screenWidth": screen.width, "screenHeight": screen.height,
        });
        self.command("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    /// Opens another page, at a time of the game's.
    pub fn go_to(&mut self, address: &str, now: Duration) -> Result<()> {
        if !self.script.is_null() {
            self.command("Page.removeScriptToEvaluateOnNewDocument", self.script.clone())?;
        }
        let Scripts { page, worker } = Scripts::new(&self.settings, now, &self.tweaks);
        self.script =
            self.command("Page.addScriptToEvaluateOnNewDocument", json!({ "source": page }))?;
        (self.worker_script, self.has_navigated) = (worker, false);
        let mut answer = self.command("Page.navigate", json!({ "url": address }))?;
        if let Some(error) = answer["errorText"].as_str() {
            let advice = match error {
                "net::ERR_ABORTED" => ". It is not a web page: if it is an archive, unpack it",
                "net::ERR_CONNECTION_REFUSED" => ". Start the game's server first",
                _ => "",
            };
            bail!("cannot open {address}: {error}{advice}");
        }
        // The address that is open already only scrolls to its fragment.
        if answer["loaderId"].is_null() {
            self.command("Page.reload", json!({}))?;
        }
        while !self.has_navigated {
            self.receive(Duration::MAX)?;
        }
        answer = self.command(
            "Runtime.evaluate",
            json!({ "expression": "globalThis[Symbol.for('retake')]" }),
        )?;
        self.functions = answer["result"]["objectId"].take();
        ensure!(self.functions.is_string(), "Retake's script did not start in {address}");
        Ok(())
    }

    /// Runs a frame. `is_slow` is told if that goes on for long, unless a video is being made.
    pub fn step(&mut self, step: &Step, is_slow: impl FnOnce() -> Result<()>) -> Result<Stepped> {
        step.tweaks.iter().for_each(|json| self.tweaks.clone_from(json));
        if self.settings.profile && !self.profiler.begin_frame() {
            self.browser.devtools.send(None, "SystemInfo.getProcessInfo", json!({}))?;
        }
        let id = self.start_call("begin", json!(step))?;
        let patience = self.settings.first_draw.map_or(SLOW_STEP, |_| Duration::MAX);
        let answer = match self.answer(id, patience)? {
            None => is_slow().and_then(|()| self.answer(id, Duration::MAX))?,
            answer => answer,
        };
        returned::<()>(answer.unwrap_or_default())?;
        self.wait_for_requests()?;
        self.call("end", json!({ "frame": step.frame, "rate": step.rate }))
    }

    fn wait_for_requests(&mut self) -> Result<()> {
        let start = Instant::now();
        while !self.requests.are_done() || self.requests.has_new_script {
            let has_come = self.requests.are_done() && mem::take(&mut self.requests.has_new_script);
            self.hear_events(if has_come { COMPILING } else { Duration::from_millis(1) })?;
            if start.elapsed() > LOAD_PATIENCE {
                self.requests.give_up();
                break;
            }
        }
        Ok(())
    }

    /// Deals with what the browser says for so long.
    fn hear_events(&mut self, length: Duration) -> Result<()> {
        let start = Instant::now();
        while self.receive(length.saturating_sub(start.elapsed()))?.is_some() {}
        Ok(())
    }

    /// Calls one of the functions in `page.js`.
    pub fn call<T: DeserializeOwned>(&mut self, name: &str, argument: Value) -> Result<T> {
        let id = self.start_call(name, argument)?;
        returned(self.answer(id, Duration::MAX)?.unwrap_or_default())
    }

    fn start_call(&mut self, name: &str, argument: Value) -> Result<u64> {
        let call = json!({
            "objectId": self.functions,
            "functionDeclaration": "function (name, argument) { return this[name](argument) }",
            "arguments": [{ "value": name }, { "value": argument }],
            "awaitPromise": true,
            "returnByValue": true,
        });
        self.browser.devtools.send(self.session.as_deref(), "Runtime.callFunctionOn", call)
    }

    /// Frees what its scripts have dropped.
    pub fn collect_garbage(&mut self) -> Result<()> {
        self.command("HeapProfiler.collectGarbage", json!({})).map(drop)
    }

    /// The folder of its storage buckets.
    pub fn buckets(&self) -> PathBuf {
        self.browser.buckets()
    }

    /// All that it shows, as a PNG.
    pub fn screenshot(&mut self) -> Result<Vec<u8>> {
        let answer = self.command("Page.captureScreenshot", json!({ "optimizeForSpeed": true }))?;
        Ok(BASE64_STANDARD.decode(answer["data"].as_str().unwrap_or_default())?)
    }

    fn command(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.browser.devtools.send(self.session.as_deref(), method, params)?;
        let answer = self
            .answer(id, Duration::MAX)
            .with_context(|| format!("the browser failed at {method}"));
        Ok(answer?.unwrap_or_default())
    }

    /// The answer to a command, if it comes in time.
    fn answer(&mut self, id: u64, patience: Duration) -> Result<Option<Value>> {
        let start = Instant::now();
        while let Some(message) = self.receive(patience.saturating_sub(start.elapsed()))? {
            if message.id == Some(id) {
                if let Some(error) = message.error["message"].as_str() {
                    // A window that is closing fails its commands before it tells of its end.
                    while self.receive(Duration::from_millis(500))?.is_some() {}
                    bail!("{error}");
                }
                return Ok(Some(message.result));
            }
        }
        Ok(None)
    }

    /// The next message, which has been dealt with if it is an event.
    fn receive(&mut self, patience: Duration) -> Result<Option<Message>> {
        let Some(message) = self.browser.devtools.receive(patience)? else { return Ok(None) };
        let details = &message.params;
        self.profiler.find_gpu_process(&message.result);
        match message.method.split_once('.').unwrap_or_default() {
            ("Performance", "metrics") => self.profiler.note(details),
            ("Network", event) => self.requests.note(event, details),
            ("Page", "frameNavigated") => {
                let frame = &details["frame"];
                self.has_navigated |= frame["parentId"].is_null() && frame["url"] != BLANK;
            }
            ("Runtime", "consoleAPICalled") if self.prints => eprintln!("{}", printed(details)),
            ("Target", "attachedToTarget") if details["waitingForDebugger"] == true => {
                let is_worker = details["targetInfo"]["type"] == "worker";
                self.start_target(details["sessionId"].as_str(), is_worker)?;
            }
            ("Debugger", "paused") => {
                let (devtools, worker) =
                    (&mut self.browser.devtools, message.session_id.as_deref());
                devtools.send(
                    worker,
                    "Runtime.evaluate",
                    json!({ "expression": self.worker_script }),
                )?;
                devtools.send(worker, "Debugger.disable", json!({}))?;
            }
            ("Inspector", "targetCrashed") => bail!("the page crashed"),
            ("Inspector", "detached") => bail!(Closed),
            _ => {}
        }
        Ok(Some(message))
    }

    /// A worker has few of its globals yet, so it is paused again at its first statement.
    fn start_target(&mut self, session: Option<&str>, is_worker: bool) -> Result<()> {
        let devtools = &mut self.browser.devtools;
        if is_worker {
            devtools.send(session, "Debugger.enable", json!({}))?;
            let first = json!({ "eventName": "scriptFirstStatement" });
            devtools.send(session, "EventBreakpoints.setInstrumentationBreakpoint", first)?;
        }
        devtools.send(session, "Runtime.runIfWaitingForDebugger", json!({})).map(drop)
    }
}

fn returned<T: DeserializeOwned>(mut answer: Value) -> Result<T> {
    if let Some(fault) = answer["exceptionDetails"]["exception"]["description"].as_str() {
        bail!("Retake's script failed in the page: {fault}");
    }
    Ok(serde_json::from_value(answer["result"]["value"].take())?)
}

/// The line of a call of `console.log` or its like.
fn printed(call: &Value) -> String {
    let words = call["args"].as_array().into_iter().flatten().map(|it| {
        let text = it["value"].as_str().or(it["description"].as_str());
        text.map_or_else(|| it["value"].to_string(), Into::into)
    });
    let words = Vec::from_iter(words);
    // Each `%c` takes a style from the words that follow.
    let styles = words.first().map_or(0, |format: &String| format.matches("%c").count());
    let format = words.iter().take(1).map(|format| format.replace("%c", ""));
    Vec::from_iter(format.chain(words.iter().skip(1 + styles).cloned())).join(" ")
}
