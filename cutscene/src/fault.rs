//! What is wrong with a file, shown at its line and column.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Faults past this many are only counted.
const MAX_SHOWN: usize = 20;
/// In bytes to either side of a fault: more than is shown.
const EXCERPT_REACH: usize = 400;

/// Why a scene or a stage could not be used. It displays as a message for the designer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is missing, is not text, or is past a limit.
    #[error("{message}")]
    #[non_exhaustive]
    Unreadable {
        /// The file, the cause and the remedy.
        message: String,
    },
    /// The file has faults.
    #[error("{message}")]
    #[non_exhaustive]
    Faulty {
        /// Each fault, with its line, column and source.
        message: String,
    },
    /// Another scene is still playing.
    #[error("the scene {tag} is still playing: let it end, or skip it, first")]
    #[non_exhaustive]
    Busy {
        /// That scene's tag.
        tag: String,
    },
}

/// Bytes of a [`Source`].
pub(crate) type Span = Range<usize>;

/// The text of a file, and what messages call it.
#[derive(Clone)]
pub(crate) struct Source {
    pub name: Arc<str>,
    pub text: Arc<str>,
}

/// One thing that is wrong, and its remedy.
pub(crate) struct Fault {
    pub span: Span,
    pub message: String,
    pub help: String,
    /// Another place that is part of the story.
    related: Option<(Span, String)>,
}

/// Whether a fault keeps the scene from running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// The faults found so far, in any number of files.
#[derive(Default)]
pub(crate) struct Faults {
    pub shown: Vec<(Severity, Source, Fault)>,
    pub count: usize,
    fatal: bool,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        // As XML reads them, so that lines are counted alike whatever ends them.
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n").into() }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = retake_io::read_text(path, MAX_FILE_BYTES)
            .map_err(|error| Error::Unreadable { message: format!("{error:#}") })?;
        Ok(Self::new(&retake_io::input_name(path), &text))
    }

    /// The refusal of a file that has more than `limit` of `what`.
    pub fn over_limit(&self, limit: usize, what: &str, remedy: &str) -> Error {
        let message = format!("{} is over the limit of {limit} {what}: {remedy}", self.name);
        Error::Unreadable { message }
    }

    /// Finds the line of a byte, from 1.
    pub fn line_finder(&self) -> impl Fn(usize) -> usize + use<> {
        let breaks: Vec<_> = self.text.match_indices('\n').map(|(at, _)| at).collect();
        move |byte| breaks.partition_point(|&at| at < byte) + 1
    }

    /// The line and the column of a byte, in characters, each from 1.
    pub fn position(&self, byte: usize) -> (usize, usize) {
        let line_start = self.line_start(byte);
        let line = self.text[..line_start].matches('\n').count() + 1;
        (line, self.text[line_start..byte].chars().count() + 1)
    }

    fn line_start(&self, byte: usize) -> usize {
        self.text[..byte].rfind('\n').map_or(0, |at| at + 1)
    }

    /// The text around a span. A generated file may be one line of megabytes, which would take the
    /// renderer seconds.
    fn excerpt<'a>(
        &'a self,
        span: &Span,
        kind: AnnotationKind,
        label: Option<&'a str>,
    ) -> Snippet<'a, Annotation<'a>> {
        let text = &*self.text;
        let start = text.floor_char_boundary(span.start.saturating_sub(EXCERPT_REACH));
        let start = start.max(self.line_start(span.start));
        let rest = &text[span.start..text.floor_char_boundary(span.start + EXCERPT_REACH)];
        let end = span.start + rest.lines().next().map_or(0, str::len);
        let marked = kind.span(span.start - start..span.end.min(end) - start).label(label);
        Snippet::source(&text[start..end]).line_start(self.position(start).0).annotation(marked)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into(), related: None }
    }

    /// A word that is not one of the `known` ones.
    pub fn unknown<'a>(
        span: Span,
        what: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let help = match nearest(word, known) {
            Some(nearest) => format!("the nearest known one is `{nearest}`"),
            None => "remove it".to_owned(),
        };
        Self::new(span, format!("unknown {what} `{}`", shorten(word)), help)
    }

    pub fn related(self, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((span, label.into())), ..self }
    }

    fn render(&self, severity: Severity, source: &Source) -> String {
        let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let (line, column) = source.position(self.span.start);
        let related = self.related.iter();
        let group =
            Group::with_title(level.primary_title(&self.message))
                .element(Origin::path(&*source.name).line(line).char_column(column))
                .element(source.excerpt(&self.span, AnnotationKind::Primary, None))
                .elements(related.map(|(span, label)| {
                    source.excerpt(span, AnnotationKind::Context, Some(label))
                }))
                .element(Level::HELP.message(&self.help));
        let rendered = Renderer::plain().render(&[group]);
        // Each excerpt gets a line for its path, which the origin has given.
        rendered.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n")
    }
}

impl Faults {
    pub fn add(&mut self, severity: Severity, source: &Source, fault: impl FnOnce() -> Fault) {
        if severity == Severity::Error && !self.fatal {
            self.fatal = true;
            // Warnings must not crowd out the reason for a refusal.
            self.shown.truncate(MAX_SHOWN - 1);
        }
        self.count += 1;
        if self.shown.len() < MAX_SHOWN {
            self.shown.push((severity, source.clone(), fault()));
        }
    }

    pub fn error(&mut self, source: &Source, fault: impl FnOnce() -> Fault) {
        self.add(Severity::Error, source, fault);
    }

    pub fn warning(&mut self, source: &Source, fault: impl FnOnce() -> Fault) {
        self.add(Severity::Warning, source, fault);
    }

    /// How many there are, in words.
    pub fn tally(&self) -> String {
        match (self.count, self.shown.len()) {
            (1, _) => "1 fault".to_owned(),
            (count, shown) if count == shown => format!("{count} faults"),
            (count, shown) => format!("{count} faults, of which {shown} are shown"),
        }
    }

    /// Fails with the errors, or tells the user of the faults that the scene runs despite.
    #[cfg(feature = "cli")]
    pub fn report(&self) -> Result<(), Error> {
        self.refuse_errors()?;
        if self.count > 0 {
            retake_shell::note(self);
        }
        Ok(())
    }

    /// Fails if there has been an error.
    pub fn refuse_errors(&self) -> Result<(), Error> {
        if self.fatal { Err(Error::Faulty { message: self.to_string() }) } else { Ok(()) }
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.tally())?;
        self.shown.iter().try_for_each(|(severity, source, fault)| {
            write!(f, "\n\n{}", fault.render(*severity, source))
        })
    }
}

/// The known word that takes the fewest edits to reach.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shorten(word).to_lowercase();
    known.into_iter().min_by_key(|known| strsim::osa_distance(&word, &known.to_lowercase()))
}

/// As much of a user's text as a message should quote.
pub(crate) fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}
