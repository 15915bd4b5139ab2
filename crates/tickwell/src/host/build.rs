//! Tells one build of the program from another by its bytes, so that a copy is the same build.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader};
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;
use std::{env, fs};

use tickwell_core::{Clock, checksum};

use crate::SystemClock;

/// A larger program would be slow to read, so it is known by its file's date and length.
const MAX_HASHED_BYTES: u64 = 64 << 20;

/// A number that tells this build of the running program from others.
///
/// A program that cannot be read counts as a new build in each run, which
/// trusts no earlier save more than it should.
pub fn build_number() -> u64 {
    static NUMBER: OnceLock<u64> = OnceLock::new();
    let random = || RandomState::new().hash_one(SystemClock::new().now());
    *NUMBER.get_or_init(|| number_of_file().unwrap_or_else(random))
}

fn number_of_file() -> Option<u64> {
    let path = env::current_exe().ok()?;
    let file = fs::metadata(&path).ok()?;
    match file.len() {
        ..=MAX_HASHED_BYTES => number_of(BufReader::with_capacity(1 << 16, File::open(path).ok()?)),
        length => checksum(&(length, file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?)),
    }
}

pub(super) fn number_of(mut program: impl BufRead) -> Option<u64> {
    let (mut sum, mut length) = (crc32fast::Hasher::new(), 0);
    while let part @ [_, ..] = program.fill_buf().ok()? {
        sum.update(part);
        let count = part.len();
        program.consume(count);
        length += count as u64;
    }
    Some(length << 32 | u64::from(sum.finalize()))
}
