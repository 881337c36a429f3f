//! The files that `mix` writes: the mix, and a stem for each bus.

use crate::{Bits, Options, Slice, WavWriter};
use anyhow::{Context, Result, ensure};
use retake_format::Sample;
use retake_shell::{Output, interrupt, is_standard_stream, keep_inputs};
use std::fmt::Write;
use std::path::{self, Path, PathBuf};
use std::{fs, iter};

const MAX_STEMS: usize = 128;

pub(super) struct Outputs {
    /// The mix, and then the stems.
    writers: Vec<WavWriter<Output>>,
    /// Declared last, so that it is dropped after the drafts in it.
    _new_folder: Option<NewFolder>,
}

/// A folder that is removed again unless something was published in it.
struct NewFolder(PathBuf);

impl Drop for NewFolder {
    fn drop(&mut self) {
        fs::remove_dir(&self.0).ok();
    }
}

impl Outputs {
    pub fn create(
        mix: &Path,
        stems: Option<&Path>,
        inputs: &[PathBuf],
        options: &Options,
        bits: Bits,
        length: Sample,
    ) -> Result<Self> {
        let buses = options.stems.len();
        ensure!(
            buses <= MAX_STEMS,
            "there are {buses} buses, and the limit for --stems is {MAX_STEMS}"
        );
        let mut paths = vec![mix.to_owned()];
        for (folder, bus) in stems.into_iter().cycle().zip(&options.stems) {
            let stem = folder.join(file_name(bus));
            ensure!(
                path::absolute(&stem).ok() != path::absolute(mix).ok(),
                "{} would be both the mix and a stem: choose another name for the mix",
                mix.display()
            );
            paths.push(stem);
        }
        paths.iter().try_for_each(|path| keep_inputs(path, inputs))?;

        // With no draft to remove, Ctrl-C may end the program even in a write that is blocked.
        if paths.iter().any(|path| !is_standard_stream(path)) {
            interrupt::catch();
        }
        let mut new_folder = None;
        if let Some(folder) = stems.filter(|folder| !folder.is_dir()) {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            new_folder = Some(NewFolder(folder.to_owned()));
        }
        let writers = paths.iter().map(|path| {
            Ok(WavWriter::new(Output::binary(path)?, options.sample_rate, bits, Some(length))?)
        });
        Ok(Self { writers: writers.collect::<Result<_>>()?, _new_folder: new_folder })
    }

    pub fn write(&mut self, slice: &Slice) -> Result<()> {
        let lanes = iter::once(slice.samples()).chain(slice.stems());
        Ok(self.writers.iter_mut().zip(lanes).try_for_each(|(wav, samples)| wav.write(samples))?)
    }

    /// Publishes nothing until all is written.
    pub fn finish(self) -> Result<()> {
        let written: Result<Vec<_>, _> = self.writers.into_iter().map(WavWriter::finish).collect();
        written?.into_iter().try_for_each(Output::finish)
    }
}

/// A stranger's take chooses the names of its buses, so what has a meaning in a path is escaped.
fn file_name(bus: &str) -> String {
    let mut name = String::new();
    for (index, character) in bus.char_indices() {
        let hides = index == 0 && character == '.';
        if hides || character.is_ascii_control() || r#"%/\:*?"<>|"#.contains(character) {
            write!(name, "%{:02X}", u32::from(character)).expect("a string takes any text");
        } else {
            name.push(character);
        }
    }
    if name.is_empty() { "%.wav".to_owned() } else { name + ".wav" }
}
