//! Noticing that a game uses the network, whose answers a take does not hold.

use crate::os::Handle;
use crate::session;
use retake_wire::NoticeKind;
use std::ffi::c_int;

/// `AF_INET` and `AF_INET6`, as the first field of an address.
const INTERNET: [u16; 2] = [2, 10];

fn note(family: Option<&u16>) {
    if family.is_some_and(|family| INTERNET.contains(family)) {
        session::notice(
            NoticeKind::Network,
            "the game uses the network, which a take does not record; play offline, or record \
             with --capture",
        );
    }
}

interpose! {
    real;

    fn connect | bind(socket: c_int, address: *const u16, length: u32) -> c_int {
        note(address.as_ref());
        real()
    }

    fn sendto(
        socket: c_int, data: Handle, size: usize, flags: c_int, address: *const u16, length: u32
    ) -> isize {
        note(address.as_ref());
        real()
    }
}
