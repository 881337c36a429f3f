//! All that the SDK asks of the operating system beyond `std` and the wire.
#![allow(unsafe_code)]

/// An ELF note, by which the hook knows to stay out of a game that speaks for itself.
#[cfg(target_os = "linux")]
#[repr(C)]
struct Note {
    owner_bytes: u32,
    content_bytes: u32,
    kind: u32,
    owner: [u8; 8],
}

#[cfg(target_os = "linux")]
#[used]
// SAFETY: the loader only lists note sections, and this is a well-formed note.
#[unsafe(link_section = ".note.retake")]
static NOTE: Note = Note { owner_bytes: 7, content_bytes: 0, kind: 1, owner: *b"Retake\0\0" };

/// Makes a linker keep the note, even from a static library.
pub fn keep_the_hook_out() {
    #[cfg(target_os = "linux")]
    std::hint::black_box(&NOTE);
}
