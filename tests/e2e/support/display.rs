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

    /// Waits for a window, and gives its id. A search fails if another window closes during it.
    pub fn find(&self, scratch: &Scratch, name: &str) -> String {
        let search = self.on(&format!("xdotool search --onlyvisible --limit 1 --name {name}"));
        let mut id = Vec::new();
        wait_until("the window shows", || {
            id = scratch.sh(&search).stdout;
            !id.is_empty()
        });
        String::from_utf8(id).unwrap().trim().into()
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
