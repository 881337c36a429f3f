//! Hashing the uniform blocks that a call draws with. Games leave the gaps in a block unset, so
//! only the numbers that its shader declares count.

use super::api::{self, driver};
use super::{buffers, is_hashed};
use crate::os::{Out, core};
use retake_hook_core::Lock;
use std::collections::BTreeMap;

static STATE: Lock<State> = Lock::new(State { program: 0, layouts: BTreeMap::new() });

struct State {
    program: u32,
    layouts: BTreeMap<u32, Vec<Block>>,
}

struct Block {
    binding: u32,
    /// Where its floating-point numbers are. Its integers are counts and flags, which may depend
    /// on the driver.
    numbers: Vec<usize>,
    /// The upload that was last hashed, and its hash.
    last: Option<(buffers::Version, u64)>,
}

/// The columns and rows of a floating-point type.
fn shape(kind: u32) -> Option<(usize, usize)> {
    const OBLONGS: [(usize, usize); 6] = [(2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)];
    let after = |first| (kind - first) as usize;
    match kind {
        0x1406 => Some((1, 1)),
        0x8b50..=0x8b52 => Some((1, 2 + after(0x8b50))),
        0x8b5a..=0x8b5c => Some((2 + after(0x8b5a), 2 + after(0x8b5a))),
        0x8b65..=0x8b6a => Some(OBLONGS[after(0x8b65)]),
        _ => None,
    }
}

/// Padding, and arrays, which games fill only in part.
fn may_be_unset(program: u32, member: u32) -> bool {
    let mut name = [0u8; 128];
    api::glGetActiveUniform(program, member, 128, Out::NULL, &mut 0, &mut 0, &mut name);
    let name = String::from_utf8_lossy(&name).to_lowercase();
    let own = name.rsplit('.').next().unwrap_or_default().trim_start_matches('_');
    name.contains('[')
        || ["pad", "unused", "reserved", "dummy"].iter().any(|word| own.starts_with(word))
}

fn layout_of(program: u32) -> Vec<Block> {
    const BLOCKS: u32 = 0x8a36;
    const UNIFORMS: u32 = 0x8b86;
    const BINDING: u32 = 0x8a3f;
    /// A member's block, type and offset, the stride of its columns, and whether those are rows.
    const FACTS: [u32; 5] = [0x8a3a, 0x8a37, 0x8a3b, 0x8a3d, 0x8a3e];
    let count = |name| {
        let mut count = [0; 4];
        api::glGetProgramiv(program, name, &mut count);
        count[0]
    };
    let mut blocks = Vec::from_iter((0..count(BLOCKS)).map(|block| {
        let mut binding = 0u32;
        api::glGetActiveUniformBlockiv(program, block, BINDING, (&mut binding).into());
        Block { binding, numbers: Vec::new(), last: None }
    }));
    for member in 0..count(UNIFORMS) {
        let [block, kind, offset, stride, by_rows] = FACTS.map(|name| {
            let mut fact = 0u32;
            api::glGetActiveUniformsiv(program, 1, &member, name, (&mut fact).into());
            fact as usize
        });
        let Some((block, (columns, rows))) = blocks.get_mut(block).zip(shape(kind as u32)) else {
            continue;
        };
        if may_be_unset(program, member) {
            continue;
        }
        let (columns, rows) =
            if by_rows != 0 && columns > 1 { (rows, columns) } else { (columns, rows) };
        let starts = (0..columns).map(|column| offset + column * stride);
        block.numbers.extend(starts.flat_map(|at| (0..rows).map(move |row| at + 4 * row)));
    }
    blocks
}

/// Hashes the blocks of the program that is in use, and gives its name.
pub fn hash_in_use() -> u32 {
    let State { program, layouts } = &mut *STATE.lock();
    if *program == 0 || !buffers::has_uniform_buffers() {
        return *program;
    }
    // The order of blocks and members is the driver's, so they are summed.
    let mut sum = 0u64;
    for Block { binding, numbers, last } in
        layouts.entry(*program).or_insert_with(|| layout_of(*program))
    {
        buffers::with_uniforms(*binding, |version, bytes| {
            last.take_if(|last| last.0 != version);
            let hash = || retake_hook_core::hash_numbers(bytes, numbers);
            sum = sum.wrapping_add(last.get_or_insert_with(|| (version, hash())).1);
        });
    }
    core().drawn.word(sum);
    *program
}

pub fn forget() {
    *STATE.lock() = State { program: 0, layouts: BTreeMap::new() };
}

fn change(program: u32) {
    STATE.lock().layouts.remove(&program);
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glUseProgram(program: u32) {
        if is_hashed() {
            STATE.lock().program = program;
        }
        real();
    }

    fn glLinkProgram | glDeleteProgram(program: u32) {
        change(program);
        real();
    }

    fn glUniformBlockBinding(program: u32, block: u32, binding: u32) {
        change(program);
        real();
    }
}
