//! The countdown over the game's window. It is a window of its own, so it suits every kind of game
//! and is in no take. It has neither a frame nor the focus, and the mouse goes through it.

use anyhow::Result;
use retake_canvas::{Align, Canvas, Font, Pen, Typeface};
use retake_format::Size;
use x11rb::connection::Connection;
use x11rb::protocol::shape::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const SIDE: u16 = 112;
/// How far it is from the top of the game's window.
const MARGIN: i32 = 24;
/// Blue, green and red, as X has them.
const PLATE: [u8; 4] = [0x1c, 0x16, 0x14, 0xff];
const INK: [u8; 4] = [0x40, 0xb4, 0xff, 0xff];
const DEPTH: u8 = 24;

/// Where there is no X server, not even Wayland's, it shows nothing.
pub struct Countdown(Option<Badge>);

/// It goes with its connection.
struct Badge {
    x: RustConnection,
    root: xproto::Window,
    window: xproto::Window,
    background: xproto::Pixmap,
    context: xproto::Gcontext,
}

impl Countdown {
    pub fn open() -> Self {
        Self(Badge::open().ok())
    }

    pub fn show(&mut self, seconds: u64) {
        self.0.take_if(|badge| badge.show(seconds).is_err());
    }
}

impl Badge {
    fn open() -> Result<Self> {
        let (x, screen) = x11rb::connect(None)?;
        let root = x.setup().roots[screen].root;
        let (window, background, context) = (x.generate_id()?, x.generate_id()?, x.generate_id()?);
        let (class, values) = (xproto::WindowClass::INPUT_OUTPUT, xproto::CreateWindowAux::new());
        let unmanaged = values.override_redirect(1);
        x.create_window(0, window, root, 0, 0, SIDE, SIDE, 0, class, 0, &unmanaged)?;
        let (name, text) = (xproto::AtomEnum::WM_NAME, xproto::AtomEnum::STRING);
        x.change_property8(xproto::PropMode::REPLACE, window, name, text, b"Retake countdown")?;
        let unsorted = xproto::ClipOrdering::UNSORTED;
        x.shape_rectangles(shape::SO::SET, shape::SK::INPUT, unsorted, window, 0, 0, &[])?;
        x.create_pixmap(DEPTH, background, root, SIDE, SIDE)?;
        x.create_gc(context, background, &xproto::CreateGCAux::new())?;
        Ok(Self { x, root, window, background, context })
    }

    fn show(&self, seconds: u64) -> Result<()> {
        let Self { ref x, window, background, context, .. } = *self;
        let (size, side) = (Size::new(SIDE.into(), SIDE.into()), f32::from(SIDE));
        let mut pixels = PLATE.repeat(size.pixels());
        let pen = Pen { size: side * 0.8, colour: INK, align: Align::Centre };
        let (mut canvas, number) = (Canvas::new(&mut pixels, size), seconds.to_string());
        Font::new(Typeface::Racing).draw(&mut canvas, &number, side / 2.0, side * 0.79, pen);
        let format = xproto::ImageFormat::Z_PIXMAP;
        x.put_image(format, background, context, SIDE, SIDE, 0, 0, 0, DEPTH, &pixels)?;
        // The server repaints a background by itself.
        let values = xproto::ChangeWindowAttributesAux::new().background_pixmap(background);
        x.change_window_attributes(window, &values)?;

        let focus = x.get_input_focus()?.reply()?.focus;
        let (left, top) = self.place_in(focus).or_else(|_| self.place_in(self.root))?;
        let place = xproto::ConfigureWindowAux::new().x(left).y(top);
        x.configure_window(window, &place.stack_mode(xproto::StackMode::ABOVE))?;
        x.map_window(window)?;
        x.clear_area(false, window, 0, 0, 0, 0)?;
        Ok(x.sync()?)
    }

    /// At the top of a window, in the middle.
    fn place_in(&self, window: xproto::Window) -> Result<(i32, i32)> {
        let width = self.x.get_geometry(window)?.reply()?.width;
        // Some toolkits keep the focus in a speck of a window.
        anyhow::ensure!(width >= SIDE);
        let corner = self.x.translate_coordinates(window, self.root, 0, 0)?.reply()?;
        let left = i32::from(corner.dst_x) + i32::from(width - SIDE) / 2;
        Ok((left, i32::from(corner.dst_y) + MARGIN))
    }
}
