//! Noticing that a game uses the network, whose answers a take does not hold.

use super::{Caller, Opaque, core, is_game};
use libc::{AF_INET, AF_INET6, sa_family_t, socklen_t};
use retake_wire::NoticeKind;
use std::ffi::c_int;

/// The first field of a socket's address.
type Family<'a> = Option<&'a sa_family_t>;

pub fn note(caller: Caller, family: Family) {
    if family.is_some_and(|&family| [AF_INET, AF_INET6].contains(&family.into())) && is_game(caller)
    {
        core().outbox.warn_of_desync(
            NoticeKind::Network,
            "the game uses the network, and a take does not record what it receives, so play offline \
             if you can",
        );
    }
}

with_caller! {
    real, caller;

    fn sendto(
        socket: c_int, data: Opaque, size: usize, flags: c_int, address: Family, length: socklen_t
    ) -> isize {
        note(caller, address);
        real()
    }
}
