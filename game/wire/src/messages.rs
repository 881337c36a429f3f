//! What a game and its host say to each other.

use crate::Way;
use retake_events::{
    ContentHash, Event, Frame, HookRules, Layout, Name, NamedValue, Rate, SampleRate, Size,
    Snapshot, Value,
};
use std::path::Path;

/// What a game must know before it starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Steps a second.
    pub rate: Rate,
    /// Where all randomness comes from.
    pub seed: u64,
    /// Whether someone is playing: then the game shows a window, is heard, reads real devices and
    /// keeps to real time. Otherwise it does none of these.
    pub live: bool,
    /// Whether the host is writing a take or mixing sound, and so wants the sounds that are only in memory.
    pub recording: bool,
    /// The hook's virtual world.
    pub rules: HookRules,
    /// The first frame for which a picture will be ordered, if any will.
    pub first_draw: Option<Frame>,
    /// The size at which the game is to draw, if not its own and it can.
    pub size: Option<Size>,
    /// Choices that change what is drawn, and nothing else.
    pub options: Vec<NamedValue>,
    /// Whether the host wants [`Report::Profile`].
    pub profile: bool,
}

impl Settings {
    /// The frame before which drawing that no ordered picture needs may be left out.
    pub fn draws_from(&self) -> Frame {
        match self.option(HookRules::DRAWS_FROM) {
            Some(&Value::Int(frame)) => Frame(frame as u64),
            _ => Frame(0),
        }
    }

    /// The value of one of the options.
    pub fn option(&self, name: &str) -> Option<&Value> {
        self.options.iter().find(|option| &*option.name == name).map(|option| &option.value)
    }
}

/// How a game joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integration {
    /// Unmodified, through the hook.
    Hook,
    /// By calling the SDK.
    Sdk,
}

/// A game's first message.
#[derive(Clone, Debug, PartialEq)]
pub struct Hello {
    /// The [`PROTOCOL`](crate::PROTOCOL) that it was built with.
    pub protocol: u16,
    /// How it joined.
    pub integration: Integration,
    /// What an SDK game calls itself; for a hooked one, its executable's file name.
    pub name: Name,
    /// An SDK game's version.
    pub version: Name,
    /// The path of the running executable, whose hash tells one build from another.
    pub executable: Name,
    /// An SDK game's buttons.
    pub buttons: Vec<Name>,
    /// An SDK game's axes.
    pub axes: Vec<Name>,
    /// An SDK game's tweaks, with their defaults, which also give their types.
    pub tweaks: Vec<NamedValue>,
    /// The drawing options that an SDK game understands.
    pub options: Vec<Name>,
    /// Whether it answers [`Order::Save`] and obeys [`Order::Restore`].
    pub snapshots: bool,
}

impl Hello {
    /// That of a game which does not use the SDK.
    pub fn of_unmodified(name: &str, executable: &Path) -> Self {
        Self {
            protocol: crate::PROTOCOL,
            integration: Integration::Hook,
            name: name.into(),
            version: "".into(),
            executable: executable.to_string_lossy().into(),
            buttons: Vec::new(),
            axes: Vec::new(),
            tweaks: Vec::new(),
            options: Vec::new(),
            snapshots: false,
        }
    }
}

/// From the host to the game. All but the last two are about the next step.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// Jump to this frame, with the state saved before it. The inputs that follow include all
    /// that is held down or tweaked by then.
    Restore(Frame, Snapshot),
    /// Before the step and its input, report an [`Event::Snapshot`].
    Save,
    /// Give the game this input before the step. It is not reported back.
    Input(Event),
    /// After the step, draw a picture this far from the state before it (0) to the state after
    /// it (1). A hooked game is only asked for 1.
    Draw(f32),
    /// A hooked game's file of tweaks is now this JSON.
    Tweaks(Name),
    /// From this step on, no draw will be ordered before this frame. Only a hooked game is told.
    NextDraw(Frame),
    /// Nobody listens to this run, so samples that are not checked may be left out. Only a hooked
    /// game is told.
    NoSamples,
    /// Run a frame.
    Step,
    /// There are no more frames: send the pictures still owed, and exit.
    Stop,
    /// The host is done with the oldest picture, whose slot is free again.
    Release,
}

/// From the game to the host.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// The first message.
    Hello(Hello),
    /// Something happened in the frame. An SDK game reports all of its state in every frame; the
    /// host makes the checks.
    Event(Event),
    /// The frame's input is complete, and its step begins.
    Begin,
    /// The frame's step is over.
    End,
    /// A hash of what the game asked to have drawn in this frame, whether or not it was. A frame
    /// in which it asked for nothing has none.
    Drawn(u64),
    /// This frame's sound from the game's own mixer, left and right in turn. Frame n has the
    /// samples from `sample_of(n)` up to `sample_of(n + 1)`.
    Samples(SampleRate, Vec<f32>),
    /// The answer to a draw is in the next slot.
    Picture(Layout),
    /// The answer to a draw is the previous picture, or none if there has been none.
    SamePicture,
    /// A statistic has a new value.
    Statistic(NamedValue),
    /// The bytes of a sound file that exists only in the game's memory or in an archive.
    SoundFile(ContentHash, Vec<u8>),
    /// What a hooked game has written to its report in this frame.
    Lines(Vec<u8>),
    /// What this frame cost.
    Profile(ProfileRow),
    /// Live play could not keep up, and fell this many microseconds behind for good.
    Slipped(u64),
    /// Something that the user should know.
    Notice(Notice),
    /// The same as [`Report::Samples`], but a [`Report::Heard`] is checked in their place.
    UncheckedSamples(SampleRate, Vec<f32>),
    /// A hash of the frame's sound, unless there is none. A browser hashes what it was asked to play.
    Heard(u64),
    /// This frame has gone wrong, because drawing was left out. It would be right with everything
    /// drawn from that frame on. This comes before all else of the frame's step.
    Missed(Frame),
    /// The ways in which the next picture might have been drawn larger.
    Ways(Vec<Way>),
}

/// Where a game was in a frame, and what the frame cost.
#[derive(Clone, Debug, PartialEq)]
pub struct ProfileRow {
    /// The track.
    pub track: Name,
    /// The load, such as `alone`; may be empty.
    pub scenario: Name,
    /// Metres along the track.
    pub distance: f32,
    /// The resolution, as a percentage along one axis.
    pub percent: f32,
    /// Milliseconds of work on the CPU.
    pub cpu_ms: f32,
    /// Milliseconds of work on the GPU.
    pub gpu_ms: f32,
    /// How fast the machine was.
    pub yardstick: crate::Yardstick,
}

/// Something that the user should know.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// What it is about.
    pub kind: NoticeKind,
    /// The cause and the remedy, in a sentence or two.
    pub text: Name,
}

/// What a [`Notice`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    /// None of the others.
    Other,
    /// A thread that will not wait.
    Threads,
    /// Use of the network.
    Network,
    /// A way of drawing that cannot be read back.
    Graphics,
    /// What may be to blame if the replay differs from its take. Otherwise it is not shown.
    LikelyCause,
    /// How the hook gets at the game's window, such as `SDL`. It is not shown.
    WayIn,
    /// Drawing was left out that a check of pixels, or the game itself, may have needed after all.
    /// It is not shown.
    Undrawn,
}
