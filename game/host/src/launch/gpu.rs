//! Whether a game on the private X server draws on the graphics card. That server has no card of
//! its own, so a driver must copy each picture to it, and only some can.

use super::helpers::{Helpers, own_program};
use super::{Graphics, os};
use retake_format::Size;
use retake_wire::{Folder, Role, Stream};
use std::fs;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(20);

/// Whether to use the card, and what to tell the user; or else the error. `trial` gives the card's
/// name if it can draw.
pub fn choose(
    wish: Graphics,
    trial: impl FnOnce() -> io::Result<Option<String>>,
) -> Result<(bool, String), String> {
    const FAILED: &str = "no graphics card could draw on the private X server";
    let in_software = |why: &str| Ok((false, format!("drawing in software, as {why}")));
    match wish {
        Graphics::Software => return in_software("--graphics says"),
        Graphics::Auto if !has_card() => return in_software("there is no graphics card"),
        _ => {}
    }
    match (trial().ok().flatten(), wish) {
        (Some(card), _) => {
            Ok((true, format!("drawing on {card}; if that goes wrong, give --graphics software")))
        }
        (None, Graphics::Gpu) => Err(format!(
            "{FAILED}: it needs Mesa's Vulkan and Zink drivers; to go without, give --graphics software"
        )),
        (None, _) => in_software(FAILED),
    }
}

fn has_card() -> bool {
    let mut devices = fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    devices.any(|device| device.file_name().as_encoded_bytes().starts_with(b"renderD"))
}

/// Has a process draw a picture on a server of its own, so that a driver may crash or hang, and the
/// game sees nothing of it.
pub fn try_to_draw(folder: &Folder, hook: &Path) -> io::Result<Option<String>> {
    fs::create_dir(&folder.0)?;
    let _server = Helpers::offer_x_server(folder, hook, Size::new(64, 64))?;
    let (mut answer, out) = Stream::pair()?;
    answer.set_read_timeout(Some(PATIENCE))?;
    let mut trial = own_program(Role::GpuTrial, folder, hook)?
        .stdin(Stdio::null())
        .stdout(OwnedFd::from(out))
        .stderr(Stdio::null())
        .spawn()?;
    let mut card = String::new();
    let read = answer.read_to_string(&mut card);
    os::kill_all(&mut trial);
    trial.wait()?;
    Ok((read? > 0).then_some(card))
}
