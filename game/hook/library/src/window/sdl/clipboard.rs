//! A clipboard of the game's own. It starts empty, since what the player has copied elsewhere does
//! not belong in a take. In live play, text that the game copies reaches the desktop too.

use super::input::if_live;
use crate::os::{Opaque, Out, Text, items};
use crate::sdl::{Flag, Status, api};
use retake_hook_core::Lock;
use std::ffi::{CStr, CString, c_void};

const TEXT: &CStr = c"text/plain;charset=utf-8";

/// These came from the game, with their data.
type Provider = extern "C" fn(Opaque, Text, Out<usize>) -> *const u8;
type CleanUp = extern "C" fn(Opaque);

#[derive(Default)]
struct Contents {
    /// By their MIME types.
    forms: Vec<(CString, Vec<u8>)>,
    owner: Option<(CleanUp, Opaque)>,
}

static CLIPBOARD: Lock<Contents> = Lock::new(Contents { forms: Vec::new(), owner: None });
static SELECTION: Lock<Vec<u8>> = Lock::new(Vec::new());

fn replace(contents: Contents) -> Status {
    let old = std::mem::replace(&mut *CLIPBOARD.lock(), contents);
    old.owner.inspect(|(clean_up, data)| clean_up(*data));
    Status::ok()
}

fn form(is_wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    CLIPBOARD.lock().forms.iter().find(|it| is_wanted(it.0.as_bytes())).map(|it| it.1.clone())
}

fn text() -> Vec<u8> {
    form(|kind| kind.starts_with(b"text/plain")).unwrap_or_default()
}

/// A copy with zeros after it, for the game to free.
fn give(bytes: &[u8]) -> *mut c_void {
    let copy = api::SDL_calloc(bytes.len() + size_of::<u32>(), 1);
    if !copy.is_null() {
        // SAFETY: the block is new, and is longer than that.
        unsafe { copy.copy_from(bytes.as_ptr().cast(), bytes.len()) };
    }
    copy
}

patches! {
    real;

    fn SDL_SetClipboardText(text: Text) -> Status {
        if_live(real);
        let form = Some((TEXT.into(), text.bytes().to_vec())).filter(|form| !form.1.is_empty());
        replace(Contents { forms: form.into_iter().collect(), owner: None })
    }

    fn SDL_GetClipboardText() -> *mut c_void {
        give(&text())
    }

    fn SDL_HasClipboardText() -> Flag {
        (!text().is_empty()).into()
    }

    fn SDL_SetPrimarySelectionText(text: Text) -> Status {
        if_live(real);
        *SELECTION.lock() = text.bytes().to_vec();
        Status::ok()
    }

    fn SDL_GetPrimarySelectionText() -> *mut c_void {
        give(&SELECTION.lock())
    }

    fn SDL_HasPrimarySelectionText() -> Flag {
        (!SELECTION.lock().is_empty()).into()
    }

    fn SDL_SetClipboardData(
        provider: Option<Provider>, clean_up: Option<CleanUp>, data: Opaque, kinds: *const Text,
        count: usize
    ) -> Status {
        let fetch = |&kind: &Text| {
            let mut length = 0;
            let start = provider?(data, kind, (&mut length).into());
            // SAFETY: the game has said how many there are.
            Some((kind.get()?.into(), unsafe { items(start, length) }.to_vec()))
        };
        // SAFETY: the caller has that many.
        let forms = unsafe { items(kinds, count) }.iter().filter_map(fetch).collect();
        replace(Contents { forms, owner: clean_up.zip(Some(data)) })
    }

    fn SDL_ClearClipboardData() -> Status {
        replace(Contents::default())
    }

    fn SDL_GetClipboardData(kind: Text, length: Out<usize>) -> *mut c_void {
        let bytes = form(|it| it == kind.bytes());
        length.set(bytes.as_ref().map_or(0, Vec::len));
        bytes.map_or(std::ptr::null_mut(), |bytes| give(&bytes))
    }

    fn SDL_HasClipboardData(kind: Text) -> bool {
        form(|it| it == kind.bytes()).is_some()
    }

    // One block holds the pointers, a null, and then the names that they point to.
    fn SDL_GetClipboardMimeTypes(count: Out<usize>) -> *mut c_void {
        let forms = &CLIPBOARD.lock().forms;
        let (mut bytes, mut offsets) = (vec![0; (forms.len() + 1) * size_of::<usize>()], Vec::new());
        for (kind, _) in forms {
            offsets.push(bytes.len());
            bytes.extend(kind.as_bytes_with_nul());
        }
        let block = give(&bytes);
        for (index, offset) in offsets.into_iter().enumerate().filter(|_| !block.is_null()) {
            // SAFETY: both places are in the block.
            unsafe { block.cast::<*mut c_void>().add(index).write(block.add(offset)) };
        }
        count.set(forms.len());
        block
    }
}
