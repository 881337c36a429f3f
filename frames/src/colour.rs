//! Between RGB and the YUV 4:2:0 of BT.709, ten times as fast as ffmpeg does it.

use crate::try_resize;
use anyhow::Result;
use retake_format::{Channels, Picture, Size};
use yuv::{BufferStoreMut, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

const RANGE: YuvRange = YuvRange::Limited;
const MATRIX: YuvStandardMatrix = YuvStandardMatrix::Bt709;
const SIZES_AGREE: &str = "the planes were cut to the picture's size";

/// Makes `planes` the picture in YUV 4:2:0 at `size`, which is its own or that made even. The edge
/// is repeated to fill it.
pub fn to_yuv(picture: Picture, size: Size, planes: &mut [u8]) {
    let chroma = chroma_size(size);
    let (y, colour) = planes.split_at_mut(size.pixels());
    let (u, v) = colour.split_at_mut(chroma.pixels());
    let layout = picture.layout;
    // With bytes to spare, `yuv` would take the wrong ones for an odd last row.
    let whole_rows = layout.bytes().and_then(|length| picture.bytes.get(..length));
    let is_usual = matches!(layout.channels, Channels::Rgba | Channels::Bgra) && !layout.bottom_up;
    if let Some(rows) = whole_rows.filter(|_| size == layout.size && is_usual) {
        return convert(rows, layout.stride, layout.channels, size, [y, u, v]);
    }

    // Two rows at a time stay in the cache, so putting them in order first costs little.
    let (width, half) = (size.width as usize, chroma.width as usize);
    let mut rows = vec![[0; 4]; 2 * width];
    let planes = y.chunks_mut(2 * width).zip(u.chunks_mut(half)).zip(v.chunks_mut(half));
    for (top, ((y, u), v)) in (0..).step_by(2).zip(planes) {
        let strip = Size::new(size.width, (size.height - top).min(2));
        let rows = &mut rows[..strip.pixels()];
        for (number, row) in (top..).zip(rows.chunks_exact_mut(width)) {
            picture.copy_row(number.min(layout.size.height - 1), row.as_flattened_mut());
            row[width - 1] = row[layout.size.width as usize - 1];
        }
        convert(rows.as_flattened(), size.width * 4, Channels::Rgba, strip, [y, u, v]);
    }
}

/// Makes `rgba` the picture whose planes these are.
pub fn from_yuv<'a>(planes: &[u8], size: Size, rgba: &'a mut Vec<u8>) -> Result<Picture<'a>> {
    let (Size { width, height }, chroma) = (size, chroma_size(size));
    let (y_plane, colour) = planes.split_at(size.pixels());
    let (u_plane, v_plane) = colour.split_at(chroma.pixels());
    let (y_stride, u_stride, v_stride) = (width, chroma.width, chroma.width);
    let image = yuv::YuvPlanarImage {
        y_plane,
        y_stride,
        u_plane,
        u_stride,
        v_plane,
        v_stride,
        width,
        height,
    };
    try_resize(rgba, size.pixels() * 4)?;
    yuv::yuv420_to_rgba(&image, rgba, width * 4, RANGE, MATRIX).expect(SIZES_AGREE);
    Ok(Picture::rgba(size, rgba))
}

fn chroma_size(size: Size) -> Size {
    Size::new(size.width.div_ceil(2), size.height.div_ceil(2))
}

fn convert(pixels: &[u8], stride: u32, channels: Channels, size: Size, planes: [&mut [u8]; 3]) {
    let [y_plane, u_plane, v_plane] = planes.map(BufferStoreMut::Borrowed);
    let (Size { width, height }, chroma) = (size, chroma_size(size));
    let (y_stride, u_stride, v_stride) = (width, chroma.width, chroma.width);
    let mut image = YuvPlanarImageMut {
        y_plane,
        y_stride,
        u_plane,
        u_stride,
        v_plane,
        v_stride,
        width,
        height,
    };
    let convert =
        if channels == Channels::Bgra { yuv::bgra_to_yuv420 } else { yuv::rgba_to_yuv420 };
    convert(&mut image, pixels, stride, RANGE, MATRIX, YuvConversionMode::Professional)
        .expect(SIZES_AGREE);
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 4] = [255, 0, 0, 0];
    const WHITE: [u8; 4] = [255; 4];

    /// BT.709's exact values for red.
    const Y: f32 = 62.56;
    const U: f32 = 102.34;
    const V: f32 = 240.0;

    #[track_caller]
    fn assert_within_a_level(picture: Picture, size: Size, exact: &[f32]) {
        let mut planes = vec![0; exact.len()];
        to_yuv(picture, size, &mut planes);
        let is_near = |(&level, exact): (&u8, &f32)| (f32::from(level) - exact).abs() < 1.0;
        assert!(planes.iter().zip(exact).all(is_near), "{planes:?}");
    }

    #[test]
    fn red_has_the_values_of_bt709_and_an_odd_edge_is_repeated() {
        let dot = Picture::rgba(Size::new(1, 1), &RED);
        assert_within_a_level(dot, Size::new(1, 1), &[Y, U, V]);
        assert_within_a_level(dot, Size::new(2, 2), &[Y, Y, Y, Y, U, V]);
    }

    #[test]
    fn bytes_after_the_picture_change_nothing() {
        let (size, bytes) = (Size::new(1, 3), [WHITE, WHITE, RED, WHITE, WHITE].concat());
        for length in [12, 16, 20] {
            let picture = Picture::rgba(size, &bytes[..length]);
            assert_within_a_level(picture, size, &[235.0, 235.0, Y, 128.0, U, 128.0, V]);
        }
    }

    #[test]
    fn every_layout_gives_the_same_planes() {
        let size = Size::new(1, 3);
        let plain = [WHITE, WHITE, RED].concat();
        let awkward = [&[0, 0, 255, 0, 9][..], &WHITE, &[9], &WHITE, &[9]].concat();
        let gapped = [&WHITE[..], &[9], &WHITE, &[9], &RED].concat();
        for picture in [
            Picture::rgba(size, &plain),
            Picture::new(&awkward, size, Channels::Bgra).stride(5).bottom_up(),
            Picture::new(&gapped, size, Channels::Rgba).stride(5),
            Picture::new(&[255, 255, 255, 255, 255, 255, 0, 0, 255], size, Channels::Bgr),
        ] {
            assert_within_a_level(picture, size, &[235.0, 235.0, Y, 128.0, U, 128.0, V]);
        }
    }
}
