//! One step, and how it is read from its tag.

use crate::ease::{Curve, Ease};
use crate::fault::{Fault, Span};
use crate::xml::{self, Tag};
use crate::{Element, Role};
use retake_format::Name;
use std::ops::RangeInclusive;
use std::time::Duration;

/// The longest that a step, or a scene in the `cutscene` command, may last.
pub(crate) const MAX_LENGTH: Duration = Duration::from_secs(24 * 60 * 60);
/// In pixels, and in degrees.
pub(crate) const COORDINATES: RangeInclusive<f64> = -1e9..=1e9;
pub(crate) const LEVELS: RangeInclusive<f64> = 0.0..=1.0;
pub(crate) const ZOOMS: RangeInclusive<f64> = 0.0..=1000.0;

/// A step's `type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Wait,
    Move,
    MoveTo,
    Activate,
    ActivateAt,
    Deactivate,
    Fade,
    Zoom,
    Turn,
    Text,
    Marker,
    /// One that the game carries out.
    #[default]
    Own,
}

/// How long a step lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Length {
    #[default]
    Instant,
    Fixed(Duration),
    /// As long as its target takes to get there.
    AtSpeed,
    /// Until the game finishes it.
    Open,
}

/// What a step does. A field that its kind does not use is at its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SceneStep {
    pub kind: Kind,
    /// The kind, as the format or the game spells it.
    pub kind_name: Name,
    pub target: Option<Element>,
    pub length: Length,
    pub curve: Curve,
    pub point: [f64; 2],
    pub from: Option<f64>,
    pub to: f64,
    /// The text to show, or the marker's name.
    pub text: Name,
    /// All that is written on a step of the game's own kind.
    pub attributes: Vec<(Name, Name)>,
    pub span: Span,
    pub target_span: Span,
}

impl Kind {
    pub const NAMES: [(&str, Self); 11] = [
        ("wait", Self::Wait),
        ("move", Self::Move),
        ("move_to", Self::MoveTo),
        ("activate", Self::Activate),
        ("activate_at", Self::ActivateAt),
        ("deactivate", Self::Deactivate),
        ("fade", Self::Fade),
        ("zoom", Self::Zoom),
        ("turn", Self::Turn),
        ("text", Self::Text),
        ("marker", Self::Marker),
    ];

    /// The roles that it acts on. With none, it needs no target.
    pub fn roles(self) -> &'static [Role] {
        use Role::{Camera, Entity, Fx, Music, Ui};
        match self {
            Self::Wait | Self::Marker | Self::Own => &[],
            Self::Move | Self::MoveTo | Self::Zoom | Self::Turn => &[Entity, Ui, Camera],
            Self::Activate | Self::ActivateAt | Self::Deactivate => &[Entity, Ui, Music, Fx],
            Self::Fade => &[Entity, Ui, Music, Fx, Camera],
            Self::Text => &[Ui],
        }
    }

    /// The original format allows its four attributes on every step.
    fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Move | Self::MoveTo => &["type", "duration", "x", "y", "ease", "repeat", "swing"],
            Self::Fade | Self::Zoom | Self::Turn => {
                &["type", "duration", "from", "to", "ease", "repeat", "swing"]
            }
            Self::Text => &["type", "duration", "text"],
            Self::Marker => &["type", "name"],
            _ => &["type", "duration", "x", "y"],
        }
    }
}

impl SceneStep {
    /// Reads all but the target. A step of no known type reads as the game's own.
    pub fn read(tag: &mut Tag, kinds: &[(Name, Kind)]) -> Self {
        let mut step = Self { span: tag.span_of("type"), ..Self::default() };
        let Some(word) = tag.require("type", "wait") else { return step };
        let Some((name, kind)) = kinds.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))
        else {
            let known = kinds.iter().map(|(name, _)| &**name);
            tag.error(|| Fault::unknown(step.span.clone(), "step type", word, known));
            return step;
        };
        (step.kind, step.kind_name) = (*kind, name.clone());
        if *kind == Kind::Own {
            step.attributes =
                tag.attributes().map(|(name, value)| (name.into(), value.into())).collect();
        } else {
            tag.allow(kind.attributes());
        }
        step.length = read_length(tag, *kind);
        step.read_values(tag);
        step
    }

    fn read_values(&mut self, tag: &mut Tag) {
        match self.kind {
            Kind::Move | Kind::MoveTo | Kind::ActivateAt => {
                self.point = ["x", "y"].map(|axis| tag.number(axis, COORDINATES).unwrap_or(0.0));
            }
            Kind::Fade => self.read_range(tag, LEVELS),
            Kind::Zoom => self.read_range(tag, ZOOMS),
            Kind::Turn => self.read_range(tag, COORDINATES),
            Kind::Text => {
                // An empty text is how a box is cleared.
                let text = tag.lines().or_else(|| tag.require("text", "Hello").map(Into::into));
                self.text = text.unwrap_or_default().into();
            }
            Kind::Marker => self.text = tag.require("name", "finale").unwrap_or_default().into(),
            Kind::Wait | Kind::Activate | Kind::Deactivate | Kind::Own => {}
        }
        if self.kind.attributes().contains(&"ease") {
            self.curve = read_curve(tag);
        }
    }

    fn read_range(&mut self, tag: &mut Tag, range: RangeInclusive<f64>) {
        tag.require("to", "1");
        self.from = tag.number("from", range.clone());
        self.to = tag.number("to", range).unwrap_or_default();
    }
}

fn read_curve(tag: &mut Tag) -> Curve {
    let expected = || format!("a whole number from 0 to {}", Curve::MAX_ROUNDS);
    let rounds = |word: &str| {
        let is_count = |it: &f64| it.fract() == 0.0 && (0.0..=Curve::MAX_ROUNDS).contains(it);
        xml::decimal(word).filter(is_count).map(|count| count as u32)
    };
    let [repeat, swing] = ["repeat", "swing"].map(|name| tag.value(name, expected, rounds));
    if repeat.and(swing).is_some() {
        let span = tag.span_of("swing");
        tag.error(|| Fault::new(span, "a step cannot both repeat and swing", "remove one"));
    }
    let ease = tag.choice("ease", &Ease::NAMES).unwrap_or_default();
    Curve { ease, rounds: swing.or(repeat).unwrap_or_default(), swings: swing.is_some() }
}

fn read_length(tag: &mut Tag, kind: Kind) -> Length {
    let max = MAX_LENGTH.as_millis() as f64;
    let expected =
        || format!("-1, or milliseconds from 0 to {max}, with no unit and no thousands separator");
    let written = tag.value("duration", expected, |word| match xml::decimal(word)? {
        -1.0 => Some(Length::Open),
        millis => (0.0..=max).contains(&millis).then(|| Length::Fixed(from_millis(millis))),
    });
    match (kind, written) {
        (Kind::Activate | Kind::ActivateAt | Kind::Deactivate | Kind::Marker, _) => Length::Instant,
        (_, Some(Length::Fixed(length))) => Length::Fixed(length),
        (Kind::Move | Kind::MoveTo, _) => Length::AtSpeed,
        (Kind::Wait, None) if tag.word("duration").is_none() => Length::Open,
        (Kind::Wait | Kind::Own, Some(_)) => Length::Open,
        _ => Length::Instant,
    }
}

pub(crate) fn to_millis(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// To the nearest nanosecond. What is negative or not a number is 0.
pub(crate) fn from_millis(millis: f64) -> Duration {
    Duration::from_nanos((millis * 1e6).round() as u64)
}
