//! SDL's message boxes and file dialogs. Only live play shows a box, and the game gets the answer
//! that is in the take.

use crate::os::{Opaque, Out, Text, core, items};
use crate::sdl::{Status, Window};
use crate::window::route::{self, Route, route};
use retake_wire::NoticeKind;
use std::ffi::c_int;

/// The button that Return presses.
const DEFAULT: u32 = 1;
/// The answer of a box that was closed with no button.
const CLOSED: c_int = -1;

/// `SDL_MessageBoxData`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MessageBox<'a> {
    flags: u32,
    window: Window,
    title: Text<'a>,
    message: Text<'a>,
    button_count: c_int,
    buttons: *const Button<'a>,
    colours: Opaque,
}

/// `SDL_MessageBoxButtonData`.
#[repr(C)]
struct Button<'a> {
    flags: u32,
    id: c_int,
    text: Text<'a>,
}

/// It came from the game, with its data. It takes a list of files, and the filter that was chosen.
type FileCallback = extern "C" fn(Opaque, &[Text; 1], c_int);

mod c {
    use super::{MessageBox, Out, Status, Text, Window, c_int};

    functions! {
        crate::sdl::original;
        unsafe fn SDL_ShowMessageBox(data: &MessageBox, answer: Out<c_int>) -> Status;
        safe fn SDL_ShowSimpleMessageBox(flags: u32, title: Text, text: Text, window: Window) -> Status;
    }
}

/// A box goes on the player's desktop, where a window on the private server cannot be its parent.
fn parent(window: Window) -> Window {
    if route() == Route::Sdl { window } else { Window::NULL }
}

fn words(text: Text) -> String {
    Vec::from_iter(String::from_utf8_lossy(text.bytes()).split_whitespace()).join(" ")
}

fn tell(text: &str) {
    // A game that cannot start says why in a box, and ends before it has a host to tell.
    if core().frame_end().is_some() {
        core().outbox.notice(NoticeKind::Other, text);
    } else {
        eprintln!("retake: {text}");
    }
}

fn tell_of_box(title: Text, message: Text) {
    if !core().settings.live {
        let (title, message) = (words(title), words(message));
        tell(&format!(
            "the game shows a message box, which the video will lack: {title}: {message}"
        ));
    }
}

fn cancel(callback: Option<FileCallback>, data: Opaque) {
    tell(
        "the game opens a file dialog, which Retake cannot record, so the game is told that you cancelled \
         it. If the game allows, name the file on its command line",
    );
    callback.inspect(|callback| callback(data, &[Text::default()], -1));
}

patches! {
    real;

    fn SDL_ShowSimpleMessageBox(flags: u32, title: Text, message: Text, window: Window) -> Status {
        tell_of_box(title, message);
        core().show_dialog(|| {
            route::on_desktop(|| c::SDL_ShowSimpleMessageBox(flags, title, message, parent(window)));
            None
        });
        Status::ok()
    }

    fn SDL_ShowMessageBox(data: Option<&MessageBox>, out: Out<c_int>) -> Status {
        let Some(&data) = data else { return real() };
        // SAFETY: the caller has that many.
        let buttons = unsafe { items(data.buttons, data.button_count) };
        let show = || {
            let (data, mut answer) = (MessageBox { window: parent(data.window), ..data }, CLOSED);
            // SAFETY: it is the caller's box.
            let show = || unsafe { c::SDL_ShowMessageBox(&data, (&mut answer).into()) };
            route::on_desktop(show).is_ok().then_some(answer)
        };
        tell_of_box(data.title, data.message);
        let usual = buttons.iter().find(|button| button.flags & DEFAULT != 0).or(buttons.first());
        let Some(usual) = usual.filter(|_| buttons.len() > 1) else {
            core().show_dialog(|| show().and(None));
            out.set(usual.map_or(CLOSED, |button| button.id));
            return Status::ok();
        };
        out.set(core().ask(show).unwrap_or_else(|| {
            let list = buttons.iter().map(|it| format!("{} for {}", it.id, words(it.text)));
            tell(&format!(
                "the take has no answer to the game's message box, so Retake presses \"{}\". To press \
                 another button, put `action answer button N` in an input script, where N is {}",
                words(usual.text),
                Vec::from_iter(list).join(", ")
            ));
            usual.id
        }));
        Status::ok()
    }

    fn SDL_ShowOpenFileDialog | SDL_ShowSaveFileDialog | SDL_ShowOpenFolderDialog(
        callback: Option<FileCallback>, data: Opaque
    ) {
        cancel(callback, data);
    }

    fn SDL_ShowFileDialogWithProperties(kind: c_int, callback: Option<FileCallback>, data: Opaque) {
        cancel(callback, data);
    }
}
