//! A heap for the game alone, whose addresses are the same in every run.
//!
//! Engines order things by address, and in the system's heap those depend on what the drivers and
//! the other threads have allocated. Here each thread has an arena at a fixed place.

use crate::Lock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

/// Far from where Linux puts anything.
const START: usize = 1 << 44;
const ARENA_BYTES: usize = 1 << 38;
const ARENAS: usize = 256;
/// The last two are never opened, and have their own names.
const THREAD_ARENAS: usize = ARENAS - 2;
/// Each arena has a range from here on for what its thread maps, between the executable and the
/// libraries.
const MAPPINGS_START: usize = 6 << 44;
const MAPPINGS_BYTES: usize = 1 << 36;
/// Each slab holds blocks of one size. A larger block takes whole slabs.
const SLAB_BYTES: usize = 64 << 10;
/// How much more is asked of the system at a time.
const GROWTH_BYTES: usize = 4 << 20;
/// A block this large gives its memory back to the system when it is freed.
const LARGE_BYTES: usize = 16 << 20;
/// How far an arena grows while the clock stands still, before it takes back what other threads
/// have freed.
const PATIENCE_BYTES: usize = 64 << 20;
/// glibc's blocks have some room to spare, and games with a small overrun get by on that.
const SPARE_BYTES: usize = 8;

/// The system's memory.
pub trait Pages {
    /// Makes a range of addresses usable, as zeros, or says that it cannot.
    fn map(&self, start: usize, length: usize) -> bool;

    /// Gives a range's memory back. It reads as zeros afterwards.
    fn discard(&self, start: usize, length: usize);
}

/// One thread's part of the heap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArenaId(usize);

impl ArenaId {
    /// For blocks whose number and sizes differ from run to run.
    pub const ASIDE: Self = Self(THREAD_ARENAS);
    /// For the thread that joins the host, from then on.
    pub const JOINED: Self = Self(THREAD_ARENAS + 1);

    /// That of an address in the heap.
    pub fn of(address: usize) -> Self {
        Self((address - START) / ARENA_BYTES)
    }
}

/// The places in a program's code that allocate text. Only text has a size that is not whole words.
pub struct TextSites([AtomicUsize; 1024]);

impl TextSites {
    /// None is known yet.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self([const { AtomicUsize::new(0) }; _])
    }

    /// Whether the code at an address asks for text, or ever has. Only one thread may ask.
    pub fn is_text(&self, site: usize, bytes: usize) -> bool {
        let is_odd = !bytes.is_multiple_of(size_of::<usize>());
        let mut places = (site..site + self.0.len()).map(|at| &self.0[at % self.0.len()]);
        let place = places.find(|place| [0, site].contains(&place.load(SeqCst)));
        let is_known = place.is_some_and(|place| place.load(SeqCst) == site);
        place.filter(|_| is_odd && !is_known).inspect(|place| place.store(site, SeqCst));
        is_odd || is_known
    }
}

/// A block that has been handed out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// Where it is.
    pub address: usize,
    /// Whether it holds zeros.
    pub is_fresh: bool,
}

/// All the arenas.
pub struct Heap {
    arenas: [Lock<Arena>; ARENAS],
    /// Those whose threads have ended.
    vacant: Lock<Vec<ArenaId>>,
    opened: AtomicUsize,
}

struct Arena {
    /// The size class of each slab in use.
    slabs: Vec<u8>,
    mapped_bytes: usize,
    /// For each size class.
    free: Vec<Vec<Block>>,
    /// What other threads have freed, and when. How that falls between this thread's own calls is
    /// a race, so it is taken back only once the clock has moved, and in the order of addresses.
    returned: Vec<(Duration, usize)>,
    grown_bytes: usize,
    /// Where in its range the next mapping goes.
    next_mapping: usize,
}

/// Sizes go in steps of 16 up to 128, and then in four steps to each doubling.
fn class_of(bytes: usize) -> usize {
    if bytes <= 128 {
        return bytes.saturating_sub(1) / 16;
    }
    let step = (bytes - 1).ilog2() as usize - 2;
    4 * (step - 4) + ((bytes - 1) >> step)
}

fn size_of_class(class: usize) -> usize {
    if class < 8 { 16 * (class + 1) } else { (class % 4 + 5) << (class / 4 + 3) }
}

impl Default for Heap {
    fn default() -> Self {
        Self::new()
    }
}

impl Heap {
    /// A heap with nothing in it.
    pub const fn new() -> Self {
        Self {
            arenas: [const { Lock::new(Arena::EMPTY) }; ARENAS],
            vacant: Lock::new(Vec::new()),
            opened: AtomicUsize::new(0),
        }
    }

    /// Whether an address is in this heap.
    pub fn holds(address: usize) -> bool {
        (START..START + ARENAS * ARENA_BYTES).contains(&address)
    }

    /// An arena for a new thread, unless there are too many.
    pub fn open_arena(&self) -> Option<ArenaId> {
        let new =
            || Some(self.opened.fetch_add(1, SeqCst)).filter(|&it| it < THREAD_ARENAS).map(ArenaId);
        let mut vacant = self.vacant.lock();
        vacant.sort_by_key(|id| id.0);
        vacant.pop().or_else(new)
    }

    /// An arena's thread has ended. Its blocks stay.
    pub fn close_arena(&self, id: ArenaId) {
        self.vacant.lock().push(id);
    }

    /// A block, or `None` if the system has no more or the alignment is beyond a slab's.
    pub fn allocate(
        &self,
        id: ArenaId,
        bytes: usize,
        alignment: usize,
        now: Duration,
        pages: &impl Pages,
    ) -> Option<Block> {
        if bytes > ARENA_BYTES / 2 || alignment > SLAB_BYTES {
            return None;
        }
        let bytes = bytes + SPARE_BYTES;
        let class =
            class_of(if alignment > 16 { bytes.max(alignment).next_power_of_two() } else { bytes });
        let mut arena = self.arenas[id.0].lock();
        if arena.returned.first().is_some_and(|it| it.0 < now || arena.grown_bytes > PATIENCE_BYTES)
        {
            arena.take_back(now, pages);
        }
        if arena.free.get(class).is_none_or(Vec::is_empty) {
            arena.grow(START + id.0 * ARENA_BYTES, class, pages)?;
        }
        arena.free[class].pop()
    }

    /// Takes a block back from the thread that has this arena, or from any other.
    pub fn free(&self, by: Option<ArenaId>, address: usize, now: Duration, pages: &impl Pages) {
        let id = ArenaId::of(address);
        let mut arena = self.arenas[id.0].lock();
        if by == Some(id) {
            arena.free(address, pages)
        } else {
            arena.returned.push((now, address))
        }
    }

    /// Whether an address is among those that [`place_for_mapping`](Self::place_for_mapping) gives.
    pub fn is_for_mappings(address: usize) -> bool {
        (MAPPINGS_START..MAPPINGS_START + ARENAS * MAPPINGS_BYTES).contains(&address)
    }

    /// Where to try to map so many bytes, unless that is too many. The places come round again.
    pub fn place_for_mapping(&self, id: ArenaId, bytes: usize) -> Option<usize> {
        let bytes = (bytes <= MAPPINGS_BYTES / 4).then(|| bytes.next_multiple_of(SLAB_BYTES))?;
        let next = &mut self.arenas[id.0].lock().next_mapping;
        let at = if *next + bytes > MAPPINGS_BYTES { 0 } else { *next };
        *next = at + bytes;
        Some(MAPPINGS_START + id.0 * MAPPINGS_BYTES + at)
    }

    /// How many bytes of a block may be used.
    pub fn room_in(&self, address: usize) -> usize {
        let class = self.arenas[(address - START) / ARENA_BYTES].lock().class_at(address);
        size_of_class(class) - SPARE_BYTES
    }
}

impl Arena {
    const EMPTY: Self = Self {
        slabs: Vec::new(),
        mapped_bytes: 0,
        free: Vec::new(),
        returned: Vec::new(),
        grown_bytes: 0,
        next_mapping: 0,
    };

    fn class_at(&self, address: usize) -> usize {
        self.slabs[address % ARENA_BYTES / SLAB_BYTES].into()
    }

    fn free(&mut self, address: usize, pages: &impl Pages) {
        let class = self.class_at(address);
        let is_fresh = size_of_class(class) >= LARGE_BYTES;
        if is_fresh {
            pages.discard(address, size_of_class(class));
        }
        self.free[class].push(Block { address, is_fresh });
    }

    fn take_back(&mut self, now: Duration, pages: &impl Pages) {
        let all = std::mem::take(&mut self.grown_bytes) > PATIENCE_BYTES;
        let due = self.returned.extract_if(.., |it| all || it.0 < now);
        let mut due: Vec<_> = due.map(|it| it.1).collect();
        due.sort_unstable();
        due.into_iter().for_each(|address| self.free(address, pages));
    }

    fn grow(&mut self, start: usize, class: usize, pages: &impl Pages) -> Option<()> {
        let (size, used) = (size_of_class(class), self.slabs.len() * SLAB_BYTES);
        let end = used + size.next_multiple_of(SLAB_BYTES);
        if end > self.mapped_bytes {
            let mapped = end.next_multiple_of(GROWTH_BYTES);
            let more = mapped - self.mapped_bytes;
            (mapped <= ARENA_BYTES && pages.map(start + self.mapped_bytes, more)).then_some(())?;
            self.mapped_bytes = mapped;
        }
        self.slabs.resize(end / SLAB_BYTES, class as u8);
        self.grown_bytes += end - used;
        self.free.resize_with(self.free.len().max(class + 1), Vec::new);
        let addresses = (0..(end - used) / size).rev().map(|index| start + used + index * size);
        self.free[class].extend(addresses.map(|address| Block { address, is_fresh: true }));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Endless;

    impl Pages for Endless {
        fn map(&self, _: usize, _: usize) -> bool {
            true
        }

        fn discard(&self, _: usize, _: usize) {}
    }

    fn allocate(heap: &Heap, id: ArenaId, bytes: usize, second: u64) -> usize {
        heap.allocate(id, bytes, 16, Duration::from_secs(second), &Endless).unwrap().address
    }

    #[test]
    fn blocks_are_aligned_have_their_room_and_do_not_overlap() {
        let heap = Heap::new();
        let id = heap.open_arena().unwrap();
        let mut blocks = Vec::from_iter((0..3000usize).map(|index| {
            let (bytes, alignment) = (index * index % 300_000, 1 << (index % 13));
            let block = heap.allocate(id, bytes, alignment, Duration::ZERO, &Endless).unwrap();
            assert!(block.address.is_multiple_of(alignment.max(16)) && Heap::holds(block.address));
            assert!(heap.room_in(block.address) >= bytes);
            (block.address, heap.room_in(block.address))
        }));
        blocks.sort();
        assert!(blocks.is_sorted_by(|(start, room), (next, _)| start + room < *next));
    }

    #[test]
    fn when_and_in_what_order_other_threads_free_changes_no_address() {
        let addresses = |order: [usize; 2], before_the_next: bool| {
            let heap = Heap::new();
            let id = heap.open_arena().unwrap();
            let blocks = [(); 2].map(|()| allocate(&heap, id, 40, 0));
            let free = || order.map(|it| heap.free(None, blocks[it], Duration::ZERO, &Endless));
            before_the_next.then(free);
            let next = allocate(&heap, id, 40, 0);
            (!before_the_next).then(free);
            let later = allocate(&heap, id, 40, 1);
            assert!(blocks.contains(&later), "a freed block is used again");
            [next, later]
        };
        assert_eq!(addresses([0, 1], true), addresses([1, 0], false));
    }
}
