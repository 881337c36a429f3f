//! A browser's process, with a profile of its own.

mod find;
mod os;
mod storage;

pub use find::find;

use crate::devtools::DevTools;
use crate::server;
use anyhow::{Context, Result, ensure};
use retake_shell::ScratchFolder;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{env, io};

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    // It must ask nothing of the user, and nothing of the network.
    "--no-first-run",
    "--test-type",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-sync",
    "--no-pings",
    "--disable-features=AutofillServerCommunication,BackForwardCache,MediaRouter,NetworkTimeServiceQuerying,\
     OptimizationHints,SpareRendererForSitePerProcess,Translate,WebUIOmniboxAimPopup,WebUIOmniboxPopup",
    // Unless it is told that the machine is too slow for an AI model, it starts a process to find out.
    "--optimization-guide-performance-class=2",
    // A page that is covered or slow goes on as any other.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-gpu-watchdog",
    // There is a mouse, even with no window.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--autoplay-policy=no-user-gesture-required",
    // With no graphics card, WebGL is drawn in software.
    "--enable-unsafe-swiftshader",
    // Text measures the same with a window and with none.
    "--font-render-hinting=slight",
    "--force-color-profile=srgb",
];

/// A picture must be whole when it is taken, and the same each time.
const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--mute-audio",
    "--disable-checker-imaging",
    "--disable-gpu-compositing",
    "--disable-lcd-text",
    "--disable-partial-raster",
    "--disable-threaded-animation",
];

/// The host's variables, which would load the hook into the browser.
const HOOK_VARIABLES: [&str; 2] = ["LD_PRELOAD", retake_wire::FOLDER_VARIABLE];
const LOG: &str = "log";
const LAST_WORDS: usize = 5;

/// How to start one.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Path,
    pub server_port: Option<u16>,
    pub is_shown: bool,
}

/// Dropping it ends the browser.
pub struct Browser {
    pub devtools: DevTools,
    process: Child,
    profile: ScratchFolder,
}

impl Browser {
    /// Starts it on a page.
    pub fn start(launch: Launch, address: &str) -> Result<Self> {
        ensure!(
            !launch.is_shown || retake_host::has_display(),
            "there is no display to play on: set DISPLAY, or record with `rec --script` or \
             `rec --headless`"
        );
        let profile = env::temp_dir().canonicalize().and_then(|it| ScratchFolder::new_in(&it));
        let profile = profile.context("cannot make the browser's profile")?;
        storage::restore(profile.path()).context("cannot copy the page's storage from the home")?;
        let mut command = Command::new(launch.program);
        let mut profile_flag = OsString::from("--user-data-dir=");
        profile_flag.push(profile.path());
        command.args(FLAGS).arg(profile_flag);
        let rule = |port| format!("--host-resolver-rules=MAP {} 127.0.0.1:{port}", server::HOST);
        command.args(launch.server_port.map(rule));
        if launch.is_shown {
            command.arg(format!("--app={address}"));
        } else {
            command.args(HEADLESS_FLAGS).arg(address);
        }
        for name in HOOK_VARIABLES {
            command.env_remove(name);
        }
        // Behind a launcher, the hook has led these through a descriptor that the browser would close.
        let pinned =
            env::vars_os().filter(|(_, path)| Path::new(path).starts_with("/proc/self/fd"));
        command.envs(pinned.map(|(name, path)| (name, fs::canonicalize(path).unwrap_or_default())));
        // It puts a socket in its temporary folder, and a socket's path must be short.
        command.current_dir(profile.path()).env("TMPDIR", ".");
        let log = File::create(profile.path().join(LOG))?;
        command.stdout(log.try_clone()?).stderr(log);
        let ((its_input, our_output), (our_input, its_output)) = (io::pipe()?, io::pipe()?);
        let process = os::spawn(command, its_input, its_output);
        let process =
            process.with_context(|| format!("cannot run {}", launch.program.display()))?;
        Ok(Self { devtools: DevTools::new(our_input, our_output), process, profile })
    }

    /// Waits until the player closes it, and copies what the page has stored into the home.
    pub fn keep_storage(mut self) -> Result<()> {
        ensure!(self.process.wait()?.success(), "the browser failed{}", self.last_words());
        storage::keep(self.profile.path()).context("cannot keep the page's storage in the home")
    }

    /// The folder of its pages' storage buckets.
    pub fn buckets(&self) -> PathBuf {
        storage::buckets(self.profile.path())
    }

    /// The last lines that it has printed, each after a line break.
    pub fn last_words(&self) -> String {
        let log = fs::read(self.profile.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines = Vec::from_iter(log.lines());
        lines[lines.len().saturating_sub(LAST_WORDS)..].iter().flat_map(|it| ["\n", it]).collect()
    }
}

impl Drop for Browser {
    /// Its other processes end with this one.
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
