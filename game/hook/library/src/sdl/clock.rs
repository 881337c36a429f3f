//! SDL's clocks, sleeps, timers and threads.

use super::Flag;
use crate::os::{Opaque, Out, Text, core, identity};
use retake_hook_core::Lock;
use retake_hook_core::thread::{Behalf, on_behalf};
use std::collections::BTreeSet;
use std::ffi::c_int;
use std::time::Duration;

/// Which of the core's timers are SDL's. The others stand for the kernel's, and outlast SDL.
static TIMERS: Lock<BTreeSet<u32>> = Lock::new(BTreeSet::new());

pub fn millis(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}

fn add_timer(
    interval: Duration,
    callback: impl Fn(u32, Duration) -> Duration + Send + Sync + 'static,
) -> u32 {
    let id = core().timers.add(&core().clock, interval, move |id, interval| {
        let next = callback(id, interval);
        if next.is_zero() {
            TIMERS.lock().remove(&id);
        }
        next
    });
    TIMERS.lock().insert(id);
    id
}

/// SDL stops its timers.
pub fn forget() {
    for id in std::mem::take(&mut *TIMERS.lock()) {
        core().timers.remove(id);
    }
}

/// SDL does some things by way of libc, whose stand-ins only need to know who is asking.
fn for_game<T>(real: impl FnOnce() -> T) -> T {
    on_behalf(Behalf::Game, real)
}

patches! {
    real;

    fn SDL_GetPerformanceCounter() -> u64 {
        core().read_clock().monotonic().as_nanos() as u64
    }

    fn SDL_GetPerformanceFrequency() -> u64 {
        1_000_000_000
    }

    fn SDL_Delay(length: u32) {
        core().sleep(millis(length));
    }

    fn SDL_RemoveTimer(id: u32) -> Flag {
        let is_sdls = TIMERS.lock().remove(&id);
        (is_sdls && core().timers.remove(id)).into()
    }

    fn SDL_GetCPUCount | SDL_GetNumLogicalCPUCores() -> c_int {
        if identity::pins_numbers() { identity::PROCESSORS } else { real() }
    }

    fn SDL_WaitThread(thread: Opaque, status: Out<c_int>) {
        for_game(real);
    }
}

pub mod two {
    use super::{Opaque, Text, add_timer, c_int, core, for_game, millis};

    patches! {
        real;

        fn SDL_GetTicks() -> u32 {
            core().read_clock().now().as_millis() as u32
        }

        fn SDL_GetTicks64() -> u64 {
            core().read_clock().now().as_millis() as u64
        }

        fn SDL_AddTimer(
            interval: u32, callback: extern "C" fn(u32, Opaque) -> u32, data: Opaque
        ) -> u32 {
            add_timer(millis(interval), move |_, interval| {
                millis(callback(interval.as_millis() as u32, data))
            })
        }

        fn SDL_CreateThread(routine: Opaque, name: Text, data: Opaque) -> Opaque {
            for_game(real)
        }

        fn SDL_CreateThreadWithStackSize(
            routine: Opaque, name: Text, stack: usize, data: Opaque
        ) -> Opaque {
            for_game(real)
        }

        fn SDL_CondSignal | SDL_CondBroadcast | SDL_SemWait | SDL_SemPost(what: Opaque) -> c_int {
            for_game(real)
        }

        fn SDL_CondWait(condition: Opaque, mutex: Opaque) -> c_int {
            for_game(real)
        }

        fn SDL_CondWaitTimeout(condition: Opaque, mutex: Opaque, limit: u32) -> c_int {
            for_game(real)
        }

        fn SDL_SemWaitTimeout(semaphore: Opaque, limit: u32) -> c_int {
            for_game(real)
        }
    }
}

pub mod three {
    use super::{Duration, Opaque, Out, Text, add_timer, core, for_game, millis};
    use crate::sdl::api3;

    /// Seeded with 0, or never, SDL3's generator would read the real clock.
    pub fn seed_generator(seed: u64) {
        api3::SDL_srand(if seed == 0 { core().settings.seed | 1 } else { seed });
    }

    patches! {
        real;

        fn SDL_GetTicks() -> u64 {
            core().read_clock().now().as_millis() as u64
        }

        fn SDL_GetTicksNS() -> u64 {
            core().read_clock().now().as_nanos() as u64
        }

        fn SDL_GetCurrentTime(nanos: Out<i64>) -> bool {
            for_game(real)
        }

        fn SDL_DelayNS | SDL_DelayPrecise(nanos: u64) {
            core().sleep(Duration::from_nanos(nanos));
        }

        fn SDL_AddTimer(
            interval: u32, callback: extern "C" fn(Opaque, u32, u32) -> u32, data: Opaque
        ) -> u32 {
            add_timer(millis(interval), move |id, interval| {
                millis(callback(data, id, interval.as_millis() as u32))
            })
        }

        fn SDL_AddTimerNS(
            nanos: u64, callback: extern "C" fn(Opaque, u32, u64) -> u64, data: Opaque
        ) -> u32 {
            add_timer(Duration::from_nanos(nanos), move |id, interval| {
                Duration::from_nanos(callback(data, id, interval.as_nanos() as u64))
            })
        }

        fn SDL_srand(seed: u64) {
            seed_generator(seed);
        }

        fn SDL_CreateThreadRuntime(
            routine: Opaque, name: Text, data: Opaque, begin: Opaque, end: Opaque
        ) -> Opaque {
            for_game(real)
        }

        fn SDL_CreateThreadWithPropertiesRuntime(
            properties: u32, begin: Opaque, end: Opaque
        ) -> Opaque {
            for_game(real)
        }

        fn SDL_SignalCondition | SDL_BroadcastCondition | SDL_WaitSemaphore
            | SDL_SignalSemaphore(what: Opaque) {
            for_game(real);
        }

        fn SDL_WaitCondition(condition: Opaque, mutex: Opaque) {
            for_game(real);
        }

        fn SDL_WaitConditionTimeout(condition: Opaque, mutex: Opaque, limit: i32) -> bool {
            for_game(real)
        }

        fn SDL_WaitSemaphoreTimeout(semaphore: Opaque, limit: i32) -> bool {
            for_game(real)
        }
    }
}
