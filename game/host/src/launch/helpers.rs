//! The processes that a game needs if its window is not SDL's: a private X server, perhaps a session
//! bus and, in live play, a window on the user's desktop. Each is started when the game first
//! connects to its socket.

use super::{GameArgs, gpu, os};
use retake_format::Size;
use retake_wire::{
    FOLDER_VARIABLE, Folder, Listener, ROLE_VARIABLE, Redraw, Role, Settings, Stream,
};
use rustix::event::{PollFd, PollFlags, poll};
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::{env, fs};

/// The X server's screen can grow to this, for a window that is larger than the take's display.
const LARGEST_SCREEN: Size = Size::new(4096, 2304);

/// The helpers of one game. Dropping this ends them.
pub struct Helpers {
    /// The two ends of a socket that is closed to stop the threads.
    stop: Stream,
    stopped: Stream,
    threads: Vec<JoinHandle<()>>,
    fault: Arc<OnceLock<String>>,
}

impl Helpers {
    /// Listens for the game.
    pub fn offer(
        folder: &Folder,
        hook: &Path,
        settings: &Settings,
        game: &GameArgs,
    ) -> io::Result<Self> {
        let display = settings.rules.display;
        let drawn =
            settings.size.filter(|_| Redraw::of(settings).is_some_and(|it| it.way.is_seen()));
        let mut helpers =
            Self::offer_x_server(folder, hook, around(display, drawn.unwrap_or(display)))?;
        helpers.start(Role::Bus, session_bus(folder, hook)?, folder.bus_socket())?;
        if settings.live {
            fs::create_dir(folder.desktop().0)?;
            let mut command = own_program(Role::Desktop, folder, hook)?;
            // These may lead to another desktop than the user's.
            command.envs(game.environment.iter().cloned());
            helpers.start(Role::Desktop, command, folder.desktop_socket())?;
        }
        let (trial, hook, graphics) =
            (Folder(folder.0.join("gpu")), hook.to_owned(), game.graphics);
        helpers.on_call(folder.graphics_socket(), move |listener, stopped, fault| {
            let answer = match gpu::choose(graphics, || gpu::try_to_draw(&trial, &hook)) {
                Ok((uses_gpu, note)) => [&[uses_gpu.into()], note.as_bytes()].concat(),
                Err(error) => fault.set(error).map(|()| Vec::new()).unwrap_or_default(),
            };
            // A game that starts itself again asks again.
            while is_called(&listener, &stopped) {
                listener.accept()?.0.write_all(&answer)?;
            }
            Ok(())
        })?;
        Ok(helpers)
    }

    /// Listens only for a client of X.
    pub fn offer_x_server(folder: &Folder, hook: &Path, display: Size) -> io::Result<Self> {
        let (stop, stopped) = Stream::pair()?;
        let mut helpers = Self { stop, stopped, threads: Vec::new(), fault: Arc::default() };
        let mut command = x_server(folder, display)?;
        give_role(&mut command, Role::XServer, folder, hook);
        helpers.start(Role::XServer, command, folder.x_socket())?;
        Ok(helpers)
    }

    /// Why a helper that the game asked for is not running.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    /// Has a thread serve a socket, once somebody has connected to it.
    fn on_call(
        &mut self,
        socket: PathBuf,
        serve: impl FnOnce(Listener, Stream, &OnceLock<String>) -> io::Result<()> + Send + 'static,
    ) -> io::Result<()> {
        let (listener, stopped) = (Listener::bind(socket)?, self.stopped.try_clone()?);
        let fault = self.fault.clone();
        self.threads.push(thread::spawn(move || {
            if is_called(&listener, &stopped) {
                // The game notices that it has no answer.
                serve(listener, stopped, &fault).ok();
            }
        }));
        Ok(())
    }

    /// Starts a helper once it is called, with the listener as its standard input.
    fn start(&mut self, role: Role, mut command: Command, socket: PathBuf) -> io::Result<()> {
        self.on_call(socket, move |listener, mut stopped, fault| {
            let child = command.stdin(OwnedFd::from(listener)).stdout(Stdio::null()).spawn();
            let child = child.inspect_err(|error| _ = fault.set(describe(role, error)));
            // With the listener closed here, the game is refused if the helper is gone.
            drop(command);
            let mut child = child?;
            // Linux ends the helper with this thread, so it stays.
            stopped.read_to_end(&mut Vec::new()).ok();
            os::kill_all(&mut child);
            child.wait().map(drop)
        })
    }
}

/// Waits until somebody connects, or the helpers are stopped.
fn is_called(listener: &Listener, stopped: &Stream) -> bool {
    let mut files = [PollFd::new(listener, PollFlags::IN), PollFd::new(stopped, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut files, None)).is_ok() && !files[0].revents().is_empty()
}

/// The hook takes this program over before it begins, so any would do.
pub fn own_program(role: Role, folder: &Folder, hook: &Path) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    give_role(&mut command, role, folder, hook);
    Ok(command)
}

fn give_role(command: &mut Command, role: Role, folder: &Folder, hook: &Path) {
    command.env("LD_PRELOAD", hook).env(ROLE_VARIABLE, role.name()).env(FOLDER_VARIABLE, &folder.0);
    let name = command.get_program().to_owned();
    os::isolate(command, &name, false);
}

/// The least size that holds both.
fn around(one: Size, other: Size) -> Size {
    Size::new(one.width.max(other.width), one.height.max(other.height))
}

fn x_server(folder: &Folder, display: Size) -> io::Result<Command> {
    let screen = around(display, LARGEST_SCREEN);
    // The server has only the socket in the folder. Its number names no more than a temporary file,
    // which it must not share with another.
    let number = 10_000 + fs::metadata(&folder.0)?.ino() % 1_000_000_000;
    let mut command = Command::new("Xvfb");
    command.arg(format!(":{number}")).args(["-screen", "0", &format!("{screen}x24")]);
    command.args("-displayfd 1 -nolisten tcp -nolisten unix -noreset -dumbSched".split(' '));
    command.args(["-s", "0", "-dpi", "96"]).stderr(Stdio::null());
    Ok(command)
}

/// It has no services, so nothing of the user's desktop can be started through it.
fn session_bus(folder: &Folder, hook: &Path) -> io::Result<Command> {
    const CONFIGURATION: &str = r#"<busconfig><listen>systemd:</listen><policy context="default">
        <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
    </policy></busconfig>"#;
    fs::write(folder.0.join("bus.xml"), CONFIGURATION)?;
    let mut command = Command::new("dbus-daemon");
    command.current_dir(&folder.0).arg("--config-file=bus.xml").stderr(Stdio::null());
    give_role(&mut command, Role::Bus, folder, hook);
    Ok(command)
}

fn describe(role: Role, error: &io::Error) -> String {
    match (role, error.kind()) {
        (Role::XServer, io::ErrorKind::NotFound) => "the game opens its window through X, so Retake \
            needs Xvfb: install the package xvfb (Debian, Ubuntu), xorg-x11-server-Xvfb (Fedora) or \
            xorg-server-xvfb (Arch)"
            .into(),
        (Role::XServer, _) => format!("cannot start Xvfb: {error}"),
        (Role::Bus, _) => format!("the game needs the program dbus-daemon, which did not start: {error}"),
        _ => format!("cannot open the player's window: {error}"),
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        self.stop.shutdown(std::net::Shutdown::Both).ok();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
