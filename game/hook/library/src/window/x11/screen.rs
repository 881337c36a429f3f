//! The one monitor that the server says there is.

use super::scale_by;
use super::server::{Result, Server};
use crate::os::core;
use retake_events::Size;
use retake_wire::{Scale, Way};
use x11rb::protocol::randr::{ConnectionExt, ModeInfo, Rotation};
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

const DPI: f64 = 96.0;

/// Makes the screen the take's display, with as many dots to the inch as a redraw asks for.
pub fn begin(server: &Server) -> Result<Size> {
    let (scale, largest) = (scale_by(Way::Dpi), server.largest);
    let Size { width, height } = scale.size(core().settings.rules.display);
    let size = Size::new(width.min(largest.width), height.min(largest.height));
    if scale != Scale::ONE {
        let (name, setting) =
            (AtomEnum::RESOURCE_MANAGER, format!("Xft.dpi:\t{}\n", DPI * scale.0));
        server.x.change_property8(
            PropMode::REPLACE,
            server.root,
            name,
            AtomEnum::STRING,
            setting.as_bytes(),
        )?;
    }
    resize(server, size).map(|()| size)
}

/// Gives the screen and its monitor a size, and the take's rate.
pub fn resize(server: &Server, size: Size) -> Result<()> {
    const MILLIMETRES_PER_PIXEL: f32 = 25.4 / DPI as f32;
    let Server { x, root, .. } = server;
    let (width, height) = (size.width as u16, size.height as u16);
    let resources = x.randr_get_screen_resources_current(*root)?.reply()?;
    let (&crtc, &output) =
        resources.crtcs.first().zip(resources.outputs.first()).ok_or("no monitor")?;

    // A game works the rate out as the clock over the totals, which need not be the sides.
    let (name, total) = (format!("{width}x{height}-{}", resources.modes.len()), 1000);
    let dot_clock = (core().settings.rate.fps() * f64::from(total).powi(2)).round() as u32;
    let (htotal, vtotal, name_len) = (total, total, name.len() as u16);
    let mode =
        ModeInfo { width, height, dot_clock, htotal, vtotal, name_len, ..ModeInfo::default() };
    let mode = x.randr_create_mode(*root, mode, name.as_bytes())?.reply()?.mode;
    x.randr_add_output_mode(output, mode)?;

    let show = |mode, outputs: &[u32]| -> Result<()> {
        let time = CURRENT_TIME;
        x.randr_set_crtc_config(crtc, time, time, 0, 0, mode, Rotation::ROTATE0, outputs)?
            .reply()?;
        Ok(())
    };
    let [across, down] =
        [width, height].map(|side| (f32::from(side) * MILLIMETRES_PER_PIXEL) as u32);
    show(NONE, &[])?;
    x.randr_set_screen_size(*root, width, height, across.max(1), down.max(1))?;
    show(mode, &[output])?;
    x.randr_set_output_primary(*root, output)?;
    Ok(())
}
