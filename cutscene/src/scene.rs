//! A tree of steps, read from XML.

use crate::fault::{Error, Fault, Faults, Source};
use crate::step::{Kind, Length, SceneStep};
use crate::xml::{self, Tag};
use retake_format::Name;
use roxmltree::Node;
use std::iter;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// Nesting has no limit of its own: nothing here recurses.
const MAX_STEPS: usize = 500_000;

/// A tree of steps. Clones share it.
#[derive(Clone, Debug)]
pub struct Scene(Arc<Tree>);

#[derive(Debug)]
struct Tree {
    source: Source,
    /// In document order, so a step's descendants follow it.
    steps: Vec<SceneStep>,
    /// For each step, the index past its last descendant.
    ends: Vec<usize>,
}

impl Scene {
    /// Reads a scene from text, such as that of `include_str!`. Messages call it `name`.
    /// `own_kinds` are the step types that the game carries out itself.
    ///
    /// # Errors
    /// If the text has faults or is past a limit.
    pub fn parse(name: &str, xml: &str, own_kinds: &[&str]) -> Result<Self, Error> {
        Self::from_source(Source::new(name, xml), own_kinds)
    }

    /// Reads a scene from a file in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// If the file cannot be read, has faults or is past a limit.
    pub fn load(path: impl AsRef<Path>, own_kinds: &[&str]) -> Result<Self, Error> {
        Self::from_source(Source::read(path.as_ref())?, own_kinds)
    }

    fn from_source(source: Source, own_kinds: &[&str]) -> Result<Self, Error> {
        let mut faults = Faults::default();
        let scene = Self::read(source, own_kinds, &mut faults)?;
        faults.refuse_errors().map(|()| scene)
    }

    /// Reads as much as makes sense, so that one run finds every fault.
    pub(crate) fn read(
        source: Source,
        own_kinds: &[&str],
        faults: &mut Faults,
    ) -> Result<Self, Error> {
        let mut tree = Tree { source: source.clone(), steps: Vec::new(), ends: Vec::new() };
        if let Some(document) = xml::parse(&source, "cutscene", faults)? {
            let count = document.descendants().filter(|&node| xml::is_named(node, "step")).count();
            if count > MAX_STEPS {
                return Err(source.over_limit(MAX_STEPS, "steps", "split the scene"));
            }
            let kinds =
                Kind::NAMES.into_iter().chain(own_kinds.iter().map(|&own| (own, Kind::Own)));
            let kinds: Vec<_> = kinds.map(|(name, kind)| (Name::from(name), kind)).collect();
            tree.steps.reserve_exact(count);
            tree.grow(document.root_element(), &kinds, faults);
        }
        Ok(Self(Arc::new(tree)))
    }

    /// Gives a length to the steps that would wait for the game. Call it before any cloning.
    pub(crate) fn close_open_steps(&mut self, length: Duration) {
        let tree = Arc::get_mut(&mut self.0).expect("the scene is not shared yet");
        for step in tree.steps.iter_mut().filter(|step| step.length == Length::Open) {
            step.length = Length::Fixed(length);
        }
    }

    pub(crate) fn source(&self) -> &Source {
        &self.0.source
    }

    pub(crate) fn steps(&self) -> &[SceneStep] {
        &self.0.steps
    }

    /// The steps that start when `parent` ends or, with none, at once.
    pub(crate) fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let ends = &self.0.ends;
        let (first, end) = parent.map_or((0, ends.len()), |parent| (parent + 1, ends[parent]));
        iter::successors(Some(first), |&child| ends.get(child).copied())
            .take_while(move |&child| child < end)
    }
}

impl Tree {
    fn grow(&mut self, root: Node, kinds: &[(Name, Kind)], faults: &mut Faults) {
        let mut open = vec![(None, root.children())];
        while let Some((parent, children)) = open.last_mut() {
            let parent: Option<usize> = *parent;
            match children.find(Node::is_element) {
                Some(node) if xml::is_named(node, "step") => {
                    open.push((Some(self.steps.len()), node.children()));
                    let mut step =
                        SceneStep::read(&mut Tag::new(node, &self.source, faults), kinds);
                    self.read_target(&mut step, node, faults);
                    self.steps.push(step);
                    self.ends.push(0);
                }
                Some(node) if parent.is_none() => {
                    let span = Tag::new(node, &self.source, faults).span();
                    let message = "only a <step> can be a child of <cutscene>";
                    let help = "put a target inside its <step>, and declare the cast in a stage";
                    faults.error(&self.source, || Fault::new(span, message, help));
                }
                Some(_target) => {}
                None => {
                    if let Some(parent) = parent {
                        self.ends[parent] = self.steps.len();
                    }
                    open.pop();
                }
            }
        }
    }

    fn read_target(&self, step: &mut SceneStep, node: Node, faults: &mut Faults) {
        let (kind, roles) = (&step.kind_name, step.kind.roles());
        let wanted = || {
            let tags: Vec<_> = roles.iter().map(|role| format!("<{}>", role.name())).collect();
            format!("`{kind}` needs one of these tags inside it: {}", tags.join(", "))
        };
        let is_target = |&child: &Node| child.is_element() && !xml::is_named(child, "step");
        let mut targets = node.children().filter(is_target).peekable();
        if targets.peek().is_none() && !roles.is_empty() {
            let missing = || format!("this `{kind}` step has no target");
            faults.error(&self.source, || Fault::new(step.span.clone(), missing(), wanted()));
        }
        for target in targets {
            let mut tag = Tag::new(target, &self.source, faults);
            let span = tag.span();
            let Some(element) = tag.element(&["step"]) else { continue };
            tag.allow(&["ID"]);
            if target.first_element_child().is_some() {
                let help = "end it with />, and put the steps that follow beside it";
                tag.error(|| Fault::new(span, "a target cannot hold other tags", help));
            } else if step.target.is_some() {
                tag.error(|| {
                    Fault::new(span, "a step has one target", "give each target a step of its own")
                        .related(step.target_span.clone(), "it already has this one")
                });
            } else if roles.contains(&element.role()) || step.kind == Kind::Own {
                step.target_span = tag.span_of("ID");
                step.target = Some(element);
            } else if !roles.is_empty() {
                tag.error(|| {
                    Fault::new(span, format!("`{kind}` cannot act on {element}"), wanted())
                });
            }
        }
    }
}
