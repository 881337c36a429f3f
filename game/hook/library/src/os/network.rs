//! Noticing that a game uses the network, whose answers a take does not hold.

use super::{Opaque, core};
use libc::{AF_INET, AF_INET6, sa_family_t, socklen_t};
use retake_wire::NoticeKind;
use std::ffi::c_int;

/// The first field of a socket's address.
type Family<'a> = Option<&'a sa_family_t>;

fn note(family: Family) {
    if family.is_some_and(|&family| [AF_INET, AF_INET6].contains(&family.into())) {
        core().outbox.notice(
            NoticeKind::Network,
            "the game uses the network, which a take does not record; play offline, or record \
             with --capture",
        );
    }
}

interpose! {
    real;

    fn connect | bind(socket: c_int, address: Family, length: socklen_t) -> c_int {
        note(address);
        real()
    }

    fn sendto(
        socket: c_int, data: Opaque, size: usize, flags: c_int, address: Family, length: socklen_t
    ) -> isize {
        note(address);
        real()
    }
}
