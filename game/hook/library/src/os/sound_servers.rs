//! Keeping a game from the sound servers, so that it falls back to ALSA. Each server's library is
//! told to look where no server is. The environment itself stays as it is, for the live speaker.

use super::{Text, has_private_devices};
use std::ffi::CStr;

const VARIABLES: [(&CStr, &CStr); 5] = [
    (c"PULSE_SERVER", c"unix:/dev/null/none"),
    (c"PIPEWIRE_REMOTE", c"/dev/null/none"),
    (c"JACK_DEFAULT_SERVER", c"retake-none"),
    (c"JACK_NO_START_SERVER", c"1"),
    // sndio's.
    (c"AUDIODEVICE", c"none"),
];

/// What the caller is to find in a variable, if that leads to a server.
pub fn variable(name: Text) -> Option<Text<'static>> {
    let &(_, value) = VARIABLES.iter().find(|(known, _)| Some(*known) == name.get())?;
    has_private_devices().then(|| value.into())
}
