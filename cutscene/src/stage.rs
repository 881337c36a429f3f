//! The cast of a scene, as a `<stage>` declares it.

use crate::fault::{Error, Fault, Faults, Source, Span};
use crate::step::{COORDINATES, LEVELS, ZOOMS};
use crate::xml::{self, Tag};
use crate::{Actor, Element, Role, World};
use retake_format::Size;
use roxmltree::Node;
use std::collections::BTreeMap;
use std::path::Path;

const DEFAULT_SIZE: Size = Size::new(1024, 768);
const MAX_MEMBERS: usize = 100_000;
const SWITCH: [(&str, bool); 6] =
    [("true", true), ("false", false), ("yes", true), ("no", false), ("1", true), ("0", false)];
/// How much of a line's spare room lies to its left.
const ALIGNMENTS: [(&str, f32); 4] =
    [("left", 0.0), ("center", 0.5), ("centre", 0.5), ("right", 1.0)];

/// The cast of a scene: where each member starts, and its picture or sound.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(crate) source: Source,
    pub(crate) size: Size,
    pub(crate) background: Option<FileName>,
    pub(crate) members: BTreeMap<Element, Member>,
    pub(crate) world: World,
}

/// A file that a stage names.
#[derive(Clone, Debug)]
pub(crate) struct FileName {
    /// From the stage's folder, with `/`.
    pub name: String,
    pub span: Span,
}

/// What does not change about a member of the cast.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub span: Span,
    pub file: Option<FileName>,
    pub style: Style,
}

/// How the stock game draws a member.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// How much the camera affects an entity: 0 for the far distance.
    pub parallax: f32,
    /// Whether it was declared with a `text`, and so needs no placeholder while that is empty.
    pub is_text: bool,
    /// What its picture is scaled to, and where its text wraps.
    pub width: Option<f32>,
    pub font_size: f32,
    pub align: f32,
    pub color: [u8; 4],
    pub box_color: [u8; 4],
}

impl Default for Style {
    fn default() -> Self {
        let (color, box_color) = ([255; 4], [16, 18, 28, 216]);
        Self {
            parallax: 1.0,
            is_text: false,
            width: None,
            font_size: 22.0,
            align: 0.0,
            color,
            box_color,
        }
    }
}

impl Stage {
    /// Reads a stage from text, such as that of `include_str!`. Messages call it `name`.
    ///
    /// # Errors
    /// If the text has faults or is past a limit.
    pub fn parse(name: &str, xml: &str) -> Result<Self, Error> {
        Self::from_source(Source::new(name, xml))
    }

    /// Reads a stage from a file in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// If the file cannot be read, has faults or is past a limit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(Source::read(path.as_ref())?)
    }

    /// The cast, where it starts.
    pub fn world(&self) -> World {
        self.world.clone()
    }

    /// An element's `image` or `file`, from the stage's folder.
    pub fn file(&self, element: &Element) -> Option<&str> {
        Some(&self.members.get(element)?.file.as_ref()?.name)
    }

    /// Every file that it names, and whether that is a sound.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&FileName, bool)> {
        let members = self.members.iter();
        let files =
            members.filter_map(|(it, member)| Some((member.file.as_ref()?, it.role().is_sound())));
        self.background.iter().map(|file| (file, false)).chain(files)
    }

    fn from_source(source: Source) -> Result<Self, Error> {
        let mut faults = Faults::default();
        let stage = Self::read(source, &mut faults)?;
        faults.refuse_errors().map(|()| stage)
    }

    /// Reads as much as makes sense, so that one run finds every fault.
    pub(crate) fn read(source: Source, faults: &mut Faults) -> Result<Self, Error> {
        let mut stage = Self {
            source: source.clone(),
            size: DEFAULT_SIZE,
            background: None,
            members: BTreeMap::new(),
            world: World::default(),
        };
        let Some(document) = xml::parse(&source, "stage", faults)? else { return Ok(stage) };
        let members = || document.root_element().children().filter(Node::is_element);
        if members().count() > MAX_MEMBERS {
            return Err(source.over_limit(MAX_MEMBERS, "elements", "split the stage"));
        }

        let mut tag = Tag::new(document.root_element(), &source, faults);
        tag.allow(&["width", "height", "background"]);
        let mut side = |name, default| {
            let side = tag.number(name, 1.0..=f64::from(Size::MAX_SIDE));
            side.map_or(default, |side| side.round() as u32)
        };
        stage.size = Size::new(side("width", stage.size.width), side("height", stage.size.height));
        stage.background = read_file(&tag, "background");
        stage.world.set(Element::camera(), stage.default_actor(Role::Camera));
        members().for_each(|node| stage.add(&mut Tag::new(node, &source, faults)));
        Ok(stage)
    }

    fn default_actor(&self, role: Role) -> Actor {
        let [x, y] = [self.size.width, self.size.height].map(|side| f64::from(side) / 2.0);
        if role == Role::Camera { Actor { x, y, ..Actor::new(role) } } else { Actor::new(role) }
    }

    fn add(&mut self, tag: &mut Tag) {
        let Some(element) = tag.element(&[]) else { return };
        let (role, span) = (element.role(), tag.span_of("ID"));
        if let Some(first) = self.members.get(&element) {
            return tag.error(|| {
                Fault::new(span, format!("{element} is declared twice"), "give each its own ID")
                    .related(first.span.clone(), "first here")
            });
        }
        tag.allow(&attributes(role));
        let actor = read_actor(tag, role, self.default_actor(role));
        let plays = role.is_sound() && actor.active;
        self.world.set(element.clone(), Actor { active: actor.active && !plays, ..actor });
        if plays {
            self.world.activate(&element);
        }
        let file = read_file(tag, if role.is_sound() { "file" } else { "image" });
        self.members.insert(element, Member { span, file, style: read_look(tag) });
    }
}

fn attributes(role: Role) -> Vec<&'static str> {
    const PLACED: &[&str] = &["ID", "x", "y", "speed", "zoom", "turn", "opacity"];
    const TEXT: &[&str] = &["text", "width", "font_size", "align", "color", "box"];
    match role {
        Role::Camera => PLACED.to_vec(),
        Role::Entity => [PLACED, &["active", "image", "width", "parallax"]].concat(),
        Role::Ui => [PLACED, &["active", "image"], TEXT].concat(),
        Role::Music | Role::Fx => vec!["ID", "active", "file", "volume"],
    }
}

fn read_actor(tag: &mut Tag, role: Role, default: Actor) -> Actor {
    let level = if role.is_sound() { "volume" } else { "opacity" };
    Actor {
        active: tag.choice("active", &SWITCH).unwrap_or(default.active),
        x: tag.number("x", COORDINATES).unwrap_or(default.x),
        y: tag.number("y", COORDINATES).unwrap_or(default.y),
        speed: tag.number("speed", 0.001..=1e9).unwrap_or(default.speed),
        zoom: tag.number("zoom", ZOOMS).unwrap_or(default.zoom),
        turn: tag.number("turn", COORDINATES).unwrap_or(default.turn),
        level: tag.number(level, LEVELS).unwrap_or(default.level),
        text: tag.lines().unwrap_or_default().into(),
        ..default
    }
}

fn read_look(tag: &mut Tag) -> Style {
    let default = Style::default();
    let mut number = |name, range| tag.number(name, range).map(|number| number as f32);
    Style {
        parallax: number("parallax", 0.0..=10.0).unwrap_or(default.parallax),
        width: number("width", 1.0..=f64::from(Size::MAX_SIDE)),
        font_size: number("font_size", 1.0..=1000.0).unwrap_or(default.font_size),
        is_text: tag.lines().is_some(),
        align: tag.choice("align", &ALIGNMENTS).unwrap_or(default.align),
        color: read_color(tag, "color").unwrap_or(default.color),
        box_color: read_color(tag, "box").unwrap_or(default.box_color),
    }
}

fn read_color(tag: &mut Tag, name: &str) -> Option<[u8; 4]> {
    let expected = || "#rrggbb, #rrggbbaa or none".to_owned();
    tag.value(name, expected, |word| {
        if word.eq_ignore_ascii_case("none") {
            return Some([0; 4]);
        }
        let digits = word.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
        u32::from_str_radix(&format!("{digits:f<8}"), 16).ok().map(u32::to_be_bytes)
    })
}

fn read_file(tag: &Tag, name: &str) -> Option<FileName> {
    Some(FileName { name: tag.word(name)?.replace('\\', "/"), span: tag.span_of(name) })
}
