//! The hook's own connection to the private server.

use crate::os::probe::Probe;
use crate::os::shared_clock::SharedClock;
use crate::os::{self, core};
use retake_events::Size;
use retake_hook_core::backend::ThreadProbe;
use std::os::unix::net::UnixStream;
use x11rb::connection::Connection;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, Window, WindowClass};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::{DefaultStream, RustConnection};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Server {
    pub x: RustConnection,
    pub root: Window,
    pub clock: SharedClock,
    pub largest: Size,
    process: Probe,
}

impl Server {
    /// This has the host start the server, if it is not yet running.
    pub fn connect() -> Result<Self> {
        let clock = SharedClock::open(os::folder())?;
        clock.set(core().clock.monotonic());
        let (stream, _) =
            DefaultStream::from_unix_stream(UnixStream::connect(os::folder().x_socket())?)?;
        let x = RustConnection::connect_to_stream(stream, 0)?;
        let probe = || Probe::of_process(clock.server()).ok_or("it has ended");
        core().workers.add_server(Box::new(probe()?));
        // A game that has grabbed the server would otherwise wait for us, and we for the server.
        x.xtest_grab_control(true)?;
        let root = x.setup().roots[0].root;
        x.randr_query_version(1, 3)?.reply()?;
        let range = x.randr_get_screen_size_range(root)?.reply()?;
        let largest = Size::new(range.max_width.into(), range.max_height.into());
        Ok(Self { root, largest, process: probe()?, x, clock })
    }

    /// Waits until it has done all that anyone has asked. A request wakes it before the write
    /// returns, so once it is asleep there is none left.
    pub fn wait_until_idle(&self) -> Result<()> {
        self.x.flush()?;
        for looks in 0.. {
            if self.process.is_blocked().ok_or("it has ended")? {
                break;
            }
            retake_hook_core::back_off(looks);
        }
        Ok(())
    }

    /// A window of the hook's own, which never shows.
    pub fn create_hidden_window(&self) -> Result<Window> {
        let (id, class) = (self.x.generate_id()?, WindowClass::INPUT_ONLY);
        self.x.create_window(0, id, self.root, 0, 0, 1, 1, 0, class, 0, &CreateWindowAux::new())?;
        Ok(id)
    }

    pub fn round_trip(&self) -> Result<()> {
        self.x.get_input_focus()?.reply()?;
        Ok(())
    }

    /// Acts as a device would: `kind` is a type of event, and `detail` its key or button.
    pub fn fake(&self, kind: u8, detail: u8, (x, y): (i32, i32)) -> Result<()> {
        let [x, y] = [x, y].map(|it| it.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        self.x.xtest_fake_input(kind, detail, x11rb::CURRENT_TIME, self.root, x, y, 0)?;
        Ok(())
    }
}
