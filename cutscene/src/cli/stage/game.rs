//! The stock game: it acts out the actions that it is given.

use super::action;
use super::painter::Painter;
use crate::step::Kind;
use crate::{Element, Frame, Role, SoundRequest, Stage, World};
use retake_format::content_hash;
use retake_sdk::{Cue, Game, Millis, Setup, Shot, SoundChange, Step, Voice};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Of what the actions mean.
const VERSION: &str = "1";

pub struct StageGame {
    stage: Rc<Stage>,
    folder: PathBuf,
    world: World,
    frame: Frame,
    /// A hash of where each step found its target, and at what speed. The times in a take follow
    /// from those, so a replay with other ones is out of date.
    marks: u64,
    /// The sounds whose files are there.
    sounds: BTreeMap<Element, SoundFile>,
    /// The latest playing of each.
    voices: HashMap<Element, Voice>,
    last_voice: Voice,
    /// Made at the first picture, since a check wants none.
    painter: Option<Painter>,
    pixels: Vec<u8>,
}

pub struct SoundFile {
    /// What a take calls it.
    pub name: String,
    pub path: PathBuf,
}

impl StageGame {
    /// The cast of a stage whose files are named from `folder`. A sound that lacks its file is
    /// silent.
    pub fn new(stage: Rc<Stage>, folder: &Path) -> Self {
        let mut names = HashMap::new();
        let sounds = stage.members.keys().filter(|it| it.role().is_sound()).filter_map(|element| {
            let file = stage.file(element)?;
            let sound = SoundFile { name: name_in_take(file, &mut names), path: folder.join(file) };
            sound.path.is_file().then(|| (element.clone(), sound))
        });
        Self {
            sounds: sounds.collect(),
            world: stage.world(),
            stage,
            folder: folder.to_owned(),
            frame: Frame(0),
            marks: 0,
            voices: HashMap::new(),
            last_voice: Voice(0),
            painter: None,
            pixels: Vec::new(),
        }
    }

    pub fn sounds(&self) -> impl Iterator<Item = &SoundFile> {
        self.sounds.values()
    }

    pub fn setup(&self) -> retake_sdk::Result<Setup> {
        let setup = Setup::new("cutscene stage", VERSION);
        self.sounds().try_fold(setup, |setup, sound| setup.sound_file(&sound.name, &sound.path))
    }

    /// Packed RGBA rows.
    pub fn paint(&mut self, blend: f32, size: retake_sdk::Size) -> &mut [u8] {
        let mut pixels = std::mem::take(&mut self.pixels);
        pixels.resize(size.pixels() * 4, 0);
        self.paint_on(&mut pixels, blend, size);
        self.pixels = pixels;
        &mut self.pixels
    }

    fn paint_on(&mut self, rgba: &mut [u8], blend: f32, size: retake_sdk::Size) {
        let new = || Painter::new(self.stage.clone(), &self.folder);
        self.painter.get_or_insert_with(new).paint(&self.world, blend, rgba, size);
    }

    fn sound(&mut self, sound: SoundRequest, step: &mut Step) -> Option<()> {
        match sound {
            SoundRequest::Play { element, volume } => {
                self.last_voice.0 = self.last_voice.0.wrapping_add(1);
                let cue = Cue::new(&self.sounds.get(&element)?.name).gain(volume as f32);
                step.play(match element.role() {
                    Role::Music => cue.bus("music").looped(self.last_voice),
                    _ => cue.voice(self.last_voice),
                });
                self.voices.insert(element, self.last_voice);
            }
            SoundRequest::Fade { element, volume, over } => step.change(SoundChange {
                voice: *self.voices.get(&element)?,
                gain: volume as f32,
                pan: 0.0,
                pitch: 1.0,
                glide: Millis(over.as_millis() as u32),
            }),
            SoundRequest::Stop { element } => step.stop(self.voices.remove(&element)?, Millis(0)),
        }
        Some(())
    }
}

impl Game for StageGame {
    fn step(&mut self, step: &mut Step) {
        let now = step.rate().unwrap_or_default().time_of(self.frame);
        self.frame = self.frame.next();
        self.world.begin_frame(now);
        for index in 0..step.actions().len() {
            let Some((next, during)) = action::decode(&step.actions()[index], now) else {
                continue;
            };
            if let Some(target) = &next.target {
                let found = self.world.actor(target, 1.0);
                let marks =
                    [self.marks, found.x.to_bits(), found.y.to_bits(), found.speed.to_bits()];
                self.marks = content_hash(marks.map(u64::to_le_bytes).as_flattened()).0;
            }
            if next.kind == Kind::Marker {
                step.marker(&next.text);
            }
            self.world.apply(&next, during);
        }
        for sound in self.world.take_sounds() {
            self.sound(sound, step);
        }
        step.state("positions_and_speeds", self.marks);
    }

    fn draw(&mut self, shot: &mut Shot) {
        let size = shot.size().unwrap_or(self.stage.size);
        let blend = shot.blend();
        shot.submit_in_place(size, |rgba| self.paint_on(rgba, blend, size));
    }
}

/// A take may only name a file downwards from some folder. `taken` has the file that each name so
/// far stands for, since two must not come to share one.
fn name_in_take<'a>(file: &'a str, taken: &mut HashMap<String, &'a str>) -> String {
    let parts = file.split('/').filter(|part| !matches!(*part, "" | "."));
    let parts: Vec<_> =
        parts.map(|part| if part == ".." { "_" } else { part.trim_end_matches(':') }).collect();
    let mut name = parts.join("/");
    while *taken.entry(name.clone()).or_insert(file) != file {
        name.insert_str(0, "_/");
    }
    name
}
