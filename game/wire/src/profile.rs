//! What goes into a row of a profile.

use crate::{Codec, ProfileRow};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// The best of these counts, since a try may be interrupted.
const TRIES: usize = 3;

/// The work is to check that this is UTF-8. That code is the standard library's, and so is optimised
/// however a game is built.
static TEXT: [[u8; 8]; 1024] = [*b"a\xc3\xa9\xe5\xb1\xb1\xc3\x9f"; 1024];

/// How long a fixed piece of work took beside a frame. It tells a slower build from a machine that
/// was slower for a while, which even a thread's CPU time cannot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Yardstick {
    /// 0 if it was not measured.
    pub nanos: u32,
}

impl Yardstick {
    /// Does the work, which takes some microseconds.
    pub fn measure() -> Self {
        let time = |_| {
            let start = Instant::now();
            black_box(str::from_utf8(black_box(TEXT.as_flattened())).is_ok());
            start.elapsed().as_nanos()
        };
        let nanos = (0..TRIES).map(time).fold(u128::MAX, u128::min);
        Self { nanos: nanos.try_into().unwrap_or(u32::MAX) }
    }
}

/// It ends its message, and a game of the first release sends none.
impl Codec for Yardstick {
    fn put(&self, out: &mut Vec<u8>) {
        self.nanos.put(out);
    }

    fn get(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self { nanos: u32::get(bytes).unwrap_or(0) })
    }
}

impl ProfileRow {
    /// For a game that was timed from outside. What is not known is empty, or not a number.
    pub fn measured(cpu: Duration, gpu: Option<Duration>, yardstick: Yardstick) -> Self {
        let ms = |time: Duration| time.as_secs_f32() * 1e3;
        Self {
            track: "".into(),
            scenario: "".into(),
            distance: f32::NAN,
            percent: f32::NAN,
            cpu_ms: ms(cpu),
            gpu_ms: gpu.map_or(f32::NAN, ms),
            yardstick,
        }
    }
}

#[test]
fn a_row_of_the_first_release_has_no_yardstick() {
    let mut bytes = Vec::new();
    ProfileRow::measured(Duration::from_millis(2), None, Yardstick { nanos: 7 }).put(&mut bytes);
    let read =
        |mut bytes: &[u8]| ProfileRow::get(&mut bytes).map(|it| (it.cpu_ms, it.yardstick.nanos));
    assert_eq!([read(&bytes), read(&bytes[..bytes.len() - 4])], [Some((2.0, 7)), Some((2.0, 0))]);
}
