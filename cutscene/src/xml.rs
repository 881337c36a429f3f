//! XML as people type it: names in any case, and values that are checked as they are read.

use crate::fault::{Error, Fault, Faults, Source, Span, shorten};
use crate::{Element, Role};
use roxmltree::{Attribute, Document, Node, ParsingOptions};
use std::ops::RangeInclusive;

/// Elements, comments and runs of space: enough for the most steps that a scene may have.
const MAX_NODES: u32 = 3_000_000;
/// The parser copies all that are in scope to each tag that declares one.
const MAX_NAMESPACES: usize = 100;

/// Parses a file whose root must be `<root>`. A file that is not that gives a fault and `None`.
pub(crate) fn parse<'a>(
    source: &'a Source,
    root: &str,
    faults: &mut Faults,
) -> Result<Option<Document<'a>>, Error> {
    if source.text.matches("xmlns:").count() > MAX_NAMESPACES {
        let remedy = format!("declare each once, on <{root}>");
        return Err(source.over_limit(MAX_NAMESPACES, "namespaces", &remedy));
    }
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    match Document::parse_with_options(&source.text, options) {
        Ok(document) if is_named(document.root_element(), root) => return Ok(Some(document)),
        Ok(document) => {
            let found = document.root_element();
            let message = format!("expected <{root}>, not <{}>", shorten(found.tag_name().name()));
            let help = format!("name a file that holds a <{root}>");
            faults.error(source, || Fault::new(name_span(found), message, help));
        }
        Err(roxmltree::Error::NodesLimitReached) => {
            return Err(source.over_limit(MAX_NODES as usize, "XML nodes", "split it"));
        }
        Err(error) => faults.error(source, || malformed(&source.text, root, &error)),
    }
    Ok(None)
}

fn malformed(text: &str, root: &str, error: &roxmltree::Error) -> Fault {
    use roxmltree::Error::{DtdDetected, NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
    let position = error.pos();
    let line_start: usize =
        text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let column = text[line_start..].char_indices().nth(position.col as usize - 1);
    let at = column.map_or(text.len(), |(offset, _)| line_start + offset);
    let (at, help) = match error {
        NoRootNode => (at, format!("write <{root}> and </{root}> around the rest")),
        DtdDetected => (text.find("<!DOCTYPE").unwrap_or(at), "remove the DOCTYPE".to_owned()),
        roxmltree::Error::UnexpectedDeclaration(_) => (at, "start the file with <?xml".to_owned()),
        UnclosedRootNode | UnexpectedEndOfStream => {
            (text.trim_end().len(), format!("close what is open, and end with </{root}>"))
        }
        _ => (at, "close each tag, quote each value, and write & as &amp; and < as &lt;".into()),
    };
    Fault::new(at..at, format!("this is not well-formed XML: {error}"), help)
}

pub(crate) fn is_named(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

/// What a word stands for in a table of names.
pub(crate) fn look_up<T: Copy>(names: &[(&str, T)], word: &str) -> Option<T> {
    names.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim())).map(|&(_, found)| found)
}

/// The `<name` that opens an element.
fn name_span(node: Node) -> Span {
    let start = node.range().start;
    let rest = &node.document().input_text()[start..];
    start..start + rest.find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or(0)
}

/// An XML element being read. A bad value is reported, and then reads as absent.
pub(crate) struct Tag<'a> {
    node: Node<'a, 'a>,
    source: &'a Source,
    faults: &'a mut Faults,
}

impl<'a> Tag<'a> {
    pub fn new(node: Node<'a, 'a>, source: &'a Source, faults: &'a mut Faults) -> Self {
        Self { node, source, faults }
    }

    pub fn span(&self) -> Span {
        name_span(self.node)
    }

    /// Where an attribute's value is or, failing that, the tag.
    pub fn span_of(&self, name: &str) -> Span {
        self.attribute(name).map_or_else(|| self.span(), |attribute| attribute.range_value())
    }

    pub fn error(&mut self, fault: impl FnOnce() -> Fault) {
        self.faults.error(self.source, fault);
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.node.attributes().map(|attribute| (attribute.name(), attribute.value()))
    }

    /// Warns of every attribute but these, since a misspelt one would quietly do nothing.
    pub fn allow(&mut self, known: &[&str]) {
        // Those of a namespace, such as a schema's location, are for other programs.
        for attribute in self.node.attributes().filter(|found| found.namespace().is_none()) {
            let (name, span) = (attribute.name(), attribute.range_qname());
            if !known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                let unknown = || Fault::unknown(span, "attribute", name, known.iter().copied());
                self.faults.warning(self.source, unknown);
            } else if self.attribute(name).is_some_and(|first| first.range() != attribute.range()) {
                self.error(|| Fault::new(span, format!("`{name}` is given twice"), "remove one"));
            }
        }
    }

    /// An attribute as written.
    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.attribute(name).map(|attribute| attribute.value())
    }

    /// An attribute without the space around it, unless nothing else is there.
    pub fn word(&self, name: &str) -> Option<&'a str> {
        self.text(name).map(str::trim).filter(|word| !word.is_empty())
    }

    /// Reports an attribute that must be there and is not.
    pub fn require(&mut self, name: &str, example: &str) -> Option<&'a str> {
        let word = self.word(name);
        if word.is_none() {
            let (span, tag) = (self.span(), self.node.tag_name().name());
            self.error(|| {
                let help = format!("add one, such as {name}=\"{example}\"");
                Fault::new(span, format!("this <{tag}> has no `{name}`"), help)
            });
        }
        word
    }

    /// The text to show: the attribute `text`, in which `\n` breaks the line, or else what stands
    /// between the tags, without its indentation.
    pub fn lines(&self) -> Option<String> {
        if let Some(text) = self.text("text") {
            return Some(text.replace("\\n", "\n").replace("\r\n", "\n"));
        }
        let pieces = self.node.children().filter(Node::is_text).filter_map(|node| node.text());
        let content: String = pieces.collect();
        let lines: Vec<_> = content.trim().lines().map(str::trim).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// An attribute as `read` reads it. What that refuses "is not `expected`".
    pub fn value<T>(
        &mut self,
        name: &str,
        expected: impl FnOnce() -> String,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let word = self.word(name)?;
        let value = read(word);
        if value.is_none() {
            let span = self.span_of(name);
            self.error(|| {
                let message = format!("`{name}` cannot be `{}`", shorten(word));
                Fault::new(span, message, format!("write {}", expected()))
            });
        }
        value
    }

    pub fn number(&mut self, name: &str, range: RangeInclusive<f64>) -> Option<f64> {
        let expected = || {
            format!(
                "a number from {} to {}, with no unit and no thousands separator",
                range.start(),
                range.end()
            )
        };
        self.value(name, expected, |word| decimal(word).filter(|number| range.contains(number)))
    }

    pub fn choice<T: Copy>(&mut self, name: &str, names: &[(&str, T)]) -> Option<T> {
        let expected = || {
            let names: Vec<_> = names.iter().map(|(name, _)| *name).collect();
            format!("one of {}", names.join(", "))
        };
        self.value(name, expected, |word| look_up(names, word))
    }

    /// The element that this tag names. `siblings` are the other tags that may stand here.
    pub fn element(&mut self, siblings: &[&str]) -> Option<Element> {
        let name = self.node.tag_name().name();
        match look_up(&Role::NAMES, name) {
            Some(Role::Camera) => Some(Element::camera()),
            Some(role) => Some(Element::new(role, self.require("ID", "1")?)),
            None => {
                let known = Role::NAMES.iter().map(|(name, _)| *name).chain(siblings.to_vec());
                let span = self.span();
                self.error(|| Fault::unknown(span, "tag", name, known));
                None
            }
        }
    }

    fn attribute(&self, name: &str) -> Option<Attribute<'a, 'a>> {
        self.node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name))
    }
}

/// A number with a decimal point or comma. `1,500` could be either of two, so it is neither.
pub(crate) fn decimal(word: &str) -> Option<f64> {
    match word.split_once(',') {
        None => word.parse().ok(),
        Some((units, decimals)) if decimals.len() == 3 && units.parse() != Ok(0) => None,
        Some((units, decimals)) => format!("{units}.{decimals}").parse().ok(),
    }
}
