//! Telling whether an output is an input, or another output.

use crate::{follow_links, is_standard_stream};
use anyhow::{Result, ensure};
use same_file::Handle;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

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
}
