//! Telling where an output would go, and whether that is an input.

use crate::is_standard_stream;
use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Fails if an output would replace an input, or if two outputs are one, under whatever names.
pub fn check_outputs(
    outputs: impl IntoIterator<Item: AsRef<Path>>,
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<()> {
    let file = |path: &Path| fs::canonicalize(path).ok().filter(|file| file.is_file());
    // There may be thousands, and they matter only to an output that exists.
    let inputs = LazyCell::new(|| {
        let (stdin, named): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|input| is_standard_stream(input.as_ref()));
        let named: HashSet<_> = named.iter().filter_map(|input| file(input.as_ref())).collect();
        (named, stdin.first().and_then(|_| Handle::stdin().ok()))
    });
    let is_input = |file: PathBuf| {
        let (named, stdin) = &*inputs;
        named.contains(&file) || (stdin.is_some() && Handle::from_path(file).ok() == *stdin)
    };
    let mut places = HashSet::new();
    for output in outputs {
        let (output, name) = (output.as_ref(), output.as_ref().display());
        ensure!(
            is_standard_stream(output) || !file(output).is_some_and(is_input),
            "{name} is also an input: choose another name for the output"
        );
        let place = if is_standard_stream(output) { output.into() } else { follow_links(output)? };
        ensure!(
            places.insert(place),
            "{name} would be two outputs at once: give each its own name"
        );
    }
    Ok(())
}

/// The absolute path, with no link in it, that an output leads to. What it names need not exist.
pub fn follow_links(output: &Path) -> Result<PathBuf> {
    let cannot = || format!("cannot write {}", output.display());
    // Joining the parts drops a last slash, with which a link would not be seen as one.
    let join = |start: &Path, rest: &Path| -> PathBuf {
        start.components().chain(rest.components()).collect()
    };
    let mut path = join(&path::absolute(output).with_context(cannot)?, "".as_ref());
    for _ in 0..=MAX_LINKS {
        let start = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&path);
        let rest = path.strip_prefix(start)?;
        path = match (fs::canonicalize(start), fs::read_link(start)) {
            (Ok(real), _) => return Ok(join(&real, rest)),
            (_, Ok(target)) => join(&start.with_file_name("").join(target), rest),
            _ => return Ok(path),
        };
    }
    bail!("{}: its symbolic links go round in a circle", cannot())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn one_output_is_told_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("real")).unwrap();
        symlink("real", path("link")).unwrap();
        for alias in ["real/./new/a", "link/new/a", "real/../real/new/a"] {
            let error = check_outputs([path("real/new/a"), path(alias)], [""; 0]).unwrap_err();
            assert!(error.to_string().contains("two outputs at once"), "{alias}");
        }
        check_outputs([path("real/a"), path("link/b"), "-".into(), "./-".into()], ["-"]).unwrap();
        assert!(check_outputs(["-", "-"], [""; 0]).is_err());

        fs::write(path("real/a"), "input").unwrap();
        let error = check_outputs([path("b"), path("link/a")], [path("real/a")]).unwrap_err();
        assert!(error.to_string().contains("link/a is also an input"), "{error}");
    }

    #[test]
    fn a_link_is_followed_to_what_does_not_exist_yet() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().canonicalize().unwrap().join(name);
        for (link, target) in [("first", "second"), ("second", "new/a"), ("circle", "circle")] {
            symlink(target, path(link)).unwrap();
        }
        assert_eq!(follow_links(&path("first/")).unwrap(), path("new/a"));
        assert_eq!(follow_links(&path("first/b")).unwrap(), path("new/a/b"));
        assert!(follow_links(&path("circle")).unwrap_err().to_string().ends_with("in a circle"));
    }
}
