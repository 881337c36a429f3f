//! Reading YUV4MPEG2, whose colours are taken to be BT.709 as `play` writes them.

use super::{Chunk, Receiver};
use anyhow::{Context, Result, ensure};
use retake_format::Size;
use retake_format::stream::{Pixels, StreamHeader};
use std::io::{BufRead, Read};

pub const SIGNATURE: &[u8] = b"YUV4MPEG2";
const MAX_LINE_BYTES: u64 = 1024;

pub fn read_header(bytes: &mut impl BufRead) -> Result<StreamHeader> {
    let line = read_line(bytes)?;
    let field = |name| line.split_whitespace().skip(1).find_map(|field| field.strip_prefix(name));
    let side = |name| field(name)?.parse().ok();
    let size = side("W").zip(side("H")).map(|(width, height)| Size::new(width, height));
    let rate = field("F").and_then(|rate| rate.replace(':', "/").parse().ok());
    let (size, rate) = size
        .filter(|size| size.is_valid())
        .zip(rate)
        .context("its size or its rate is not valid")?;
    ensure!(
        field("C").is_none_or(|colours| ["420", "420jpeg", "420mpeg2"].contains(&colours))
            && field("XCOLORRANGE=") != Some("FULL"),
        "only y4m in 8-bit 4:2:0 of limited range is read: use the nut format"
    );
    let mut header = StreamHeader::new(size, rate);
    header.pixels = Pixels::Yuv420;
    Ok(header)
}

pub fn read(
    mut bytes: impl BufRead,
    header: &StreamHeader,
    name: &str,
    receive: Receiver,
) -> Result<()> {
    let (length, mut planes) = (header.picture_bytes(), Vec::new());
    for frame in 0_u64.. {
        let line = read_line(&mut bytes)?;
        if line.is_empty() {
            break;
        }
        planes.clear();
        bytes.by_ref().take(length as u64).read_to_end(&mut planes)?;
        ensure!(planes.len() == length, "{name}: the stream was cut short after {frame} frames");
        ensure!(line.starts_with("FRAME"), "{name}: the stream is damaged at frame {frame}");
        receive(Chunk::Planes(&planes))?;
    }
    Ok(())
}

fn read_line(bytes: &mut impl BufRead) -> Result<String> {
    let mut line = Vec::new();
    bytes.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).into_owned())
}
