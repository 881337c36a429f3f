//! Where a game's writes are private to the run, and where they are the user's.

use std::fs;
use std::path::{Path, PathBuf};

/// Scores that all players share. What a recording wrote there, its replay would find.
pub const SHARED_STATE: [&str; 2] = ["/var/games/", "/var/lib/games/"];
/// Other programs meet here, so these are not private for merely lying in a folder that is.
const SHARED: [&str; 5] = ["/dev", "/run", "/sys", "/tmp", "/var/tmp"];
/// A program in a folder of such a name has its files in the one above.
const PROGRAM_FOLDERS: [&str; 5] = ["bin", "bin64", "games", "x64", "x86_64"];

/// How a game was started. Only its folder and its program need be absolute.
pub struct Launch {
    /// The working folder.
    pub folder: PathBuf,
    /// The executable.
    pub program: PathBuf,
    /// The words after its name.
    pub arguments: Vec<PathBuf>,
    /// The values of its environment.
    pub variables: Vec<PathBuf>,
    /// What the user allows it to write.
    pub writable: Vec<PathBuf>,
}

/// A file, or a folder with all that is in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// With no link in it.
    pub path: PathBuf,
    /// Whose it is.
    pub kind: Kind,
}

/// Whose a place is. Where one is of several kinds, the last counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The user named it, so it is likely a log or a screenshot that they want.
    Named,
    /// The game's own.
    Private,
    /// The user says that it is theirs, with any private place in it.
    Writable,
}

impl Launch {
    /// The places that this launch tells of.
    pub fn places(&self) -> Vec<Place> {
        let place =
            |kind, path: &Path| Place { kind, path: without_links(&self.folder.join(path)) };
        let is_for_programs = |it: &Path| PROGRAM_FOLDERS.iter().any(|name| it.ends_with(name));
        let installed = self.program.ancestors().skip(1).find(|it| !is_for_programs(it));
        let own = installed.into_iter().chain([&*self.folder]).chain(SHARED_STATE.map(Path::new));
        let mut places = Vec::from_iter(own.map(|it| place(Kind::Private, it)));
        let after_sign = |word: &PathBuf| Some(PathBuf::from(word.to_str()?.split_once('=')?.1));
        let values = self.arguments.iter().filter_map(after_sign);
        for word in self.arguments.iter().cloned().chain(values) {
            let named = place(Kind::Named, &word);
            let holder = named.path.parent().filter(|_| named.path.is_file());
            places.extend(holder.map(|folder| place(Kind::Private, folder)));
            places.push(if has_entries(&named.path) { place(Kind::Private, &word) } else { named });
        }
        let may_be_file = |value: &&PathBuf| value.to_string_lossy().contains(['/', '.']);
        let named = self.variables.iter().filter(may_be_file).map(|it| place(Kind::Named, it));
        places.extend(named.filter(|named| !has_entries(&named.path)));
        places.extend(self.writable.iter().map(|it| place(Kind::Writable, it)));
        places
    }
}

fn has_entries(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}

/// As far as the path exists.
fn without_links(path: &Path) -> PathBuf {
    let resolve =
        |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into()).components().collect()
}

/// The nearest place around a path decides.
pub fn is_private(places: &[Place], path: &Path) -> bool {
    let shared = SHARED.iter().map(|folder| (Path::new(folder), Kind::Named));
    let all = places.iter().map(|place| (&*place.path, place.kind)).chain(shared);
    let around = all.filter(|(place, _)| path.starts_with(place));
    let rank =
        |&(place, kind): &(&Path, Kind)| (kind == Kind::Writable, place.as_os_str().len(), kind);
    around.max_by_key(rank).is_some_and(|(_, kind)| kind == Kind::Private)
}

/// Whether a folder is on the way to a place of the user's.
pub fn leads_to_users(places: &[Place], folder: &Path) -> bool {
    places.iter().any(|place| place.kind != Kind::Private && place.path.starts_with(folder))
}

#[test]
fn the_games_folders_and_the_shared_scores_are_private_but_for_what_is_named() {
    let launch = Launch {
        folder: "/none/here".into(),
        program: "/none/game/bin/game".into(),
        arguments: vec!["--log=run.txt".into()],
        variables: vec!["/none/game/trace.csv".into()],
        writable: vec!["shots".into()],
    };
    let is_private = |path| is_private(&launch.places(), Path::new(path));
    let private = ["/none/here/save", "/none/game/save", "/var/games/scores"];
    let real = ["/none/here/run.txt", "/none/game/trace.csv", "/none/here/shots/1", "/none/other"];
    assert_eq!((private.map(is_private), real.map(is_private)), ([true; 3], [false; 4]));
}
