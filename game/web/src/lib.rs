//! `retake web`: a browser game, as one more game to the host.
//!
//! It serves the game's folder, starts a browser, and injects the script in `script/`, which gives the
//! page a virtual clock. It then steps the page over the DevTools pipe as the host orders.
//!
//! This crate is internal to Retake.

#[doc(hidden)]
pub mod browser;
mod capture;
mod devtools;
mod emulation;
pub mod http;
mod input;
mod page;
mod pictures;
mod profile;
mod reporter;
mod requests;
mod script;
mod server;
mod session;
mod site;
mod step;

// For the fuzzer.
#[doc(hidden)]
pub use server::{find as find_file, part as part_of_file};

use anyhow::Result;
use browser::{Browser, Launch};
use retake_shell::Outcome;
use retake_wire::Folder;
use site::Site;
use std::ffi::OsString;

/// Run a browser game. Put this command after `--`, where the other tools expect a game
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  rec -o run.take -- retake web my-game/\n  \
                        retake render run.take -o run.mp4 -- retake web my-game/\n\n\
                        By itself, it opens the game without recording, and keeps the game's saves \
                        in $HOME/.retake-web.")]
pub struct Args {
    /// The game's folder, its HTML file, or an http:// or https:// address
    #[arg(value_name = "FOLDER|PAGE|URL")]
    game: OsString,

    /// The browser to run it in [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<OsString>,
}

/// Runs the game until its host stops it or, with no host, until its window is closed.
pub fn run(args: Args) -> Result<Outcome> {
    let site = Site::open(&args.game)?;
    let program = browser::find(args.browser.as_deref())?;
    let launch = Launch { program: &program, server_port: site.port, is_shown: true };
    if let Some(folder) = Folder::from_environment() {
        return session::run(&folder, &site, launch);
    }
    Browser::start(launch, &site.address)?.keep_storage()?;
    Ok(Outcome::Done)
}
