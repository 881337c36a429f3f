//! SDL's clocks, sleeps and threads.

use super::Flag;
use crate::os::Handle;
use crate::time::{self, timers};
use crate::world::{Behalf, on_behalf};
use std::time::Duration;

pub fn millis(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}

patches! {
    real;

    fn SDL_GetTicks | SDL_GetTicks64() -> u64 {
        time::read().as_millis() as u64
    }

    fn SDL_GetTicksNS() -> u64 {
        time::read().as_nanos() as u64
    }

    fn SDL_GetPerformanceCounter() -> u64 {
        time::read_monotonic().as_nanos() as u64
    }

    fn SDL_GetPerformanceFrequency() -> u64 {
        1_000_000_000
    }

    fn SDL_Delay(length: u32) {
        time::sleep(millis(length));
    }

    fn SDL_DelayNS | SDL_DelayPrecise(nanos: u64) {
        time::sleep(Duration::from_nanos(nanos));
    }

    fn SDL_AddTimerNS(
        nanos: u64, callback: extern "C" fn(Handle, u32, u64
    ) -> u64, data: Handle) -> u32 {
        timers::add(Duration::from_nanos(nanos), move |id, interval| {
            Duration::from_nanos(callback(data, id, interval.as_nanos() as u64))
        })
    }

    fn SDL_RemoveTimer(id: u32) -> Flag {
        timers::remove(id).into()
    }

    // SDL does these by way of libc, whose stand-ins only need to know who is asking. None takes
    // more than five arguments, and none a float.
    fn SDL_CreateThread | SDL_CreateThreadWithStackSize | SDL_CreateThreadRuntime
        | SDL_CreateThreadWithPropertiesRuntime | SDL_WaitThread
        | SDL_CondWait | SDL_CondWaitTimeout | SDL_CondSignal | SDL_CondBroadcast
        | SDL_WaitCondition | SDL_WaitConditionTimeout
        | SDL_SignalCondition | SDL_BroadcastCondition
        | SDL_SemWait | SDL_SemWaitTimeout | SDL_SemPost
        | SDL_WaitSemaphore | SDL_WaitSemaphoreTimeout | SDL_SignalSemaphore
        | SDL_GetCurrentTime(a: usize, b: usize, c: usize, d: usize, e: usize) -> usize {
        on_behalf(Behalf::Game, real)
    }
}
