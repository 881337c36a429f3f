//! `retake edit`.

mod cache;
mod faults;
mod joins;
mod sources;

use crate::support::Scratch;
use crate::video::media::Decoded;

const HEADER: &str = "source,from,to,length,speed,fade,text,focus,game\n";
/// Samples in a frame.
const FRAME: usize = 800;

/// The command that renders these rows as a frame stream, once they are written.
fn command(scratch: &Scratch, rows: &str, options: &str) -> String {
    scratch.write("shots.csv", format!("{HEADER}{rows}\n"));
    format!("retake edit shots.csv -o - {options}")
}

#[track_caller]
fn edit(scratch: &Scratch, rows: &str, options: &str) -> Decoded {
    Decoded::stream(&scratch.sh(&command(scratch, rows, options)).ok().stdout)
}

fn write_still(scratch: &Scratch, name: &str, (width, height): (u32, u32), colour: [u8; 4]) {
    image::RgbaImage::from_pixel(width, height, colour.into()).save(scratch.path(name)).unwrap();
}
