//! What is known of a replay that went another way.

use crate::{Aspect, Frame, Name, NamedValue, Value};
use std::collections::HashMap;
use std::fmt;

/// How many values a message names.
const NAMED: usize = 4;

/// Where a replay first differs from its take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Desync {
    /// What differs.
    pub aspects: Vec<Aspect>,
    /// The first frame that may differ.
    pub frame: Frame,
    /// The frame by which it does. That is the same frame, if the checks can tell.
    pub by: Frame,
    /// The first frame from there on whose state the take has in full, if the replay reached it.
    pub values_at: Option<Frame>,
    /// The values that differ after that frame.
    pub values: Vec<Difference>,
}

/// A value that is not as it was recorded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// What the game calls it.
    pub name: Name,
    /// What the take has.
    pub recorded: Option<Value>,
    /// What the replay gave.
    pub now: Option<Value>,
}

impl Desync {
    /// One with no values to explain it.
    #[doc(hidden)]
    pub fn in_frame(aspect: Aspect, frame: Frame) -> Self {
        Self { aspects: vec![aspect], frame, by: frame, values_at: None, values: Vec::new() }
    }
}

impl Difference {
    /// Compares two lists. Values of one name, such as each car's `x`, are paired in order.
    #[doc(hidden)]
    pub fn between<'a>(
        recorded: impl IntoIterator<Item = &'a NamedValue>,
        now: impl IntoIterator<Item = &'a NamedValue>,
    ) -> Vec<Self> {
        let mut pairs = Vec::new();
        let mut places = HashMap::new();
        let sides = [Vec::from_iter(recorded), Vec::from_iter(now)];
        for (side, values) in sides.into_iter().enumerate() {
            let mut counts = HashMap::new();
            for NamedValue { name, value } in values {
                let nth = *counts.entry(name).and_modify(|count| *count += 1).or_insert(0);
                let place = *places.entry((name, nth)).or_insert_with(|| {
                    pairs.push((name, [None, None]));
                    pairs.len() - 1
                });
                pairs[place].1[side] = Some(value);
            }
        }
        pairs.retain(|(_, pair)| !matches!(pair, [Some(a), Some(b)] if a.is_identical_to(b)));
        let pairs = pairs.into_iter().map(|(name, [recorded, now])| Self {
            name: name.clone(),
            recorded: recorded.cloned(),
            now: now.cloned(),
        });
        pairs.collect()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [recorded, now] = [&self.recorded, &self.now].map(|value| match value {
            Some(Value::Text(text)) => format!("{text:?}"),
            Some(value) => value.to_string(),
            None => "missing".to_owned(),
        });
        write!(f, "`{}` was recorded as {recorded} and is now {now}", self.name.escape_debug())
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, by, .. } = *self;
        let aspects: Vec<_> = self.aspects.iter().map(Aspect::to_string).collect();
        write!(f, "desync at frame {frame}")?;
        if by > frame {
            write!(f, " to {by}")?;
        }
        if self.aspects == [Aspect::Exit] {
            return f.write_str(": the game quit before the take's end");
        }
        write!(f, ": the {} diverged", aspects.join(" and "))?;
        match self.values_at {
            Some(at) if self.values.is_empty() => {
                write!(
                    f,
                    ", and agrees again at frame {at}; to see which value differs, record with more frequent checks"
                )?;
            }
            Some(at) if at > frame => write!(f, "; at frame {at}")?,
            _ => {}
        }
        for difference in self.values.iter().take(NAMED) {
            write!(f, ", {difference}")?;
        }
        match self.values.len().saturating_sub(NAMED) {
            0 => Ok(()),
            more => write!(f, ", and {more} more differ"),
        }
    }
}
