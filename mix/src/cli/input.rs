//! What there is to mix: a take's sound events, or a cue sheet.

use super::cue_sheet::{self, Line};
use crate::cue::Cue;
use crate::sinc::FRACTION_BITS;
use crate::sounds::SoundName;
use crate::{Mixer, Options, Slice, Sounds};
use anyhow::{Context, Result};
use retake_format::{Event, Frame, Moment, Name, Rate, Sample, is_take};
use retake_shell::sheet::Sheet;
use retake_shell::{Markers, TakeFile, input_name, note, open_seekable};
use std::collections::HashSet;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Mutex;
use std::thread;

/// Enough of a file's start to tell a take by.
const SIGNATURE_BYTES: u64 = 64;
/// Each one holds a sound twice over while it resamples.
const MAX_DECODERS: usize = 4;

pub(super) struct Input {
    /// What messages call it.
    pub name: String,
    pub rate: Rate,
    /// Each sound on each bus once, in order of first use.
    pub sounds: Vec<Used>,
    /// Where the user said that it ends.
    end: Option<Frame>,
    source: Source,
}

pub(super) struct Used {
    pub sound: SoundName,
    bus: Name,
    first: Frame,
}

enum Source {
    Take(Box<TakeFile>),
    /// In order of time.
    Sheet(Vec<Line>),
}

impl Input {
    /// A take has its own rate, so `fps` is for a cue sheet.
    pub fn open(path: &Path, fps: Option<Rate>) -> Result<Self> {
        let (name, mut file, mut start) = (input_name(path), open_seekable(path)?, Vec::new());
        let read =
            (&file).take(SIGNATURE_BYTES).read_to_end(&mut start).and_then(|_| file.rewind());
        read.with_context(|| format!("cannot read {name}"))?;

        let (mut sounds, mut seen) = (Vec::new(), HashSet::new());
        let mut list = |first, Cue { sound, bus, .. }: &Cue| {
            if seen.insert((sound.clone(), bus.clone())) {
                sounds.push(Used { sound: sound.clone(), bus: bus.clone(), first });
            }
        };
        let (rate, source) = if is_take(&start) {
            let take = TakeFile::scan(path, file, |frame, event| {
                if let Event::SoundStart(start) = event {
                    list(frame, &Cue::of(frame, start));
                }
            })?;
            (take.header().rate, Source::Take(take.into()))
        } else {
            let (rate, mut lines) =
                (fps.unwrap_or_default(), cue_sheet::read(Sheet::new(&name, file)?)?);
            lines.sort_by_key(|(_, cue)| match cue.at {
                Moment::Time(time) => time,
                at => rate.time_of(at.frame(rate)),
            });
            lines.iter().for_each(|(_, cue)| list(cue.at.frame(rate), cue));
            (rate, Source::Sheet(lines))
        };
        if fps.is_some_and(|fps| fps != rate) {
            note(format_args!("--fps has no effect: {name} has its own rate, {rate}"));
        }
        Ok(Self { name, rate, sounds, end: None, source })
    }

    pub fn is_take(&self) -> bool {
        matches!(self.source, Source::Take(_))
    }

    /// Why the mix may hold less than the user expects.
    pub fn notes(&self) -> Vec<String> {
        let (name, mut notes) = (&self.name, Vec::new());
        let take = if let Source::Take(take) = &self.source { Some(take) } else { None };
        notes.extend(take.and_then(|take| take.flaw()));
        match (self.sounds.is_empty(), take.is_some_and(|take| !take.mixer_rates().is_empty())) {
            (true, true) => notes.push(format!(
                "{name} has no sound events, as its game mixes its own: use play --format wav"
            )),
            (true, false) => notes.push(format!("{name} has no sounds")),
            // A hooked game's mixer plays its sound events, and adds little to them.
            (false, true) if take.is_some_and(|take| take.header().hook.is_none()) => {
                notes.push(format!(
                    "this lacks what the game of {name} mixes itself: use `retake render` to get that too"
                ))
            }
            (false, _) => {}
        }
        let unmixed = take.into_iter().flat_map(|take| &take.remarks().unmixed);
        notes.extend(
            unmixed
                .map(|what| format!("this leaves out {what}: use `play --format wav` to hear it")),
        );
        notes
    }

    /// Cuts it short, or pads it.
    pub fn end_at(&mut self, end: Frame) {
        self.end = Some(end);
    }

    /// Each under its first spelling.
    pub fn buses(&self) -> impl Iterator<Item = Name> {
        let mut seen = HashSet::new();
        self.sounds
            .iter()
            .map(|used| used.bus.clone())
            .filter(move |it| seen.insert(it.to_lowercase()))
    }

    /// Those that are not muted.
    pub fn heard_buses(&self, options: &Options) -> Vec<Name> {
        self.buses().filter(|bus| options.gain_of(bus) != 0.0).collect()
    }

    /// The frames of `--from` and `--to`.
    pub fn range(&self, places: [Option<&str>; 2]) -> Result<(Frame, Option<Frame>)> {
        let none = Markers::default();
        let markers = if let Source::Take(take) = &self.source { take.markers() } else { &none };
        markers.range(places, self.rate, &self.name)
    }

    /// Decodes side by side what would otherwise be decoded in turn. A fault is left for
    /// [`Input::play`] to meet, which can say where it is.
    pub fn load_sounds(&self, options: &Options, sounds: &Sounds) {
        let end = self.end.into_iter().chain(options.to).min();
        let mut seen = HashSet::new();
        let heard = self.sounds.iter().filter(|used| {
            options.gain_of(&used.bus) != 0.0
                && end.is_none_or(|end| used.first < end)
                && seen.insert(&used.sound)
        });
        let queue = Mutex::new(heard);
        let next = || queue.lock().ok()?.next().filter(|_| sounds.has_room());
        let work = || {
            while next().is_some_and(|used| sounds.period(&used.sound, options.sample_rate).is_ok())
            {
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            for _ in 1..cores.min(MAX_DECODERS) {
                thread::Builder::new().spawn_scoped(scope, work).ok();
            }
            work();
        });
    }

    /// Has endless loops fade out where a straight run ends, so that a range agrees with that.
    pub fn fade_loops(&self, options: &mut Options, sounds: &Sounds) -> Result<()> {
        if self.lines().iter().any(|(_, cue)| cue.is_a_fading_loop()) {
            let straight = Options { from: Frame(0), to: None, tail: false, ..options.clone() };
            options.loops_fade_by = self.length(&straight, sounds)?.0;
        }
        Ok(())
    }

    /// The first line of a sheet whose offset leaves nothing of its sound.
    pub fn note_on_offsets(&self, options: &Options, sounds: &Sounds) -> Option<String> {
        self.lines().iter().find_map(|(line, cue)| {
            let offset = cue.offset.sample(self.rate, options.sample_rate).0;
            let may_pass_the_end = offset > 0 && cue.plays == 1 && options.gain_of(&cue.bus) != 0.0;
            let period =
                may_pass_the_end.then(|| sounds.period(&cue.sound, options.sample_rate))?;
            let is_past = u128::from(offset) << FRACTION_BITS >= u128::from(period.ok()?);
            let (name, file) = (&self.name, &cue.sound.path);
            is_past.then(|| format!("{name}, line {line}: the offset is past the end of {file}"))
        })
    }

    fn lines(&self) -> &[Line] {
        if let Source::Sheet(lines) = &self.source { lines } else { &[] }
    }

    /// How long the output is. This meets every fault that playing would, and mixes nothing.
    pub fn length(&self, options: &Options, sounds: &Sounds) -> Result<Sample> {
        let end = self.feed(Mixer::dry_run(options, sounds)?, options, |_| Ok(()))?;
        Ok(Sample(end.0.saturating_sub(options.sample_of(options.from).0)))
    }

    /// Mixes it into `sink`, and returns where in a straight run that ended.
    pub fn play(
        &self,
        options: &Options,
        sounds: &Sounds,
        sink: impl FnMut(&Slice) -> Result<()>,
    ) -> Result<Sample> {
        self.feed(Mixer::new(options, sounds)?, options, sink)
    }

    fn feed(
        &self,
        mut mixer: Mixer,
        options: &Options,
        mut sink: impl FnMut(&Slice) -> Result<()>,
    ) -> Result<Sample> {
        let mut drain = |mixer: &mut Mixer| {
            while let Some(slice) = mixer.pull().with_context(|| self.name.clone())? {
                sink(&slice)?;
            }
            anyhow::Ok(())
        };
        let end = self.end.map(|end| options.sample_of(end).0);
        let is_in_time = |at| end.is_none_or(|end| options.samples_in(at) < end);
        match &self.source {
            Source::Take(take) => {
                for entry in take.events()? {
                    let (frame, event) = entry?;
                    if event.is_sound() && is_in_time(Moment::Frame(frame)) {
                        mixer.event(frame, &event).with_context(|| self.name.clone())?;
                        drain(&mut mixer)?;
                    }
                }
                mixer.finish(self.end.unwrap_or(take.frames()));
            }
            Source::Sheet(lines) => {
                for (line, cue) in lines.iter().take_while(|(_, cue)| is_in_time(cue.at)) {
                    mixer
                        .cue(cue.clone())
                        .with_context(|| format!("{}, line {line}", self.name))?;
                    drain(&mut mixer)?;
                }
                match self.end.or(options.to) {
                    Some(end) => mixer.finish(end),
                    None => mixer.finish_with_last_sound(),
                }
            }
        }
        drain(&mut mixer)?;
        Ok(mixer.end())
    }
}
