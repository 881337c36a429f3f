//! Giving each frame's sound to a sink after that frame's picture.

use crate::Soundtrack;
use anyhow::{Context, Result};
use retake_format::{Event, Frame, Picture, Rate, SampleRate};

const NO_SINK: &str = "the output has failed";

/// Where a movie goes. Dropped unfinished, it leaves nothing that looks whole.
pub trait Sink {
    /// Takes the next picture.
    fn picture(&mut self, picture: Picture) -> Result<()>;

    /// Takes the last picture again.
    fn repeat_picture(&mut self) -> Result<()>;

    /// Takes more sound, left and right in turn.
    fn samples(&mut self, samples: Vec<f32>) -> Result<()>;
}

/// Puts a replay's pictures and sound into a sink, in step.
///
/// Sound is given by the take's frames, and pictures by the output's, which may have another rate.
/// Either may come first. Sound may even come before there is a sink.
pub struct MovieWriter<S> {
    fps: Rate,
    sound: Option<Soundtrack>,
    sink: Option<S>,
    /// The next output frame to get its picture, and the next to get its sound.
    next_picture: u64,
    next_sound: u64,
}

impl<S: Sink> MovieWriter<S> {
    /// A movie that starts at output frame `first`.
    pub fn new(fps: Rate, first: u64, sound: Option<Soundtrack>) -> Self {
        Self { fps, sound, sink: None, next_picture: first, next_sound: first }
    }

    /// Gives it its sink, which must come before the first picture.
    pub fn open(&mut self, sink: S) {
        self.sink = Some(sink);
    }

    /// The sink, once there is one.
    pub fn sink(&mut self) -> Option<&mut S> {
        self.sink.as_mut()
    }

    /// The rate of its sound, if it has any.
    pub fn sample_rate(&self) -> Option<SampleRate> {
        self.sound.as_ref().map(Soundtrack::sample_rate)
    }

    /// Changes what is heard. All so far must have been silence, and none of it written.
    pub fn replace_sound(&mut self, sound: Soundtrack) {
        self.sound = Some(sound);
    }

    /// Lets the sound before output frame `end` go with no pictures.
    pub fn skip_pictures(&mut self, end: u64) {
        self.next_picture = end;
    }

    /// Adds the next output frame. `None` is the same as the last.
    pub fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        let sink = self.sink.as_mut().context(NO_SINK)?;
        match picture {
            Some(picture) => sink.picture(picture)?,
            None => sink.repeat_picture()?,
        }
        self.next_picture += 1;
        self.release_sound(false)
    }

    /// Takes in a frame of the game's own mixer.
    pub fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) {
        if let Some(sound) = &mut self.sound {
            sound.samples(frame, rate, samples);
        }
    }

    /// Takes in an event.
    pub fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        Ok(self.sound.as_mut().map_or(Ok(()), |sound| sound.event(frame, event))?)
    }

    /// Says that all of a frame's events and samples are in.
    pub fn end_frame(&mut self, frame: Frame) -> Result<()> {
        if let Some(sound) = &mut self.sound {
            sound.end_frame(frame)?;
        }
        self.release_sound(false)
    }

    /// Writes the rest of the sound, after a take of so many frames, and gives the sink back.
    pub fn finish(mut self, take_frames: Frame) -> Result<S> {
        if let Some(sound) = &mut self.sound {
            sound.finish(take_frames)?;
        }
        self.release_sound(true)?;
        let mut sink = self.sink.context(NO_SINK)?;
        if let Some(sound) = &mut self.sound {
            let end = self.fps.sample_of(Frame(self.next_sound), sound.sample_rate()).0;
            if let Some(tail) = sound.end_of_tail().filter(|&tail| tail > end) {
                sink.samples(sound.take(end..tail))?;
            }
        }
        Ok(sink)
    }

    /// Sends each frame's sound once that and its picture are there, or at the end, what there is.
    fn release_sound(&mut self, is_over: bool) -> Result<()> {
        let (Some(sound), Some(sink)) = (&mut self.sound, &mut self.sink) else { return Ok(()) };
        while self.next_sound < self.next_picture {
            let [start, end] = [self.next_sound, self.next_sound + 1]
                .map(|frame| self.fps.sample_of(Frame(frame), sound.sample_rate()).0);
            if !is_over && sound.ready_until() < end {
                break;
            }
            sink.samples(sound.take(start..end))?;
            self.next_sound += 1;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::Size;

    const RATE: SampleRate = SampleRate(48_000);
    /// Samples of both channels in a frame.
    const FRAME: usize = 1600;

    /// Writes down `P` for a picture, `R` for a repeat, and the level of each frame's sound.
    impl Sink for String {
        fn picture(&mut self, _picture: Picture) -> Result<()> {
            self.push('P');
            Ok(())
        }

        fn repeat_picture(&mut self) -> Result<()> {
            self.push('R');
            Ok(())
        }

        fn samples(&mut self, samples: Vec<f32>) -> Result<()> {
            assert_eq!(samples, [samples[0]; FRAME]);
            *self += &samples[0].to_string();
            Ok(())
        }
    }

    fn movie() -> MovieWriter<String> {
        let sound = Soundtrack::new(&retake_mix::Options::new(Rate::default()), true, None);
        MovieWriter::new(Rate::default(), 0, Some(sound.unwrap()))
    }

    fn hear(movie: &mut MovieWriter<String>, frame: u64, level: f32) {
        movie.samples(Frame(frame), RATE, &[level; FRAME]);
        movie.end_frame(Frame(frame)).unwrap();
    }

    #[test]
    fn a_frames_sound_follows_its_picture_whichever_comes_first() {
        let mut movie = movie();
        hear(&mut movie, 0, 1.0);
        hear(&mut movie, 1, 2.0);
        movie.open(String::new());
        movie.picture(Some(Picture::rgba(Size::new(1, 1), &[0; 4]))).unwrap();
        (0..3).for_each(|_| movie.picture(None).unwrap());
        assert_eq!(movie.sink().unwrap(), "P1R2RR");
        hear(&mut movie, 2, 3.0);
        assert_eq!(movie.finish(Frame(4)).unwrap(), "P1R2RR30");
    }

    #[test]
    fn sound_alone_waits_for_no_picture_and_a_silent_frame_holds_nothing_up() {
        let mut movie = movie();
        movie.open(String::new());
        movie.skip_pictures(2);
        movie.end_frame(Frame(0)).unwrap();
        assert_eq!(movie.sink().unwrap(), "0");
        hear(&mut movie, 1, 7.0);
        hear(&mut movie, 2, 8.0);
        assert_eq!(movie.finish(Frame(3)).unwrap(), "07");
    }
}
