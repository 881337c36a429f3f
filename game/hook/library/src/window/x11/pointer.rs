//! The take's mouse, as the server's pointer, and what the game does with that.

use super::server::{Result, Server};
use super::{scale_by, seen_scale};
use crate::os::core;
use crate::window::route::{Route, route};
use retake_events::{MouseButton, MouseMove, Size, Wheel};
use retake_hook_core::screen::Shape;
use retake_wire::{CursorImage, Scale, Way};
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::{ConnectionExt as _, CursorNotifyMask};
use x11rb::protocol::xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, MOTION_NOTIFY_EVENT};
use x11rb::protocol::xproto::{ConnectionExt, EventMask, GrabMode, GrabStatus, Window};
use x11rb::{CURRENT_TIME, NONE};

/// More notches than a hand can turn in one frame.
const MAX_NOTCHES: u32 = 100;

pub struct Pointer {
    /// A window that never shows.
    hidden: Window,
    /// That of the cursor that a window has unless it asks for another.
    usual_serial: u32,
    cursor_changed: bool,
    /// If it is not the usual one.
    pub cursor: Option<CursorImage>,
    /// Where the take has put it.
    at: (i32, i32),
    buttons_down: u32,
    /// Whether the game reads only how far it moves.
    pub is_captured: bool,
    is_warped: bool,
}

impl Pointer {
    pub fn new(server: &Server) -> Result<Self> {
        let Server { x, root, .. } = server;
        let hidden = server.create_hidden_window()?;
        server.fake(MOTION_NOTIFY_EVENT, 0, (0, 0))?;
        x.xfixes_query_version(5, 0)?.reply()?;
        x.xfixes_select_cursor_input(*root, CursorNotifyMask::DISPLAY_CURSOR)?;
        let usual_serial = x.xfixes_get_cursor_image()?.reply().map_or(0, |it| it.cursor_serial);
        Ok(Self {
            hidden,
            usual_serial,
            cursor_changed: false,
            cursor: None,
            at: (0, 0),
            buttons_down: 0,
            is_captured: false,
            is_warped: false,
        })
    }

    pub fn note(&mut self, event: &Event) {
        self.cursor_changed |= matches!(event, Event::XfixesCursorNotify(_));
    }

    /// A game captures the mouse by hiding the cursor, and then grabbing the pointer or moving it.
    pub fn watch(&mut self, server: &Server) -> Result<()> {
        if std::mem::take(&mut self.cursor_changed) {
            let image = server.x.xfixes_get_cursor_image()?.reply().ok();
            self.cursor = image.filter(|it| it.cursor_serial != self.usual_serial).map(|it| {
                let size = Size::new(it.width.into(), it.height.into());
                CursorImage { size, x: it.xhot.into(), y: it.yhot.into(), pixels: it.cursor_image }
            });
            // SDL tells of its own cursor.
            if route() == Route::Server {
                let mut screen = core().screen.lock();
                match self.cursor.clone() {
                    Some(image) if scale_by(Way::Dpi) != Scale::ONE => {
                        screen.set_large_cursor(image)
                    }
                    image => screen.set_cursor(image.or_else(|| Some(Shape::Arrow.image()))),
                }
            }
        }
        if !self.cursor.as_ref().is_some_and(|it| it.pixels.iter().all(|pixel| pixel >> 24 == 0)) {
            (self.is_captured, self.is_warped) = (false, false);
        } else if self.buttons_down == 0 {
            // A held button is a grab too. This one cannot succeed, so the game sees nothing of it.
            let (mode, events) = (GrabMode::ASYNC, EventMask::NO_EVENT);
            let grab = server.x.grab_pointer(
                false,
                self.hidden,
                events,
                mode,
                mode,
                NONE,
                NONE,
                CURRENT_TIME,
            )?;
            let is_moved = self.position(server)? != self.at;
            let is_grabbed = grab.reply()?.status == GrabStatus::ALREADY_GRABBED;
            self.is_warped = !is_grabbed && (self.is_warped || is_moved && !self.is_captured);
            self.is_captured = is_grabbed || self.is_warped;
        }
        Ok(())
    }

    pub fn move_by(
        &mut self,
        server: &Server,
        MouseMove { x, y, dx, dy }: MouseMove,
    ) -> Result<()> {
        // A toolkit does not scale raw motion by the dots to the inch.
        let (scale, x, y) =
            if self.is_captured { (scale_by(Way::Window), dx, dy) } else { (seen_scale(), x, y) };
        let motion = (scale.up(x), scale.up(y));
        server.fake(MOTION_NOTIFY_EVENT, self.is_captured.into(), motion)?;
        self.at = self.position(server)?;
        Ok(())
    }

    pub fn click(
        &mut self,
        server: &Server,
        MouseButton { button, down }: MouseButton,
    ) -> Result<()> {
        // X has the wheel's four ways between the third button and the fourth.
        let button = if button > 3 { button.saturating_add(4) } else { button };
        if !(1..=10).contains(&button) || (self.buttons_down >> button & 1 != 0) == down {
            return Ok(());
        }
        self.buttons_down ^= 1 << button;
        server.fake(if down { BUTTON_PRESS_EVENT } else { BUTTON_RELEASE_EVENT }, button, (0, 0))
    }

    pub fn scroll(&self, server: &Server, Wheel { dx, dy }: Wheel) -> Result<()> {
        for (button, notches) in
            [(if dy > 0 { 4 } else { 5 }, dy), (if dx < 0 { 6 } else { 7 }, dx)]
        {
            for _ in 0..notches.unsigned_abs().min(MAX_NOTCHES) {
                server.fake(BUTTON_PRESS_EVENT, button, (0, 0))?;
                server.fake(BUTTON_RELEASE_EVENT, button, (0, 0))?;
            }
        }
        Ok(())
    }

    fn position(&self, server: &Server) -> Result<(i32, i32)> {
        let pointer = server.x.query_pointer(server.root)?.reply()?;
        Ok((pointer.root_x.into(), pointer.root_y.into()))
    }
}
