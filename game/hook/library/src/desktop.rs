//! The player's window, for a game that is on the private X server. It is a process of its own, on
//! SDL2, which knows X11 and Wayland, every keyboard layout, gamepads and the sound server.

use crate::audio::sdl::speaker;
use crate::gfx::gl;
use crate::os::modules::Library;
use crate::os::{self, Opaque};
use crate::sdl::{self, EventPointer, Flag, Renderer, Texture, Window, XRGB8888, api, api2};
use crate::window::sdl::video::VIDEO;
use crate::window::sdl::{player, real_cursor};
use retake_events::{Event, Layout, MouseMove, Size, Window as Change};
use retake_wire::{CursorImage, Folder, FromDesktop, PictureSlots, ToDesktop};
use retake_wire::{read_message, write_message};
use std::ffi::{CString, c_int};
use std::io::{self, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// How long the player's input may wait to be passed on.
const POLL: Duration = Duration::from_millis(4);

mod c {
    use super::{Opaque, Renderer, Texture, Window, c_int};
    use crate::os::Text;

    functions! {
        crate::sdl::original;
        safe fn SDL_GetError() -> Text<'static>;
        safe fn SDL_SetWindowTitle(window: Window, title: Text);
        safe fn SDL_SetWindowResizable(window: Window, resizable: c_int);
        safe fn SDL_SetRelativeMouseMode(relative: c_int) -> c_int;
        unsafe fn SDL_UpdateTexture(texture: Texture, area: Opaque, pixels: *const u8, pitch: u32) -> c_int;
        unsafe fn SDL_DestroyRenderer(renderer: Renderer);
        unsafe fn SDL_DestroyWindow(window: Window);
        safe fn SDL_RenderPresent(renderer: Renderer);
        safe fn SDL_GetDefaultCursor() -> usize;
        unsafe fn SDL_SetCursor(cursor: usize);
        unsafe fn SDL_FreeCursor(cursor: usize);
    }
}

struct Desktop {
    game: UnixStream,
    slots: PictureSlots,
    title: CString,
    window: Window,
    renderer: Renderer,
    /// The last picture.
    texture: Option<(Texture, Size)>,
    /// The window's size as the game knows it.
    size: Size,
    is_resizable: bool,
    /// SDL's, or 0 for the usual one.
    cursor: usize,
}

/// Shows the game until it ends. The host has started this process with the listener as its input.
pub fn run(folder: &Folder) -> ! {
    let Some(library) = Library::load(c"libSDL2-2.0.so.0") else {
        os::die(
            "live play of this game needs SDL2 for its window: install the package libsdl2-2.0-0 \
             (Debian, Ubuntu) or sdl2-compat (Fedora, Arch)",
        );
    };
    sdl::Table::adopt(library);
    for hint in
        [c"SDL_NO_SIGNAL_HANDLERS", c"SDL_MOUSE_FOCUS_CLICKTHROUGH", c"SDL_RENDER_SCALE_QUALITY"]
    {
        api::SDL_SetHintWithPriority(hint.into(), c"1".into(), 0);
    }
    if !api::SDL_InitSubSystem(VIDEO).is_ok() {
        cannot_open_window();
    }
    // The game may start itself again. If it has ended, the host reports that and ends this.
    let listener = io::stdin().as_fd().try_clone_to_owned().map(UnixListener::from);
    for game in listener.iter().flat_map(UnixListener::incoming).map_while(Result::ok) {
        show(folder, game).ok();
    }
    std::process::exit(0)
}

fn cannot_open_window() -> ! {
    let error = String::from_utf8_lossy(c::SDL_GetError().bytes());
    os::die(format_args!(
        "cannot open a window to play in: {error}. Check DISPLAY, or record with --script, which needs \
         no window"
    ))
}

/// With no graphics card, OpenGL would take longer to show a picture than a small game takes to draw
/// it. X can show it by a plain copy.
fn create_renderer(window: Window) -> Renderer {
    const SOFTWARE: u32 = 1;
    let renderer = api2::SDL_CreateRenderer(window, -1, 0);
    let is_on_x = api::SDL_GetCurrentVideoDriver().bytes() == b"x11";
    if !is_on_x || api::SDL_GL_GetCurrentContext().is_null() || !gl::is_software() {
        return renderer;
    }
    // SAFETY: nothing else has it.
    unsafe { c::SDL_DestroyRenderer(renderer) };
    api::SDL_SetHintWithPriority(c"SDL_FRAMEBUFFER_ACCELERATION".into(), c"0".into(), 0);
    api2::SDL_CreateRenderer(window, -1, SOFTWARE)
}

extern "C" fn filter(_: Opaque, event: EventPointer) -> Flag {
    player::note(event);
    true.into()
}

fn show(folder: &Folder, game: UnixStream) -> io::Result<()> {
    let (sender, messages) = mpsc::channel();
    let mut reader = BufReader::new(game.try_clone()?);
    std::thread::spawn(move || {
        let next = || read_message::<ToDesktop>(&mut reader, &mut Vec::new()).ok().flatten();
        std::iter::from_fn(next).try_for_each(|message| sender.send(message))
    });
    let mut desktop = Desktop {
        game,
        slots: PictureSlots::new(folder.desktop()),
        title: CString::default(),
        window: Window::NULL,
        renderer: Renderer::NULL,
        texture: None,
        size: Size::new(0, 0),
        is_resizable: false,
        cursor: 0,
    };
    player::install_filter(filter);
    // Pads that are there from the start come with the game's first frame.
    let mut first = Vec::new();
    desktop
        .poll()
        .into_iter()
        .for_each(|event| write_message(&FromDesktop::Event(event), &mut first));
    let mut ready = Vec::new();
    write_message(&FromDesktop::Ready, &mut ready);
    desktop.game.write_all(&[ready, first].concat())?;
    loop {
        match messages.recv_timeout(POLL) {
            Ok(message) => desktop.apply(message)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        for event in desktop.poll() {
            desktop.send(&FromDesktop::Event(event))?;
        }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.set_cursor(None);
        c::SDL_SetRelativeMouseMode(0);
        // SAFETY: nothing else has them, and each call takes null.
        unsafe {
            c::SDL_DestroyRenderer(self.renderer);
            c::SDL_DestroyWindow(self.window);
        }
    }
}

impl Desktop {
    fn send(&mut self, message: &FromDesktop) -> io::Result<()> {
        let mut bytes = Vec::new();
        write_message(message, &mut bytes);
        self.game.write_all(&bytes)
    }

    fn poll(&mut self) -> Vec<Event> {
        const WINDOW_EVENT: u32 = 0x200;
        let mut events = player::poll_desktop(filter, (i32::MIN, i32::MIN), true);
        // SAFETY: with no place for events, it only counts them.
        let changed =
            unsafe { api::SDL_PeepEvents(EventPointer::NULL, 1, 1, WINDOW_EVENT, WINDOW_EVENT) }
                > 0;
        api::SDL_FlushEvents(0, sdl::kind::LAST);
        player::poll_pads(&mut events);
        let Some((_, picture)) = self.texture else { return events };
        let size = api::window_size(self.window);
        if self.is_resizable && size.is_valid() && std::mem::replace(&mut self.size, size) != size {
            events.push(Event::Window(Change::Resize(size)));
        }
        // A desktop may give the window a size that the game does not have.
        let scale = |at: i32, to: u32, from: u32| {
            (i64::from(at) * i64::from(to) / i64::from(from.max(1))) as i32
        };
        for event in &mut events {
            if let Event::MouseMove(MouseMove { x, y, .. }) = event {
                (*x, *y) =
                    (scale(*x, picture.width, size.width), scale(*y, picture.height, size.height));
            }
        }
        if changed {
            self.draw();
        }
        events
    }

    fn apply(&mut self, message: ToDesktop) -> io::Result<()> {
        match message {
            ToDesktop::Title(title) => {
                self.title = CString::new(title.as_bytes()).unwrap_or_default();
                c::SDL_SetWindowTitle(self.window, self.title.as_c_str().into());
            }
            ToDesktop::Size(size, is_resizable) => {
                self.resize(size, is_resizable);
                self.send(&FromDesktop::Refresh(player::refresh_rate(self.window)))?;
            }
            ToDesktop::Picture(layout) => {
                self.upload(layout)?;
                self.send(&FromDesktop::Release)?;
                self.draw();
            }
            ToDesktop::Samples(rate, samples) => {
                if let Some(notice) = speaker::play(rate, &samples) {
                    self.send(&FromDesktop::Notice(notice.into()))?;
                }
            }
            ToDesktop::Cursor(image) => self.set_cursor(image),
            ToDesktop::Capture(captured) => _ = c::SDL_SetRelativeMouseMode(captured.into()),
        }
        Ok(())
    }

    fn resize(&mut self, size @ Size { width, height }: Size, is_resizable: bool) {
        const CENTRED: c_int = 0x2fff_0000;
        const RESIZABLE: u32 = 0x20;
        (self.size, self.is_resizable) = (size, is_resizable);
        if !self.window.is_null() {
            c::SDL_SetWindowResizable(self.window, is_resizable.into());
            return api::SDL_SetWindowSize(self.window, width, height);
        }
        let (title, flags) =
            (self.title.as_c_str().into(), if is_resizable { RESIZABLE } else { 0 });
        self.window = api2::SDL_CreateWindow(title, CENTRED, CENTRED, width, height, flags);
        self.renderer = create_renderer(self.window);
        if self.renderer.is_null() {
            cannot_open_window();
        }
    }

    fn upload(&mut self, layout @ Layout { size, stride, .. }: Layout) -> io::Result<()> {
        const STREAMING: c_int = 1;
        if let Some((old, _)) = self.texture.take_if(|texture| texture.1 != size) {
            // SAFETY: nothing else has it.
            unsafe { api::SDL_DestroyTexture(old) };
        }
        let [width, height] = [size.width, size.height].map(u32::cast_signed);
        let new =
            || (api::SDL_CreateTexture(self.renderer, XRGB8888, STREAMING, width, height), size);
        let (texture, _) = *self.texture.get_or_insert_with(new);
        // SAFETY: the slot has the whole picture, which is of the texture's size.
        unsafe {
            c::SDL_UpdateTexture(texture, Opaque::NULL, self.slots.next(&layout)?.as_ptr(), stride)
        };
        Ok(())
    }

    fn draw(&self) {
        if let Some((texture, _)) = self.texture {
            api::SDL_RenderCopy(self.renderer, texture, None, None);
            c::SDL_RenderPresent(self.renderer);
        }
    }

    fn set_cursor(&mut self, image: Option<CursorImage>) {
        let new = image.map_or(0, real_cursor);
        // SAFETY: each cursor is null or SDL's, and the old one is out of use when it is freed.
        unsafe {
            c::SDL_SetCursor(if new == 0 { c::SDL_GetDefaultCursor() } else { new });
            c::SDL_FreeCursor(std::mem::replace(&mut self.cursor, new));
        }
    }
}
