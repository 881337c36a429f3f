//! The files that `mix` writes: the mix, and a stem for each bus.

use crate::{Bits, Options, Slice, WavWriter};
use anyhow::{Context, Result, ensure};
use retake_format::Sample;
use retake_shell::{Output, check_outputs, follow_links, interrupt, is_standard_stream};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{fs, mem, panic, thread};

const MAX_STEMS: usize = 128;
const BATCH_SAMPLES: usize = 1 << 17;
const BATCHES_AHEAD: usize = 4;

/// Samples for each of the writers.
type Batch = Vec<Vec<f32>>;
type Sink<'a> = dyn FnMut(&Slice) -> Result<()> + 'a;

pub(super) struct Outputs {
    /// The mix, if it is wanted, and then the stems.
    writers: Vec<WavWriter<Output>>,
    has_mix: bool,
    /// Declared last, so that it is dropped after the unfinished files in it.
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
        mix: Option<&Path>,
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
        let named = stems.into_iter().cycle().zip(&options.stems);
        let stem_paths = named.map(|(folder, bus)| stem_path(folder, bus));
        let paths: Vec<_> = mix.map(Path::to_owned).into_iter().chain(stem_paths).collect();
        check_outputs(&paths, inputs)?;

        // With no unfinished file to remove, Ctrl-C may end the program even in a write that is blocked.
        if paths.iter().any(|path| !is_standard_stream(path)) {
            interrupt::catch();
        }
        let mut new_folder = None;
        if let Some(folder) = stems.filter(|folder| !folder.is_dir()) {
            let folder = follow_links(folder)?;
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            new_folder = Some(NewFolder(folder));
        }
        let writers = paths.iter().map(|path| {
            Ok(WavWriter::new(Output::binary(path)?, options.sample_rate, bits, Some(length))?)
        });
        let writers = writers.collect::<Result<_>>()?;
        Ok(Self { writers, has_mix: mix.is_some(), _new_folder: new_folder })
    }

    /// Writes all that `mix` gives to its sink, and only then publishes. Encoding and the disk take
    /// about as long as mixing, so they have a thread of their own.
    pub fn fill(mut self, mix: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
        let tracks = self.writers.len();
        let (full, to_write) = mpsc::sync_channel::<Batch>(BATCHES_AHEAD);
        let (spent, to_reuse) = mpsc::channel::<Batch>();
        let writers = &mut self.writers;
        let write = move || {
            for mut batch in to_write {
                for (wav, samples) in writers.iter_mut().zip(&mut batch) {
                    wav.write(samples)?;
                    samples.clear();
                }
                spent.send(batch).ok();
            }
            anyhow::Ok(())
        };
        thread::scope(|scope| {
            let writing = thread::Builder::new().spawn_scoped(scope, write)?;
            let mut batch = vec![Vec::new(); tracks];
            let mixed = mix(&mut |slice| {
                let wanted = self.has_mix.then(|| slice.samples()).into_iter().chain(slice.stems());
                for (track, samples) in batch.iter_mut().zip(wanted) {
                    track.extend_from_slice(samples);
                }
                if batch.iter().map(Vec::len).sum::<usize>() >= BATCH_SAMPLES {
                    let empty = to_reuse.try_recv().unwrap_or_else(|_| vec![Vec::new(); tracks]);
                    full.send(mem::replace(&mut batch, empty))?;
                }
                Ok(())
            });
            full.send(batch).ok();
            drop(full);
            // If writing failed, that is why mixing did.
            writing.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).and(mixed)
        })?;
        let written: Result<Vec<_>, _> = self.writers.into_iter().map(WavWriter::finish).collect();
        written?.into_iter().try_for_each(Output::finish)
    }
}

/// A stranger's take chooses the names of its buses, so what has a meaning in a path is escaped.
pub(super) fn stem_path(folder: &Path, bus: &str) -> PathBuf {
    let mut name = String::new();
    for (index, character) in bus.char_indices() {
        let hides = index == 0 && character == '.';
        if hides || character.is_ascii_control() || r#"%/\:*?"<>|"#.contains(character) {
            write!(name, "%{:02X}", u32::from(character)).expect("a string takes any text");
        } else {
            name.push(character);
        }
    }
    folder.join(if name.is_empty() { "%.wav".to_owned() } else { name + ".wav" })
}
