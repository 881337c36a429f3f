//! `retake view`: a take in a browser, to watch it and to mark shots.
//!
//! The timeline comes from the take alone. The preview is rendered in the background, and the page in
//! `page/` decodes the frames that it needs. It asks `server.rs` for everything.
//!
//! This crate is internal to Retake.

mod buttons;
mod preview;
mod server;
mod shots;
mod timeline;

// For the fuzzer.
#[doc(hidden)]
pub use {server::admit, shots::Document};

use anyhow::{Context, Result, ensure};
use buttons::Buttons;
use preview::Preview;
use retake_cache::Cache;
use retake_frames::POLL_INTERVAL;
use retake_host::{CheckArgs, GameArgs};
use retake_shell::{Outcome, check_outputs, interrupt, is_standard_stream, note};
use server::Server;
use shots::ShotList;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

const EXAMPLE: &str = "\
It opens a page in your browser, and runs until Ctrl-C. Press I and O there to mark a shot.
`retake edit` makes a video of the marked shots.

Examples:
  retake view run.take -- chocolate-doom -iwad freedoom1.wad
  retake view run.take --shots trailer.csv --no-open -- retake web my-game/";

/// Watch a take in the browser, and mark shots in it
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The take to watch
    take: PathBuf,
    /// The shot list (CSV) that marked shots are added to
    #[arg(long, value_name = "FILE", default_value = "shots.csv")]
    shots: PathBuf,
    /// The port to listen on, at 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Look for the game's sound files in this folder first
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    #[command(flatten)]
    checks: CheckArgs,
    #[command(flatten)]
    game: GameArgs,
}

/// Serves the page until Ctrl-C.
pub fn run(args: Args) -> Result<Outcome> {
    for path in [&args.take, &args.shots] {
        let is_file = !is_standard_stream(path) && (path.is_file() || !path.exists());
        ensure!(is_file, "{} must be a file, not a pipe or a folder", path.display());
    }
    check_outputs([&args.shots], [args.take.clone(), args.game.program()?])?;
    let (take, timeline) = timeline::read(&args.take)?;
    let (take, cache) = (Arc::new(take), Cache::open()?);

    let port = args.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
    interrupt::catch();
    let (preview, buttons) = (Arc::new(Preview::default()), Arc::new(Buttons::new(&args)));
    let shots = Mutex::new(ShotList::new(&args.shots, take.clone()));
    let server = Server {
        take: take.clone(),
        timeline,
        preview: preview.clone(),
        shots,
        buttons: buttons.clone(),
    };
    let address = server.start(listener)?;
    writeln!(io::stdout(), "{address}")?;
    if !args.no_open {
        // Some openers return only when the browser closes.
        thread::spawn(move || {
            open::that(address)
                .map_err(|_| note("no browser could be started: open that address yourself"))
        });
    }
    note("press Ctrl-C to end");

    preview.render(&take, &args, &cache);
    while !interrupt::requested() {
        thread::sleep(POLL_INTERVAL);
    }
    buttons.wait();
    preview.close();
    Ok(Outcome::Done)
}

/// A request that has panicked must not fail all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
