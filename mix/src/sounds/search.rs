//! Which file a sound's name leads to.

use super::SoundName;
use anyhow::{Context, Result, bail, ensure};
use retake_files::cached_sound;
use retake_format::content_hash;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Clone, Default)]
pub(super) struct Places {
    pub assets: Option<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Whether errors may advise `--assets`, which a program that uses the library lacks.
    pub has_assets_flag: bool,
}

pub(super) struct Found {
    /// What messages call it.
    pub name: String,
    /// Unless it is only in memory.
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
    /// Whether it stands in for a sound with other content.
    pub is_replacement: bool,
}

impl Places {
    pub fn find(&self, sound: &SoundName, in_memory: Option<Arc<[u8]>>) -> Result<Found> {
        let name = Path::new(&*sound.path);
        let in_folders = || self.folders.iter().map(|folder| folder.join(name));
        let asset = self.assets.as_ref().filter(|_| stays_inside(name)).map(|it| it.join(name));
        if let Some(path) = &asset
            && let Some(mut found) = read(path)?
        {
            found.is_replacement = match sound.hash {
                Some(hash) => content_hash(&found.bytes) != hash,
                None => in_folders()
                    .find_map(|path| read(&path).ok()?)
                    .is_some_and(|original| original.bytes != found.bytes),
            };
            return Ok(found);
        }
        if let Some(bytes) = in_memory {
            let name = format!("{:?}", sound.path);
            return Ok(Found { name, path: None, bytes: bytes.to_vec(), is_replacement: false });
        }

        let mut tried: Vec<_> = asset.iter().map(|path| format!("{path:?}")).collect();
        let mut changed = None;
        for path in in_folders().chain(sound.hash.and_then(cached_sound)) {
            match read(&path)? {
                Some(found) if sound.hash.is_none_or(|it| it == content_hash(&found.bytes)) => {
                    return Ok(found);
                }
                Some(found) => changed = changed.or(Some(found.name)),
                None => tried.push(format!("{path:?}")),
            }
        }
        let (fault, remedy) = match changed {
            Some(changed) => (
                "has changed since it was recorded".to_owned(),
                format!(": to use {changed} as it is now, give the game's folder with --assets"),
            ),
            None => (
                format!("is missing (tried {})", tried.join(", ")),
                ": give its folder with --assets".to_owned(),
            ),
        };
        bail!(
            "the sound {:?} {fault}{}",
            sound.path,
            if self.has_assets_flag { &remedy } else { "" }
        )
    }
}

fn stays_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Reads a regular file. Opening a pipe or a device could block, or have effects of its own.
fn read(path: &Path) -> Result<Option<Found>> {
    let Some(size) = path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len()) else {
        return Ok(None);
    };
    let name = format!("{path:?}");
    ensure!(size <= MAX_FILE_BYTES, "{name} is over the limit of 1 GiB for a sound");
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize).with_context(|| format!("cannot read {name}"))?;
    File::open(path)
        .and_then(|file| file.take(size).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    Ok(Some(Found { name, path: Some(path.to_owned()), bytes, is_replacement: false }))
}
