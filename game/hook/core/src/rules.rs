//! All that differs between the versions of the hook's behaviour. A take names its version, and
//! replays under that version's rules for ever.

/// What one version of the hook's behaviour does.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// A game sees the same SDL2 whether that is the original or sdl2-compat: the hook stands in
    /// for SDL2 on both, and itself does what the two do differently. Otherwise it stands in for the
    /// SDL3 below sdl2-compat, and a take replays only on the kind that it was made on.
    pub one_sdl2: bool,
    /// Waits for files, kernel timers and inline system calls follow the virtual clock, and a
    /// thread that waits inside a graphics driver counts as busy.
    pub every_wait: bool,
    /// A worker that wakes another waits until that has blocked again, as the main thread does.
    pub take_turns: bool,
    /// The clock creeps by a few microseconds at first, so that a short spin ends on time.
    pub fine_creep: bool,
    /// The game allocates from a heap of its own, whose addresses repeat.
    pub own_heap: bool,
    /// A game that calls X gets a private server, which the take's input is fed into.
    pub private_display: bool,
    /// The check of OpenGL takes in instances, uniforms and viewports too.
    pub wide_gl_hash: bool,
    /// All that SDL would ask of a display is answered by the hook: cursors, dialogs, the clipboard,
    /// the window's handle in X and OpenGL's pixel format.
    pub one_display: bool,
    /// The video is of the main window, with the cursor, the gamma, and only those parts of a
    /// surface that the game has updated. Its sound has the gain of SDL3's devices.
    pub as_seen: bool,
    /// SDL says where a key is by the layout in the take. Otherwise it is always a US one.
    pub players_layout: bool,
    /// What a game may read back is drawn, even before its first read.
    pub draws_for_reads: bool,
    /// The check of SDL's drawing takes in all that reaches the picture, and nothing else.
    pub wide_sdl_hash: bool,
    /// A sound callback gets whole buffers. Otherwise it gets exactly a frame's samples.
    pub whole_buffers: bool,
    /// SDL_mixer's jumps and loop points are logged, and what the events leave out is noted.
    pub follows_mixer: bool,
    /// A game that goes to ALSA or to the gamepads' files finds the hook's devices there.
    pub private_devices: bool,
    /// A folder is listed in the order of its names, and not in the disk's.
    pub sorted_folders: bool,
    /// The language, time zone, user, machine, home's path and files' times are the take's, and so are
    /// the clocks and random names that hide in other answers.
    pub pinned_world: bool,
    /// The stack and what the game maps are at fixed addresses, and calls leave zeros on the stack.
    pub pinned_memory: bool,
    /// What the game writes beside itself is private to the run.
    pub private_writes: bool,
    /// A process that the game or its launcher leaves behind may go on as the game.
    pub restarts: bool,
    /// Surround sound is folded down to stereo by side. Otherwise it goes to both sides alike.
    pub fold_by_side: bool,
    /// The hook hashes each frame's samples, and the check takes that hash in their place.
    pub hashes_samples: bool,
}

const VERSIONS: [Rules; 2] = [
    Rules {
        one_sdl2: false,
        every_wait: false,
        take_turns: false,
        fine_creep: false,
        own_heap: false,
        private_display: false,
        wide_gl_hash: false,
        one_display: false,
        as_seen: false,
        players_layout: false,
        draws_for_reads: false,
        wide_sdl_hash: false,
        whole_buffers: false,
        follows_mixer: false,
        private_devices: false,
        sorted_folders: false,
        pinned_world: false,
        pinned_memory: false,
        private_writes: false,
        restarts: false,
        fold_by_side: false,
        hashes_samples: false,
    },
    Rules {
        one_sdl2: true,
        every_wait: true,
        take_turns: true,
        fine_creep: true,
        own_heap: true,
        private_display: true,
        wide_gl_hash: true,
        one_display: true,
        as_seen: true,
        players_layout: true,
        draws_for_reads: true,
        wide_sdl_hash: true,
        whole_buffers: true,
        follows_mixer: true,
        private_devices: true,
        sorted_folders: true,
        pinned_world: true,
        pinned_memory: true,
        private_writes: true,
        restarts: true,
        fold_by_side: true,
        hashes_samples: true,
    },
];

impl Rules {
    /// The rules of a version, if it is known.
    pub fn of(behaviour: u16) -> Option<Self> {
        VERSIONS.get(usize::from(behaviour.max(1)) - 1).copied()
    }
}

#[test]
fn new_takes_name_the_last_version() {
    let newest = retake_events::HookRules::default().behaviour;
    assert!(Rules::of(newest).is_some() && Rules::of(newest + 1).is_none());
}
