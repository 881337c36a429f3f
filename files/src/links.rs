//! Telling where an output would go.

use crate::cannot_write;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The absolute path, with no link in it, that an output leads to. What it names need not exist.
pub fn follow_links(output: &Path) -> io::Result<PathBuf> {
    let cannot = cannot_write(output.display());
    // Joining the parts drops a last slash, with which a link would not be seen as one.
    let join = |start: &Path, rest: &Path| -> PathBuf {
        start.components().chain(rest.components()).collect()
    };
    let mut path = join(&path::absolute(output).map_err(&cannot)?, "".as_ref());
    for _ in 0..=MAX_LINKS {
        let start = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&path);
        let rest = path.strip_prefix(start).map_err(io::Error::other)?;
        path = match (fs::canonicalize(start), fs::read_link(start)) {
            (Ok(real), _) => return Ok(join(&real, rest)),
            (_, Ok(target)) => join(&start.with_file_name("").join(target), rest),
            _ => return Ok(path),
        };
    }
    Err(cannot(io::Error::other("its symbolic links go round in a circle")))
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_what_does_not_exist_yet() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().canonicalize().unwrap().join(name);
    for (link, target) in [("first", "second"), ("second", "new/a"), ("circle", "circle")] {
        symlink(target, path(link)).unwrap();
    }
    assert_eq!(follow_links(&path("first/")).unwrap(), path("new/a"));
    assert_eq!(follow_links(&path("first/b")).unwrap(), path("new/a/b"));
    assert!(follow_links(&path("circle")).unwrap_err().to_string().ends_with("in a circle"));
}
