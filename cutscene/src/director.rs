//! A folder of scenes, played one at a time.

use crate::{ActiveScene, Error, Rate, Scene, World};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Starts scenes by their tags: the scene `intro` is the file `intro.xml` in the folder.
#[derive(Clone, Debug)]
pub struct Director {
    folder: PathBuf,
    rate: Rate,
    own_kinds: Vec<String>,
    loaded: BTreeMap<String, (Stamp, Scene)>,
    current: Option<(String, ActiveScene)>,
}

/// What changes when a file is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok())
    }
}

impl Director {
    /// A director for a game that steps at `rate` and carries out steps of `own_kinds` itself.
    pub fn new(folder: impl Into<PathBuf>, rate: Rate, own_kinds: &[&str]) -> Self {
        let own_kinds = own_kinds.iter().map(|&kind| kind.to_owned()).collect();
        Self { folder: folder.into(), rate, own_kinds, loaded: BTreeMap::new(), current: None }
    }

    /// Starts a scene, with the cast where `world` has it. Its file is read the first time, and
    /// again only if it has changed.
    ///
    /// # Errors
    /// If another scene is still playing, or as [`Scene::load`].
    pub fn start(&mut self, tag: &str, world: World) -> Result<&mut ActiveScene, Error> {
        if let Some((playing, _)) = self.current.as_ref().filter(|(_, it)| !it.is_over()) {
            return Err(Error::Busy { tag: playing.clone() });
        }
        let path = self.folder.join(format!("{}.xml", tag.strip_suffix(".xml").unwrap_or(tag)));
        // Stamped first, so that a save during the reading counts as a change.
        let stamp = Stamp::of(&path);
        if self.loaded.get(tag).is_none_or(|(known, _)| *known != stamp) {
            let own_kinds: Vec<_> = self.own_kinds.iter().map(String::as_str).collect();
            self.loaded.insert(tag.to_owned(), (stamp, Scene::load(path, &own_kinds)?));
        }
        let active = ActiveScene::new(self.loaded[tag].1.clone(), world, self.rate);
        Ok(&mut self.current.insert((tag.to_owned(), active)).1)
    }

    /// The scene that was started last, even if it is over.
    pub fn current(&self) -> Option<&ActiveScene> {
        self.current.as_ref().map(|(_, active)| active)
    }

    /// The same, to advance, finish or skip.
    pub fn current_mut(&mut self) -> Option<&mut ActiveScene> {
        self.current.as_mut().map(|(_, active)| active)
    }
}
