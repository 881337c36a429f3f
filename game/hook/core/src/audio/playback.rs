//! A device whose buffer the game keeps full, as it would a sound card's.
//!
//! On a card, a sound waits behind all that is in the buffer. Here the buffer only looks full: the
//! game gets room when a frame's samples are due, as late as it has shown that it can answer, so
//! what it writes is heard at once. Every count is of instants.

use retake_events::{Frame, Rate, SampleRate};
use std::collections::VecDeque;
use std::time::Duration;

/// How long before a frame's end its samples are asked for. Games nap for up to 5 ms between looks.
const FIRST_LEAD: Duration = Duration::from_millis(6);
/// The same, for a game that is woken by room in the buffer.
const PROMPT_LEAD: Duration = Duration::from_micros(1);
/// How many questions a game must answer at once to count as such.
const PROMPT_ANSWERS: u32 = 4;

/// What a [`Playback`] is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// It has not started, and the whole buffer may be filled.
    Filling,
    /// It plays.
    Running,
    /// It keeps what it has, and is silent.
    Paused,
    /// It plays what it has, and wants no more.
    Draining,
}

/// The sound that a game has written and that has not been heard, and when it may write more.
pub struct Playback {
    /// What it is doing.
    pub phase: Phase,
    buffer: u64,
    frame_length: Duration,
    per_frame: usize,
    queue: VecDeque<[f32; 2]>,
    written: u64,
    /// How far the game has been told that the device has played.
    position: u64,
    /// How long the queue is to be by now.
    wanted: usize,
    asked_at: Duration,
    lead: Duration,
    /// With this lead the game has all of its buffer, so more would not help.
    longest_lead: Duration,
    /// How many questions were answered at once, unless any was not.
    prompt_answers: Option<u32>,
    main_writes: bool,
    /// The first frame may be over before the game has had its lead.
    has_played: bool,
}

impl Playback {
    /// An empty one, whose buffer has this length.
    pub fn new(frames: Rate, rate: SampleRate, buffer: u64) -> Self {
        let frame_length = frames.time_of(Frame(1));
        Self {
            phase: Phase::Filling,
            buffer,
            frame_length,
            per_frame: frames.sample_of(Frame(1), rate).0 as usize + 1,
            queue: VecDeque::new(),
            written: 0,
            position: 0,
            wanted: 0,
            asked_at: Duration::ZERO,
            lead: FIRST_LEAD,
            longest_lead: frame_length + FIRST_LEAD + Duration::from_secs(buffer) / rate.0,
            prompt_answers: Some(0),
            main_writes: false,
            has_played: false,
        }
    }

    /// Begins to play. Silence that the buffer was filled with would only delay what follows.
    pub fn start(&mut self) {
        if self.queue.iter().all(|&instant| instant == [0.0; 2]) {
            self.queue.clear();
        }
        self.phase = Phase::Running;
    }

    /// Forgets what has not been heard.
    pub fn stop(&mut self) {
        self.queue.clear();
        (self.phase, self.position) = (Phase::Filling, self.written);
    }

    /// Takes samples from the game, left and right in turn.
    pub fn write(&mut self, samples: &[f32], now: Duration, on_main_thread: bool) {
        let needed = self.need() > 0;
        self.queue.extend(samples.as_chunks().0);
        self.written += samples.len() as u64 / 2;
        self.main_writes = on_main_thread;
        if needed && self.need() == 0 {
            let answers = self.prompt_answers.filter(|_| now == self.asked_at);
            self.prompt_answers = answers.map(|count| count.saturating_add(1));
        }
    }

    /// Follows a game that has moved its place in the buffer without writing.
    pub fn seek(&mut self, written: u64) {
        let length = (self.queue.len() as u64 + written).saturating_sub(self.written);
        self.queue.resize(length as usize, [0.0; 2]);
        (self.written, self.position) = (written, self.position.min(written));
    }

    /// How far the device seems to have played. If it needs samples, that leaves room for them, and
    /// for no fewer than `least`.
    pub fn position(&mut self, least: u64) -> u64 {
        let room = match self.need() {
            0 if self.phase == Phase::Draining && self.queue.is_empty() => self.buffer,
            0 => 0,
            need => least.max(need as u64).min(self.buffer),
        };
        self.position = self.position.max((self.written + room).saturating_sub(self.buffer));
        self.position
    }

    /// How much the game has been told that it may write.
    pub fn room(&self) -> u64 {
        self.buffer.saturating_sub(self.written - self.position)
    }

    /// Whether a game that waits for so much room is to wake.
    pub fn is_ready(&self, least: u64) -> bool {
        match self.phase {
            Phase::Filling | Phase::Paused => self.room() >= least.min(self.buffer),
            Phase::Running => self.need() > 0,
            Phase::Draining => self.queue.is_empty(),
        }
    }

    /// How much will be heard before what is written next.
    pub fn delay(&self) -> usize {
        self.queue.len()
    }

    /// Asks for the samples of the frames that end soon, and says when to ask again.
    pub fn ask(&mut self, now: Duration, frame_end: Duration) -> Duration {
        let (mut frames, mut next) = (0, frame_end);
        while next <= now + self.lead() {
            frames += 1;
            next += self.frame_length;
        }
        (self.wanted, self.asked_at) = (frames * self.per_frame, now);
        next - self.lead()
    }

    /// Plays a frame into silence. A game that was too late for it is asked earlier from now on.
    pub fn play(&mut self, out: &mut [f32]) {
        if matches!(self.phase, Phase::Filling | Phase::Paused) {
            return;
        }
        let out = out.as_chunks_mut().0;
        if self.queue.len() < out.len() && self.has_played {
            self.lead = (2 * self.lead()).clamp(FIRST_LEAD, self.longest_lead);
            self.prompt_answers = None;
        }
        let heard = self.queue.drain(..out.len().min(self.queue.len()));
        heard.zip(out).for_each(|(instant, out)| *out = instant);
        (self.wanted, self.has_played) = (0, true);
    }

    /// Lets so much go unheard.
    pub fn skip(&mut self, count: usize) {
        self.has_played = false;
        self.play(&mut vec![0.0; 2 * count]);
        self.has_played = false;
    }

    fn need(&self) -> usize {
        if self.phase == Phase::Running { self.wanted.saturating_sub(self.queue.len()) } else { 0 }
    }

    fn lead(&self) -> Duration {
        match self.prompt_answers {
            // The main thread comes by only once in a frame.
            _ if self.main_writes => self.lead.max(self.frame_length + FIRST_LEAD),
            Some(PROMPT_ANSWERS..) => PROMPT_LEAD,
            _ => self.lead,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);
    /// An instant is a millisecond, and a frame is 20.
    const FRAME: u64 = 20;
    const BUFFER: u64 = 100;

    fn playback() -> Playback {
        Playback::new(Rate::new(50, 1).unwrap(), SampleRate(1000), BUFFER)
    }

    /// What is heard of a game that fills the buffer whenever it `looks`, each time with the number
    /// of the frame that it is in, from 1.
    fn heard(looks: impl Fn(u64, &Playback) -> bool, on_main: bool) -> Vec<f32> {
        let (mut playback, mut heard) = (playback(), Vec::new());
        playback.write(&[0.0; 2 * BUFFER as usize], Duration::ZERO, on_main);
        playback.start();
        for frame in 0..30 {
            let end = MS * ((frame + 1) * FRAME) as u32;
            let mut next_question = playback.ask(end - MS * FRAME as u32, end);
            for millis in frame * FRAME..(frame + 1) * FRAME {
                let mut now = MS * millis as u32;
                if next_question < now + MS {
                    now = next_question;
                    next_question = playback.ask(now, end);
                }
                if looks(millis, &playback) {
                    playback.position(1);
                    let samples = vec![frame as f32 + 1.0; 2 * playback.room() as usize];
                    playback.write(&samples, now, on_main);
                }
            }
            let mut out = [0.0; 2 * FRAME as usize];
            playback.play(&mut out);
            heard.extend(out.iter().step_by(2));
        }
        heard
    }

    fn is_on_time(heard: &[f32]) -> bool {
        heard.chunks(FRAME as usize).zip(1..).all(|(frame, number)| frame[1] == number as f32)
    }

    #[test]
    fn what_is_written_in_a_frame_is_heard_in_it() {
        assert!(is_on_time(&heard(|_, playback| playback.is_ready(1), false)));
        assert!(is_on_time(&heard(|millis, _| millis % 5 == 0, false)));
    }

    #[test]
    fn a_main_thread_that_writes_once_in_a_frame_leaves_no_gap() {
        assert!(!heard(|millis, _| millis % FRAME == 0, true).contains(&0.0));
    }

    #[test]
    fn a_game_that_looks_seldom_soon_gets_more_of_its_buffer() {
        let heard = heard(|millis, _| millis % 47 == 0, false);
        assert!(heard[..200].contains(&0.0) && !heard[200..].contains(&0.0));
    }

    #[test]
    fn a_game_that_answers_at_once_is_asked_at_the_last_moment() {
        let (mut playback, end) = (playback(), MS * 20);
        playback.start();
        for _ in 0..PROMPT_ANSWERS {
            assert_eq!(playback.ask(Duration::ZERO, end), end - FIRST_LEAD);
            playback.ask(end - FIRST_LEAD, end);
            playback.write(&[0.5; 42], end - FIRST_LEAD, false);
            playback.play(&mut [0.0; 42]);
        }
        assert_eq!(playback.ask(Duration::ZERO, end), end - PROMPT_LEAD);
    }

    #[test]
    fn a_rewind_takes_back_sound_and_a_drain_ends_when_the_rest_is_heard() {
        let mut playback = playback();
        playback.write(&[0.5; 60], Duration::ZERO, false);
        playback.start();
        playback.seek(25);
        playback.phase = Phase::Draining;
        let mut out = [0.0; 80];
        playback.play(&mut out[..40]);
        assert!(!playback.is_ready(1) && playback.position(1) == 0);
        playback.play(&mut out[40..]);
        assert!(playback.is_ready(1) && playback.position(1) == 25);
        assert_eq!(out.iter().position(|&sample| sample == 0.0), Some(50));
    }
}
