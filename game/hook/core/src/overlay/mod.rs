//! Keeping what a game writes beside itself private to the run. Its changes go to a layer of their
//! own, through which it sees the real files. The layer is all on disk, so the programs that the game
//! starts share it, and it needs no mount and no privilege.

mod places;

pub use places::{Kind, Launch, Place, SHARED_STATE};

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

/// How many links a path may lead through, as in Linux.
const MOST_LINKS: usize = 40;

/// What a call does with a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    /// Reads or describes the file.
    Look,
    /// The same, but of a link itself.
    LookAtLink,
    /// Changes the file, or makes it.
    Change,
    /// The same, and keeps none of its bytes.
    Replace,
    /// Makes it, and fails if there is one.
    Make,
}

/// The layer. Every path that it is given is absolute.
pub struct Overlay {
    /// The run's own folder, in which nothing is laid over.
    run: PathBuf,
    /// Holds each file that has been written, under its whole path.
    changed: PathBuf,
    /// Holds an empty file, in the same way, for each real file or folder that has been removed.
    removed: PathBuf,
    places: Vec<Place>,
    make_link: fn(&Path, &Path) -> io::Result<()>,
}

/// What the game has at a path.
struct Entry {
    /// The path as the game knows it, with no link in it.
    shown: PathBuf,
    /// Where it is, or would be.
    actual: PathBuf,
    status: Option<Metadata>,
    /// Whether the way there led through the layer, so that the system would not find it.
    is_diverted: bool,
}

impl Entry {
    fn is_folder(&self) -> bool {
        self.status.as_ref().is_some_and(Metadata::is_dir)
    }
}

fn within(layer: &Path, path: &Path) -> PathBuf {
    layer.join(path.strip_prefix("/").unwrap_or(path))
}

impl Overlay {
    /// The layer in a run's folder. `make_link` makes a link to its first path at its second.
    pub fn new(
        run: &Path,
        places: Vec<Place>,
        make_link: fn(&Path, &Path) -> io::Result<()>,
    ) -> Self {
        let (changed, removed) = (run.join("changed"), run.join("removed"));
        Self { run: run.into(), changed, removed, places, make_link }
    }

    /// Whether the game has changed nothing yet.
    pub fn is_empty(&self) -> bool {
        !self.changed.exists()
    }

    /// What the game calls a file, if that is in the layer.
    pub fn shown(&self, actual: &Path) -> Option<PathBuf> {
        actual.strip_prefix(&self.changed).ok().map(|rest| Path::new("/").join(rest))
    }

    /// The path to make a call with, unless that is its own.
    pub fn path_for(&self, path: &Path, purpose: Use) -> io::Result<Option<PathBuf>> {
        let follows = !matches!(purpose, Use::LookAtLink | Use::Make);
        let Some(entry) = self.find(path, follows)? else { return Ok(None) };
        let writes = match purpose {
            Use::Look | Use::LookAtLink => false,
            Use::Make => {
                entry.status.is_none()
                    && (entry.is_diverted || !places::leads_to_users(&self.places, &entry.shown))
            }
            Use::Change | Use::Replace => true,
        };
        if writes && self.is_private(&entry) {
            return self.copy_in(&entry, purpose == Use::Change).map(Some);
        }
        Ok(entry.is_diverted.then_some(entry.actual))
    }

    /// Removes a file or an empty folder, or either if the caller does not say which. Gives `None` if
    /// that is not the layer's business.
    pub fn remove(&self, path: &Path, is_folder: Option<bool>) -> io::Result<Option<()>> {
        let Some(entry) = self.find(path, false)? else { return Ok(None) };
        let is_folder = is_folder.unwrap_or(entry.is_folder());
        let remove =
            |path: &Path| if is_folder { fs::remove_dir(path) } else { fs::remove_file(path) };
        if entry.status.is_none() || !self.is_private(&entry) {
            return entry.is_diverted.then(|| remove(&entry.actual)).transpose();
        }
        if is_folder {
            self.require_no_entries(&entry)?;
        }
        remove(&self.copy_in(&entry, false)?)?;
        self.hide(&entry.shown).map(Some)
    }

    /// Moves a file or folder. Gives `None` if that is not the layer's business.
    pub fn rename(&self, from: &Path, to: &Path, may_replace: bool) -> io::Result<Option<()>> {
        let (Some(from), Some(to)) = (self.find(from, false)?, self.find(to, false)?) else {
            return Ok(None);
        };
        let private = [&from, &to].map(|entry| self.is_private(entry));
        if private == [false; 2] && !from.is_diverted && !to.is_diverted {
            return Ok(None);
        }
        from.status.as_ref().ok_or(ErrorKind::NotFound)?;
        if to.status.is_some() && !may_replace {
            return Err(ErrorKind::AlreadyExists.into());
        }
        if from.shown == to.shown {
            return Ok(Some(()));
        }
        self.require_no_entries(&to)?;
        let source = if private[0] { self.copy_all_in(&from)? } else { from.actual.clone() };
        let target = if private[1] { self.copy_in(&to, false)? } else { to.actual.clone() };
        match fs::rename(&source, &target) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices && source.is_file() => {
                fs::copy(&source, &target)?;
                fs::remove_file(&source)?;
            }
            moved => moved?,
        }
        let hidden = [from, to].into_iter().zip(private).filter(|it| it.1);
        hidden.into_iter().try_for_each(|(entry, _)| self.hide(&entry.shown)).map(Some)
    }

    /// What the game has in a folder, if that is not just what is really there.
    pub fn list(&self, folder: &Path) -> Option<BTreeMap<OsString, Metadata>> {
        let folder = self.shown(folder).unwrap_or(folder.into());
        within(&self.changed, &folder).is_dir().then(|| {
            let found = |entry: Entry| Some((entry.shown.file_name()?.into(), entry.status?));
            self.entries(&folder).filter_map(found).collect()
        })
    }

    fn entries(&self, folder: &Path) -> impl Iterator<Item = Entry> {
        let listings = [folder.into(), within(&self.changed, folder)].map(fs::read_dir);
        let names = listings.into_iter().flatten().flatten().flatten().map(|it| it.file_name());
        names.map(move |name| self.entry(folder.join(name))).filter(|entry| entry.status.is_some())
    }

    fn require_no_entries(&self, entry: &Entry) -> io::Result<()> {
        if entry.is_folder() && self.entries(&entry.shown).next().is_some() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        Ok(())
    }

    fn is_outside(&self, path: &Path) -> bool {
        path.starts_with("/proc") || path.starts_with(&self.run)
    }

    /// A device or a pipe is no saved state.
    fn is_private(&self, entry: &Entry) -> bool {
        let is_plain = |it: &Metadata| it.is_file() || it.is_dir() || it.is_symlink();
        entry.actual.starts_with(&self.changed)
            || !self.is_outside(&entry.shown)
                && entry.status.as_ref().is_none_or(is_plain)
                && places::is_private(&self.places, &entry.shown)
    }

    /// Of a path that leads through no link.
    fn entry(&self, shown: PathBuf) -> Entry {
        let is_removed = match within(&self.removed, &shown).symlink_metadata() {
            Ok(mark) => mark.is_file(),
            Err(error) => error.kind() == ErrorKind::NotADirectory,
        };
        let copy = within(&self.changed, &shown);
        let real = shown.symlink_metadata().ok().filter(|_| !is_removed);
        // A folder that is in both is only there to hold what has changed.
        let is_folder = real.as_ref().is_some_and(Metadata::is_dir);
        let status = copy.symlink_metadata().ok().filter(|_| !is_folder);
        if status.is_some() || is_removed {
            Entry { shown, actual: copy, status, is_diverted: true }
        } else {
            Entry { actual: shown.clone(), shown, status: real, is_diverted: false }
        }
    }

    /// Follows a path as the system would, if the layer were real. Gives `None` if it fails among
    /// the real files, where the system can say why.
    fn find(&self, path: &Path, follows: bool) -> io::Result<Option<Entry>> {
        let in_layer = self.shown(path);
        let mut is_diverted = in_layer.is_some();
        let (mut rest, mut shown) = (in_layer.unwrap_or(path.into()), PathBuf::new());
        let mut links = 0;
        loop {
            let mut parts = rest.components();
            match parts.next() {
                Some(Component::ParentDir) => _ = shown.pop(),
                Some(Component::CurDir) | None => {}
                Some(part) => shown.push(part),
            }
            rest = parts.as_path().into();
            let is_last = rest.as_os_str().is_empty();
            if self.is_outside(&shown) {
                shown.extend(&rest);
                let status = shown.symlink_metadata().ok();
                return Ok(Some(Entry { actual: shown.clone(), shown, status, is_diverted }));
            }
            let entry = self.entry(shown.clone());
            is_diverted |= entry.is_diverted;
            let fail = |kind: ErrorKind| if is_diverted { Err(kind.into()) } else { Ok(None) };
            match &entry.status {
                Some(status) if status.is_symlink() && (follows || !is_last) => {
                    links += 1;
                    if links > MOST_LINKS {
                        return fail(ErrorKind::InvalidInput);
                    }
                    rest = fs::read_link(&entry.actual)?.join(rest);
                    shown.pop();
                }
                None if is_last && self.is_new_folder(shown.parent()) => {
                    return Ok(Some(Entry {
                        actual: within(&self.changed, &shown),
                        is_diverted,
                        ..entry
                    }));
                }
                _ if is_last => return Ok(Some(Entry { is_diverted, ..entry })),
                Some(status) if status.is_dir() => {}
                Some(_) => return fail(ErrorKind::NotADirectory),
                None => return fail(ErrorKind::NotFound),
            }
        }
    }

    fn is_new_folder(&self, folder: Option<&Path>) -> bool {
        folder.is_some_and(|folder| self.entry(folder.into()).is_diverted)
    }

    /// Makes room for an entry in the layer, and puts it there if it exists.
    fn copy_in(&self, entry: &Entry, with_bytes: bool) -> io::Result<PathBuf> {
        let copy = within(&self.changed, &entry.shown);
        fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
        match entry.status.as_ref().filter(|_| entry.actual != copy) {
            None => {}
            Some(status) if status.is_dir() => fs::create_dir_all(&copy)?,
            Some(status) if status.is_symlink() => {
                (self.make_link)(&fs::read_link(&entry.actual)?, &copy)?;
            }
            Some(_) if with_bytes => _ = fs::copy(&entry.actual, &copy)?,
            Some(status) => File::create(&copy)?.set_permissions(status.permissions())?,
        }
        Ok(copy)
    }

    fn copy_all_in(&self, entry: &Entry) -> io::Result<PathBuf> {
        if entry.is_folder() {
            let inside = Vec::from_iter(self.entries(&entry.shown));
            inside
                .iter()
                .try_for_each(|it| self.copy_all_in(&self.entry(it.shown.clone())).map(drop))?;
        }
        self.copy_in(entry, true)
    }

    /// Keeps the real file or folder at a path from showing through.
    fn hide(&self, shown: &Path) -> io::Result<()> {
        let mark = within(&self.removed, shown);
        if shown.symlink_metadata().is_err() || mark.ancestors().any(Path::is_file) {
            return Ok(());
        }
        fs::remove_dir_all(&mark).ok();
        fs::create_dir_all(mark.parent().unwrap_or(&mark))?;
        File::create(mark).map(drop)
    }
}
