//! Saying where a take stops being good.

use retake_format::{Damage, Frame, TakeReader};
use std::io::Read;

/// What the user should know of a take that has been read to its end and is less than its
/// recording was, as words to follow its name.
pub fn flaw(take: &TakeReader<impl Read>) -> Option<String> {
    let frames = take.frames();
    let unchecked_from =
        take.ending().and_then(|ending| ending.unchecked_from).filter(|&at| at < frames);
    let length =
        format!("{frames} frames ({:.1} s)", take.header().rate.time_of(frames).as_secs_f64());
    let flaw = match (take.damage(), take.ending()) {
        (Some(Damage::Corrupt { offset, cause, .. }), _) => {
            format!("is damaged at byte {offset}, where {cause}: it is good for {length}")
        }
        (Some(_), _) | (_, None) => format!("is incomplete: it was cut short after {length}"),
        (_, Some(ending))
            if unchecked_from.is_some() || ending.unchecked_from == Some(Frame(0)) =>
        {
            "was made from a damaged take".to_owned()
        }
        _ => return None,
    };
    Some(match unchecked_from {
        Some(at) => format!(
            "{flaw}, and from frame {at} on it has its input but no checks, and may lack sounds and markers"
        ),
        None => flaw,
    })
}
