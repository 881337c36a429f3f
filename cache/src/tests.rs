use crate::{Cache, Entry, Key, watch};
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// A cache, and a folder for a game.
fn set_up(limit: u64) -> (Cache, TempDir, TempDir) {
    let [cache, game] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    (Cache { folder: cache.path().into(), limit, room: Default::default() }, cache, game)
}

fn sh(folder: &Path, script: &str) -> Vec<u8> {
    let run = Command::new("sh").current_dir(folder).args(["-ec", script]).output().unwrap();
    assert!(run.status.success(), "{script}: {}", String::from_utf8_lossy(&run.stderr));
    run.stdout
}

/// Keeps what a script prints.
fn render(cache: &Cache, key: &Key, folder: &Path, script: &str) -> Entry {
    let draft = cache.draft().unwrap();
    let (written, files) = watch(|| fs::write(draft.folder().join("out"), sh(folder, script)));
    written.unwrap();
    cache.keep(key, draft, &files).unwrap()
}

#[test]
fn an_entry_lasts_until_something_that_it_depends_on_changes() {
    const GAME: &str = "cd data; cat hero; ls levels; test -e mod || true; ../tool; cat link; \
                        echo log >>log; echo a >temporary; cat temporary; rm temporary; \
                        cat settings >/dev/null; echo a >settings";
    for (change, is_found) in [
        ("true", true),
        ("echo b >data/unread; echo b >data/log; echo b >data/levels/.swap", true),
        ("echo b >data/hero", false),
        ("cp -p data/hero old; echo b >data/hero; touch -r old data/hero", false),
        ("rm data/hero", false),
        ("echo hard >data/settings", false),
        ("touch data/levels/2", false),
        ("touch data/mod", false),
        ("cp /bin/echo tool", false),
        ("ln -sf unread data/link", false),
    ] {
        let (cache, _folder, game) = set_up(u64::MAX);
        sh(game.path(), "mkdir -p data/levels; cp /bin/true tool; cd data; ln -s hero link");
        sh(
            game.path(),
            "cd data; echo a >hero; echo a >unread; touch settings levels/1; sleep 0.02",
        );
        drop(render(&cache, &Key::default(), game.path(), GAME));
        sh(game.path(), change);
        let found = cache.find(&Key::default()).map(|it| fs::read(it.folder().join("out")));
        assert_eq!(found.map(Result::unwrap), is_found.then(|| b"a\n1\na\na\n".into()), "{change}");
        assert!(cache.find(&Key::default().with("another option")).is_none());
    }
}

#[test]
fn the_longest_unused_goes_first_but_never_while_it_is_held() {
    let (cache, folder, game) = set_up(2_500_000);
    let key = |name| Key::default().with(name);
    let make = |name, megabytes: u32| {
        render(&cache, &key(name), game.path(), &format!("head -c {megabytes}000000 /dev/zero"))
    };
    let kept = || String::from_iter("abcd".chars().filter(|&it| cache.find(&key(it)).is_some()));
    drop((make('a', 1), make('b', 1)));
    drop(cache.find(&key('a')));
    drop(make('c', 1));
    assert_eq!(kept(), "ac");

    let too_large = make('d', 3);
    assert_eq!(kept(), "acd");
    drop(too_large);
    assert_eq!(kept(), "ac");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn what_came_from_a_server_is_not_kept() {
    let (cache, folder, game) = set_up(u64::MAX);
    let mut key = Key::default();
    key.is_remote = true;
    let entry = render(&cache, &key, game.path(), "echo a");
    assert_eq!(fs::read(entry.folder().join("out")).unwrap(), b"a\n");
    drop(entry);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
