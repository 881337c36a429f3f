//! Recording allocates nothing on the game's thread.
#![allow(unsafe_code)]

use super::hosted::{host, settings};
use super::walker::{HUM, Walker};
use super::{Fixture, TICK};
use crate::*;
use retake_wire::{Order, Settings};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: it hands every call on to the system's allocator. Growing goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Plays 250 frames, which span two snapshots. Gives the allocations of the first, in which each
/// name is new, and of the rest.
fn count(session: &mut Session) -> [usize; 2] {
    let mut walker = Walker { heard: Vec::with_capacity(1000), ..Walker::default() };
    walker.extra = Some(|state, step| {
        let pitch = 1.0 + state.x.abs();
        step.change(SoundChange { voice: HUM, gain: 1.0, pan: 0.0, pitch, glide: Millis(0) });
        step.samples(SampleRate(1005)).fill(0.5);
        step.state_bytes("map", &[1; 100]);
    });
    [0..1, 1..250].map(|frames| {
        let before = ALLOCATIONS.get();
        for frame in frames {
            session.set_button("jump", frame % 4 == 0);
            session.set_axis("walk", (frame % 9) as f32 / 9.0);
            session.frame(&mut walker, TICK).unwrap();
        }
        ALLOCATIONS.get() - before
    })
}

#[test]
fn recording_inside_the_game_allocates_only_in_its_first_frame() {
    let mut game = Fixture::new();
    game.session.start_recording(&game.walker, game.path("a.take")).unwrap();
    let [first, rest] = count(&mut game.session);
    assert!(first > 0);
    assert_eq!(rest, 0);
    assert_eq!(game.saved("a.take").frames(), Frame(250));
}

#[test]
fn recording_under_a_host_allocates_only_in_its_first_frame() {
    let rate = Rate::new(1000, 1).unwrap();
    let settings = Settings { live: true, recording: true, rate, ..settings() };
    // A late frame runs several steps, so there are orders to spare.
    let orders = vec![[Order::Step, Order::Save, Order::Step]; 400].concat();
    host(&settings, &orders, |mut session| assert_eq!(count(&mut session)[1], 0));
}
