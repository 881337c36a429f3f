//! The window manager. It draws nothing and holds up no request: it keeps the game's main window
//! in the screen's corner, gives out the focus, and answers what toolkits ask of a desktop.

use super::server::{Result, Server};
use super::{scale_by, screen, seen_scale};
use crate::os::core;
use retake_events::{Size, Window as Change};
use retake_wire::Way;
use x11rb::properties::WmSizeHints;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent};
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, EventMask};
use x11rb::protocol::xproto::{InputFocus, PropMode, Window};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        UTF8_STRING, WM_STATE, WM_PROTOCOLS, WM_DELETE_WINDOW, _NET_SUPPORTED,
        _NET_SUPPORTING_WM_CHECK, _NET_ACTIVE_WINDOW, _NET_FRAME_EXTENTS, _NET_REQUEST_FRAME_EXTENTS,
        _NET_WM_NAME, _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN, _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
    }
}

/// A game that answers each new size with its own, or with a new window, would never stop.
const MOST_ENLARGEMENTS: u32 = 8;

pub struct Manager {
    atoms: Atoms,
    screen: Size,
    /// The game's windows that show, oldest first. Menus and tips are not among them.
    windows: Vec<Managed>,
    has_focus: bool,
    focused: Window,
    /// The size that the player last gave the main window.
    players_size: Option<Size>,
    enlargements: u32,
    pub title: String,
    pub is_resizable: bool,
}

#[derive(Clone, Copy)]
struct Managed {
    id: Window,
    at: (i32, i32),
    size: Size,
    /// While it fills the screen, the size to go back to.
    windowed_size: Option<Size>,
    /// The size that the manager has last given it.
    given: Option<Size>,
}

impl Manager {
    pub fn new(server: &Server) -> Result<Self> {
        let Server { x, root, .. } = server;
        let atoms = Atoms::new(x)?.reply()?;
        let events = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        x.change_window_attributes(*root, &events)?;
        let own = server.create_hidden_window()?;
        x.change_property8(
            PropMode::REPLACE,
            own,
            atoms._NET_WM_NAME,
            atoms.UTF8_STRING,
            b"Retake",
        )?;
        for window in [own, *root] {
            set(server, window, atoms._NET_SUPPORTING_WM_CHECK, AtomEnum::WINDOW, &[own])?;
        }
        let supported = [
            atoms._NET_ACTIVE_WINDOW,
            atoms._NET_FRAME_EXTENTS,
            atoms._NET_WM_STATE,
            atoms._NET_WM_STATE_FULLSCREEN,
            atoms._NET_WM_STATE_MAXIMIZED_HORZ,
            atoms._NET_WM_STATE_MAXIMIZED_VERT,
        ];
        set(server, *root, atoms._NET_SUPPORTED, AtomEnum::ATOM, &supported)?;
        x.set_input_focus(InputFocus::NONE, NONE, CURRENT_TIME)?;
        let screen = screen::begin(server)?;
        Ok(Self {
            atoms,
            screen,
            windows: Vec::new(),
            has_focus: true,
            focused: NONE,
            players_size: None,
            enlargements: 0,
            title: String::new(),
            is_resizable: false,
        })
    }

    /// The largest window, and of equal ones the newest. One of a single pixel is a placeholder.
    fn main(&self) -> Option<Managed> {
        self.windows
            .iter()
            .copied()
            .filter(|it| it.size.pixels() > 1)
            .max_by_key(|it| it.size.pixels())
    }

    /// The size of the picture, which is the part of the screen that the main window covers.
    pub fn main_size(&self) -> Option<Size> {
        let Size { width, height } = self.main()?.size;
        Some(Size::new(width.min(self.screen.width), height.min(self.screen.height)))
    }

    /// That size, unless it was the player's doing.
    pub fn games_own_size(&self) -> Option<Size> {
        self.main_size().filter(|&size| Some(size) != self.players_size)
    }

    /// Says whether the event was the manager's business.
    pub fn handle(&mut self, server: &Server, event: &Event) -> Result<bool> {
        match event {
            Event::MapNotify(it) => self.adopt(server, it.window, it.override_redirect)?,
            Event::UnmapNotify(it) => self.windows.retain(|window| window.id != it.window),
            Event::ConfigureNotify(it) => {
                let Some(window) = self.find(it.window) else { return Ok(false) };
                window.at = (it.x.into(), it.y.into());
                let size = Size::new(it.width.into(), it.height.into());
                if std::mem::replace(&mut window.size, size) != size && window.given != Some(size) {
                    window.given = None;
                }
            }
            Event::ClientMessage(it) if it.type_ == self.atoms._NET_REQUEST_FRAME_EXTENTS => {
                set(server, it.window, self.atoms._NET_FRAME_EXTENTS, AtomEnum::CARDINAL, &[0; 4])?;
            }
            Event::ClientMessage(it) if it.type_ == self.atoms._NET_WM_STATE => {
                let [action, first, second, ..] = it.data.as_data32();
                self.change_state(server, it.window, action, &[first, second])?;
            }
            Event::PropertyNotify(it) if self.is_about_looks(it.atom) => {}
            _ => return Ok(false),
        }
        self.arrange(server)?;
        Ok(true)
    }

    /// Does what the desktop did in the take.
    pub fn apply(&mut self, server: &Server, change: Change) -> Result<()> {
        let Some(Managed { id, .. }) = self.main() else { return Ok(()) };
        match change {
            Change::Focus(has) => self.has_focus = has,
            Change::Resize(size) if size.is_valid() => {
                self.players_size = Some(size);
                self.resize(server, id, seen_scale().size(size))?;
            }
            Change::Close => {
                let words = [self.atoms.WM_DELETE_WINDOW, CURRENT_TIME, 0, 0, 0];
                let message = ClientMessageEvent::new(32, id, self.atoms.WM_PROTOCOLS, words);
                server.x.send_event(false, id, EventMask::NO_EVENT, message)?;
            }
            _ => {}
        }
        self.arrange(server)
    }

    fn find(&mut self, id: Window) -> Option<&mut Managed> {
        self.windows.iter_mut().find(|window| window.id == id)
    }

    fn is_about_looks(&self, property: u32) -> bool {
        let standard = [AtomEnum::WM_NAME, AtomEnum::WM_NORMAL_HINTS].map(u32::from);
        property == self.atoms._NET_WM_NAME || standard.contains(&property)
    }

    /// A window that goes round the manager is a menu or a tip, or else an old way to fill the screen.
    fn adopt(&mut self, server: &Server, id: Window, goes_round: bool) -> Result<()> {
        const NORMAL: u32 = 1;
        const ADD: u32 = 1;
        let Server { x, .. } = server;
        // The game may have destroyed it already.
        let Ok(place) = x.get_geometry(id)?.reply() else { return Ok(()) };
        let size = Size::new(place.width.into(), place.height.into());
        if goes_round && self.main().is_some_and(|main| size.pixels() < main.size.pixels()) {
            return Ok(());
        }
        self.windows.push(Managed {
            id,
            at: (place.x.into(), place.y.into()),
            size,
            windowed_size: None,
            given: None,
        });
        let events = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        x.change_window_attributes(id, &events)?;
        set(server, id, self.atoms.WM_STATE, self.atoms.WM_STATE, &[NORMAL, NONE])?;
        set(server, id, self.atoms._NET_FRAME_EXTENTS, AtomEnum::CARDINAL, &[0; 4])?;
        let states =
            x.get_property(false, id, self.atoms._NET_WM_STATE, AtomEnum::ATOM, 0, 64)?.reply();
        let states = Vec::from_iter(states.iter().flat_map(|it| it.value32()).flatten());
        self.change_state(server, id, ADD, &states)
    }

    /// A window that is maximised fills the display, as a full-screen one does.
    fn change_state(
        &mut self,
        server: &Server,
        id: Window,
        action: u32,
        states: &[u32],
    ) -> Result<()> {
        let atoms = self.atoms;
        let filling = [
            atoms._NET_WM_STATE_FULLSCREEN,
            atoms._NET_WM_STATE_MAXIMIZED_HORZ,
            atoms._NET_WM_STATE_MAXIMIZED_VERT,
        ];
        let states = Vec::from_iter(states.iter().copied().filter(|state| filling.contains(state)));
        let Some(window) = self.find(id).filter(|_| !states.is_empty()) else { return Ok(()) };
        // The actions are to remove, to add and to toggle.
        let fills = action == 1 || action == 2 && window.windowed_size.is_none();
        let size = if fills {
            window.windowed_size.get_or_insert(window.size);
            Some(seen_scale().size(core().settings.rules.display))
        } else {
            window.windowed_size.take()
        };
        set(server, id, atoms._NET_WM_STATE, AtomEnum::ATOM, if fills { &states } else { &[] })?;
        size.map_or(Ok(()), |size| self.resize(server, id, size))
    }

    fn resize(&mut self, server: &Server, id: Window, size: Size) -> Result<()> {
        self.find(id).into_iter().for_each(|window| window.given = Some(size));
        server.x.configure_window(
            id,
            &ConfigureWindowAux::new().width(size.width).height(size.height),
        )?;
        Ok(())
    }

    /// Puts every window within the main one, and that within the screen.
    fn arrange(&mut self, server: &Server) -> Result<()> {
        let Some(main) = self.main() else { return Ok(()) };
        let enlarged = scale_by(Way::Window).size(main.size);
        if main.given.is_none() && enlarged != main.size && self.enlargements < MOST_ENLARGEMENTS {
            self.enlargements += 1;
            self.resize(server, main.id, enlarged)?;
        }
        let width = main.size.width.clamp(self.screen.width, server.largest.width);
        let needed =
            Size::new(width, main.size.height.clamp(self.screen.height, server.largest.height));
        if std::mem::replace(&mut self.screen, needed) != needed {
            screen::resize(server, needed)?;
        }
        for window in &mut self.windows {
            let room = |outer: u32, inner: u32| outer.saturating_sub(inner) as i32;
            let x = window.at.0.clamp(0, room(main.size.width, window.size.width));
            let y = window.at.1.clamp(0, room(main.size.height, window.size.height));
            if std::mem::replace(&mut window.at, (x, y)) != (x, y) {
                server.x.configure_window(window.id, &ConfigureWindowAux::new().x(x).y(y))?;
            }
        }
        let newest = self.windows.iter().rfind(|window| window.size.pixels() > 1);
        let focused = newest.filter(|_| self.has_focus).map_or(NONE, |window| window.id);
        if std::mem::replace(&mut self.focused, focused) != focused {
            server.x.set_input_focus(InputFocus::NONE, focused, CURRENT_TIME)?;
            set(server, server.root, self.atoms._NET_ACTIVE_WINDOW, AtomEnum::WINDOW, &[focused])?;
        }
        if core().settings.live { self.read_looks(server, main.id) } else { Ok(()) }
    }

    fn read_looks(&mut self, server: &Server, id: Window) -> Result<()> {
        for name in [AtomEnum::WM_NAME.into(), self.atoms._NET_WM_NAME] {
            let title = server.x.get_property(false, id, name, AtomEnum::ANY, 0, 256)?.reply();
            if let Some(title) = title.ok().filter(|title| !title.value.is_empty()) {
                self.title = String::from_utf8_lossy(&title.value).into();
            }
        }
        let hints = WmSizeHints::get_normal_hints(&server.x, id)?.reply().ok().flatten();
        self.is_resizable =
            hints.is_none_or(|it| it.max_size.is_none() || it.max_size != it.min_size);
        Ok(())
    }
}

fn set(
    server: &Server,
    window: Window,
    name: u32,
    kind: impl Into<u32>,
    words: &[u32],
) -> Result<()> {
    server.x.change_property32(PropMode::REPLACE, window, name, kind, words)?;
    Ok(())
}
