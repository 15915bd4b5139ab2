//! Rust's allocator, which stays away from the C heap once the program has crashed.
//!
//! That heap may be damaged by then, or locked for good by the thread that crashed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use crate::os;

/// Nothing is freed after a crash. Only the pages that are used take memory.
const SPARE_BYTES: usize = 512 << 20;

static SPARE: AtomicPtr<u8> = AtomicPtr::new(null_mut());
static USED: AtomicUsize = AtomicUsize::new(0);

pub fn leave_the_heap() {
    SPARE.store(os::fresh_pages(SPARE_BYTES), SeqCst);
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: each call goes to the system's allocator, or else takes a part of the spare pages that no other
// call has had. Once those are in use, no block is ever given back to the system.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let spare = SPARE.load(SeqCst);
        if spare.is_null() {
            // SAFETY: the caller's promises are the same.
            return unsafe { System.alloc(layout) };
        }
        let room = layout.size().min(SPARE_BYTES) + layout.align();
        let start = USED.fetch_add(room, SeqCst);
        match start + room <= SPARE_BYTES {
            true => spare.map_addr(|it| (it + start).next_multiple_of(layout.align())),
            false => null_mut(),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if SPARE.load(SeqCst).is_null() {
            // SAFETY: so far every block has come from the system.
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are the same, and a new block does not overlap the old one.
        unsafe {
            if SPARE.load(SeqCst).is_null() {
                return System.realloc(block, layout, size);
            }
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                new.copy_from_nonoverlapping(block, layout.size().min(size));
            }
            new
        }
    }
}
