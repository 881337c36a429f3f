//! Making frame streams, and looking into videos with ffmpeg.

use crate::support::Scratch;
use retake_format::stream::{Packet, StreamHeader, StreamReader, StreamWriter};
use retake_format::{Frame, SampleRate, Size};
use std::ops::Range;

pub const HERTZ: usize = 48_000;
pub const RED: usize = 0;
pub const BLUE: usize = 2;

/// A stream to be made up.
pub struct Footage {
    pub size: Size,
    pub rate: &'static str,
    pub frames: Range<u64>,
    /// The colour of a frame at x.
    pub colour: fn(u64, u32) -> [u8; 3],
    /// A sample by its number.
    pub sound: Option<fn(u64) -> f32>,
}

impl Footage {
    /// Silent frames whose greys tell their numbers.
    pub fn numbered(frames: Range<u64>) -> Self {
        let colour = |frame, _| [(frame % 16 * 16) as u8; 3];
        Self { size: Size::new(32, 16), rate: "60", frames, colour, sound: None }
    }

    pub fn stream(&self) -> Vec<u8> {
        let mut header = StreamHeader::new(self.size, self.rate.parse().unwrap());
        let sample_rate = SampleRate(HERTZ as u32);
        header.sound = self.sound.map(|_| sample_rate);
        header.frames = Some(self.frames.end - self.frames.start);
        let mut writer = StreamWriter::new(Vec::new(), &header).unwrap();
        for frame in self.frames.clone() {
            let pixels = (0..self.size.width).map(|x| (self.colour)(frame, x));
            let row: Vec<_> = pixels.flat_map(|[r, g, b]| [r, g, b, 255]).collect();
            writer.picture(&row.repeat(self.size.height as usize)).unwrap();
            if let Some(sound) = self.sound {
                let [start, end] = [frame, frame + 1]
                    .map(|frame| header.rate.sample_of(Frame(frame), sample_rate).0);
                let samples: Vec<_> = (start..end).flat_map(|at| [sound(at); 2]).collect();
                writer.samples(&samples).unwrap();
            }
        }
        writer.finish().unwrap()
    }
}

/// 440 Hz at half of full scale.
pub fn tone(sample: u64) -> f32 {
    (sample as f64 * 440.0 * std::f64::consts::TAU / HERTZ as f64).sin() as f32 / 2.0
}

/// All that is in a stream or a video.
#[derive(PartialEq)]
pub struct Decoded {
    pub header: StreamHeader,
    pub pictures: Vec<Vec<u8>>,
    /// The left channel.
    pub sound: Vec<f32>,
}

impl Decoded {
    #[track_caller]
    pub fn stream(bytes: &[u8]) -> Self {
        let mut reader = StreamReader::new(bytes).unwrap();
        let (mut picture, mut pictures, mut sound) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(packet) = reader.read(&mut picture).unwrap() {
            match packet {
                Packet::Picture => pictures.push(picture.clone()),
                Packet::Samples(samples) => sound.extend(samples.iter().step_by(2)),
                other => panic!("unexpected {other:?}"),
            }
        }
        Self { header: *reader.header(), pictures, sound }
    }

    /// Decodes as a BT.709 player does, whatever the file's tags say.
    #[track_caller]
    pub fn video(scratch: &Scratch, file: &str) -> Self {
        let run = scratch.sh(&format!(
            "ffmpeg -v error -i '{file}' -fps_mode passthrough -c:v rawvideo -pix_fmt rgba \
             -vf scale=in_color_matrix=bt709:in_range=tv:flags=accurate_rnd+full_chroma_int \
             -c:a pcm_f32le -f nut -"
        ));
        Self::stream(&run.ok().stdout)
    }

    pub fn pixel(&self, frame: usize, x: u32, y: u32) -> [u8; 3] {
        *self.pictures[frame][(y * self.header.size.width + x) as usize * 4..]
            .first_chunk()
            .unwrap()
    }

    /// One channel of each frame's first pixel.
    pub fn levels(&self, channel: usize) -> Vec<u8> {
        self.pictures.iter().map(|picture| picture[channel]).collect()
    }

    /// The numbers of [`Footage::numbered`] frames, which start again after 15.
    pub fn numbers(&self) -> Vec<u64> {
        self.pictures.iter().map(|picture| (u64::from(picture[1]) + 8) / 16).collect()
    }
}

/// The values that ffprobe gives for some entries of a file, such as `-show_entries stream=width`.
#[track_caller]
pub fn probe(scratch: &Scratch, file: &str, entries: &str) -> Vec<String> {
    let run = scratch.sh(&format!("ffprobe -v error {entries} -of default=nw=1:nk=1 '{file}'"));
    run.ok().text().lines().map(str::to_owned).collect()
}

/// How many seconds after its first white frame a video has its loudest sample, as a player has it.
#[track_caller]
pub fn lateness_of_click(scratch: &Scratch, file: &str) -> f64 {
    let video = Decoded::video(scratch, file);
    let times = probe(scratch, file, "-show_entries frame=media_type,pts_time");
    let time = |kind: &str, index| -> f64 {
        times.chunks(2).filter(|frame| frame[0] == kind).nth(index).unwrap()[1].parse().unwrap()
    };
    let flash = video.pictures.iter().position(|picture| picture[0] > 128).unwrap();
    let loudest = peak(&video.sound);
    let click = video.sound.iter().position(|sample| sample.abs() == loudest).unwrap();
    let hertz = f64::from(video.header.sound.unwrap().0);
    time("audio", 0) + click as f64 / hertz - time("video", flash)
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[track_caller]
pub fn assert_near(found: [u8; 3], expected: [u8; 3], levels: u8, what: &str) {
    let near = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= levels);
    assert!(near, "{what}: {found:?} is not within {levels} of {expected:?}");
}
