//! What the calling thread is to the game, and for whom it is working.
//!
//! The game lives in a virtual world. SDL, the drivers and the hook itself stay in the real one,
//! because how often they read a clock or draw a number varies from run to run.

use std::cell::Cell;

/// What a thread is to the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The one whose waits move the clock.
    Main,
    /// One that the game started.
    Worker,
    /// One that a driver started.
    Foreign,
}

/// For whom a thread is working at the moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behalf {
    /// Whoever owns the calling code.
    Caller,
    /// The game, even if the calling code is SDL's.
    Game,
    /// A driver or the hook, whoever owns the calling code.
    System,
}

thread_local! {
    static ROLE: Cell<Role> = const { Cell::new(Role::Foreign) };
    static BEHALF: Cell<Behalf> = const { Cell::new(Behalf::Caller) };
}

/// The calling thread's role.
pub fn role() -> Role {
    ROLE.get()
}

/// Gives the calling thread its role.
pub fn assume(role: Role) {
    ROLE.set(role);
}

/// Whether the calling thread's waits move the clock.
pub fn is_main() -> bool {
    role() == Role::Main
}

/// For whom the calling thread is working.
pub fn behalf() -> Behalf {
    BEHALF.get()
}

/// Does some work for someone.
pub fn on_behalf<T>(of: Behalf, work: impl FnOnce() -> T) -> T {
    let before = BEHALF.replace(of);
    let result = work();
    BEHALF.set(before);
    result
}

/// Runs a driver's work in the real world.
pub fn as_system<T>(work: impl FnOnce() -> T) -> T {
    on_behalf(Behalf::System, work)
}

/// Runs one of the game's callbacks.
pub fn call_back<T>(work: impl FnOnce() -> T) -> T {
    let _resume = crate::profile::resume();
    on_behalf(Behalf::Caller, work)
}
