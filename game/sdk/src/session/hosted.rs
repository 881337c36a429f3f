//! A game under `rec` or `play`, which order its steps and its pictures.

use super::Live;
use crate::{Error, Event, Frame, Game, Result};
use retake_runtime::{Manifest, PictureSink, Simulation};
use retake_wire::HandOver;
use retake_wire::{Folder, Hello, Integration, Layout, Link, Pacer, ProfileRow, Report, Settings};
use std::time::Instant;
use std::{env, mem, thread};

/// A tool that started this game. The game connects at its first frame, when it has loaded and
/// it is known whether it can save.
#[derive(Debug)]
pub struct Hosted {
    folder: Folder,
    pub settings: Settings,
    connection: Option<Connection>,
}

#[derive(Debug)]
struct Connection {
    host: Host,
    orders: retake_wire::FrameOrders,
    /// What keeps live play to real time, and when it began.
    pacer: Option<(Pacer, Instant)>,
    hand_over: HandOver,
    /// Whether a take is being written and lacks the snapshot that the game itself can watch it
    /// from.
    owes_first_snapshot: bool,
    snapshot: Vec<u8>,
}

#[derive(Debug)]
struct Host {
    link: Link,
    wants_profile: bool,
}

impl Hosted {
    pub fn new(folder: Folder) -> Result<Self> {
        let settings = folder.settings().map_err(Error::Tool)?;
        Ok(Self { folder, settings, connection: None })
    }

    /// Runs one step, or in live play as many as it takes to get to one that is shown. Returns
    /// `false` after the last.
    pub fn frame(&mut self, game: &mut dyn Game, live: &mut Live) -> Result<bool> {
        let connection = match &mut self.connection {
            Some(connection) => connection,
            none => {
                none.insert(Connection::open(&self.folder, &self.settings, game, &live.simulation)?)
            }
        };
        while connection.host.link.next_frame(&mut connection.orders).map_err(Error::Tool)? {
            let shown = connection.pace(live.simulation.frame());
            connection.step(game, live)?;
            connection.draw(game, live, shown)?;
            if live.simulation.has_quit() {
                break;
            } else if shown || connection.pacer.is_none() {
                return Ok(true);
            }
        }
        live.renderer.flush(game, &mut connection.host)?;
        connection.host.link.flush().map_err(Error::Tool)?;
        Ok(false)
    }
}

impl Connection {
    fn open(
        folder: &Folder,
        settings: &Settings,
        game: &dyn Game,
        simulation: &Simulation,
    ) -> Result<Self> {
        let manifest = Manifest::of(simulation.setup());
        let snapshot = simulation.snapshot_buffer(game);
        let hello = Hello {
            protocol: retake_wire::PROTOCOL,
            integration: Integration::Sdk,
            name: manifest.name.clone(),
            version: manifest.version.clone(),
            executable: env::current_exe().unwrap_or_default().to_string_lossy().into(),
            buttons: manifest.buttons.to_vec(),
            axes: manifest.axes.to_vec(),
            tweaks: manifest.tweaks.to_vec(),
            options: manifest.options.to_vec(),
            snapshots: snapshot.is_some(),
        };
        let mut link = Link::connect(folder, hello).map_err(Error::Tool)?;
        if settings.recording {
            for (hash, file) in manifest.sounds_in_memory() {
                link.report(&Report::SoundFile(hash, file.to_vec()));
                link.flush().map_err(Error::Tool)?;
            }
        }
        Ok(Self {
            host: Host { link, wants_profile: settings.profile },
            orders: retake_wire::FrameOrders::default(),
            pacer: settings.live.then(|| (Pacer::new(settings.rate), Instant::now())),
            hand_over: HandOver::of(settings),
            owes_first_snapshot: settings.recording,
            snapshot: snapshot.unwrap_or_default(),
        })
    }

    /// Waits until the next step is due. Returns whether the player is to see it.
    fn pace(&mut self, frame: Frame) -> bool {
        let Some((pacer, began)) = &mut self.pacer else { return false };
        let now = began.elapsed();
        let pace = self.hand_over.hurry(frame, now).unwrap_or_else(|| pacer.pace(now));
        if !pace.slipped.is_zero() {
            self.host.link.report(&Report::Slipped(pace.slipped.as_micros() as u64));
        }
        thread::sleep(pace.wait);
        pace.draw
    }

    fn step(&mut self, game: &mut dyn Game, live: &mut Live) -> Result<()> {
        let Live { simulation, devices, .. } = live;
        let (link, orders) = (&mut self.host.link, &mut self.orders);
        if let Some((frame, snapshot)) = orders.restore.take() {
            simulation.jump(game, frame, &snapshot.bytes)?;
        }
        let wants_snapshot = mem::take(&mut self.owes_first_snapshot) || orders.save;
        let is_about_to_be_replaced = matches!(orders.inputs.first(), Some(Event::Start(_)));
        if wants_snapshot && !is_about_to_be_replaced {
            simulation
                .report_snapshot(game, &mut self.snapshot, Event::Snapshot, |it| link.report(it));
        }
        orders.inputs.drain(..).try_for_each(|event| simulation.feed(game, event))?;
        let (is_live, frame) = (self.pacer.is_some(), simulation.frame());
        if is_live && frame == self.hand_over.countdown_from && frame > Frame(0) {
            simulation.resume_sounds(game);
        }
        // What the devices feed is how they differ from the game's input, which is the hand-over too.
        if is_live && frame >= self.hand_over.at {
            devices.feed(simulation, |input| link.report(input));
        } else {
            devices.discard();
        }
        link.report(&Report::Begin);
        let sent = if self.hand_over.is_counted(frame) { link.flush() } else { link.commit() };
        sent.map_err(Error::Tool)?;

        simulation.step(game, is_live && frame >= self.hand_over.countdown_from)?;
        simulation.report_step(|report| link.report(report));
        Ok(())
    }

    fn draw(&mut self, game: &mut dyn Game, live: &mut Live, shown: bool) -> Result<()> {
        let Some((&last, earlier)) = self.orders.draws.split_last() else {
            return if shown { live.renderer.show(game, 1.0) } else { Ok(()) };
        };
        for &blend in earlier {
            live.renderer.capture(game, &mut self.host, blend, false)?;
        }
        live.renderer.capture(game, &mut self.host, last, shown)
    }
}

impl PictureSink for Host {
    fn picture(&mut self, layout: Layout, fill: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        self.link.send_picture(layout, fill).map_err(Error::Tool)
    }

    fn profile(&mut self, row: &dyn Fn() -> ProfileRow) {
        if self.wants_profile {
            self.link.report(&Report::Profile(row()));
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // If the tool has gone, there is nobody left to tell.
        let _ = self.link.flush();
    }
}
