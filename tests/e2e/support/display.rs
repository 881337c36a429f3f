//! A private X server, for tests of live play.

use super::{Background, Scratch, wait_until};

/// An Xvfb of 1280x720, which ends when this is dropped.
pub struct Display(Background);

impl Display {
    pub fn start(scratch: &Scratch) -> Self {
        let server = scratch.spawn("exec Xvfb -displayfd 1 -screen 0 1280x720x24 -noreset");
        wait_until("Xvfb is ready", || {
            assert!(!server.stderr().contains("not found"), "Xvfb is missing: run `make test`");
            server.stdout().ends_with(b"\n")
        });
        Self(server)
    }

    /// Waits for a window, and runs a script in which `$window` is its id, until that succeeds. A
    /// search fails if another window closes during it, and SDL may replace the window that was found.
    pub fn on_window(&self, scratch: &Scratch, name: &str, script: &str) {
        let find = format!("window=$(xdotool search --onlyvisible --limit 1 --name '{name}')");
        let script = self.on(&format!("{find} && {script}"));
        wait_until(&script, || scratch.sh(&script).code == 0);
    }

    /// The same, for xdotool's commands.
    pub fn act(&self, scratch: &Scratch, name: &str, commands: &str) {
        self.on_window(scratch, name, &format!("xdotool {commands}"));
    }

    /// A script that runs on this display.
    pub fn on(&self, script: &str) -> String {
        let number = String::from_utf8(self.0.stdout()).unwrap();
        format!("export DISPLAY=:{}; {script}", number.trim())
    }
}

impl Drop for Display {
    /// Asks first, so that the server removes its socket.
    fn drop(&mut self) {
        self.0.stop();
    }
}
