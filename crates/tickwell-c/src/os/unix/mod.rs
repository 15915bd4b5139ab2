//! Linux and macOS.

mod signals;

use std::ffi::{OsStr, OsString, c_void};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;

pub use self::signals::CrashHandlers;

/// The system puts nothing that moves from run to run outside these. Other words are taken for numbers.
pub const ADDRESSES: Range<u64> = match cfg!(all(target_os = "linux", target_arch = "x86_64")) {
    true => 1 << 46..1 << 47,
    false => 1 << 32..1 << 48,
};

/// What `malloc` aligns its blocks to.
#[cfg(not(target_vendor = "apple"))]
const BLOCK_ALIGNMENT: usize = 2 * size_of::<usize>();

pub fn is_mapped(address: usize) -> bool {
    is_resident(address).is_some()
}

/// A sanitizer maps terabytes that nothing ever touches, and those do not count.
pub fn is_in_use(address: usize) -> bool {
    is_resident(address) == Some(true)
}

/// It is `None` for an address that is not mapped.
fn is_resident(address: usize) -> Option<bool> {
    let mut flags = 0;
    // SAFETY: `sysconf` takes no pointer, and `mincore` writes one byte for the one page.
    let status = unsafe {
        let page = address & !(libc::sysconf(libc::_SC_PAGESIZE) as usize - 1);
        libc::mincore(std::ptr::without_provenance_mut(page), 1, &mut flags)
    };
    (status == 0).then_some(flags & 1 == 1)
}

/// Whether a block from `malloc` begins here.
#[cfg(target_vendor = "apple")]
pub fn begins_block(address: usize) -> bool {
    // SAFETY: the call takes any address, and gives zero for one that it has not given out.
    unsafe { libc::malloc_size(std::ptr::without_provenance(address)) > 0 }
}

/// Whether a block from `malloc` begins here. glibc keeps a block's size, and three flags, in the word before it.
#[cfg(not(target_vendor = "apple"))]
pub fn begins_block(address: usize) -> bool {
    let mut header = 0_usize;
    let span = |start| libc::iovec { iov_base: start, iov_len: size_of::<usize>() };
    let from = span(std::ptr::without_provenance_mut(address.wrapping_sub(size_of::<usize>())));
    // SAFETY: the system copies one word into `header`, or fails where a plain read would crash.
    let is_read = address.is_multiple_of(BLOCK_ALIGNMENT)
        && unsafe {
            libc::process_vm_readv(libc::getpid(), &span((&raw mut header).cast()), 1, &from, 1, 0)
        } > 0;
    let size = header & !0b111;
    is_read
        && size.is_multiple_of(BLOCK_ALIGNMENT)
        && (2 * BLOCK_ALIGNMENT..1 << 31).contains(&size)
        && is_mapped(address + size - 2 * BLOCK_ALIGNMENT)
}

/// Where the program's own code and statics lie.
#[cfg(target_os = "linux")]
pub fn program_memory() -> Range<u64> {
    unsafe extern "C" fn of_first(
        object: *mut libc::dl_phdr_info,
        _: usize,
        range: *mut c_void,
    ) -> i32 {
        // SAFETY: the loader describes an object, and `range` is the one below.
        unsafe {
            let segments =
                std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
            let length = segments.iter().map(|it| (it.p_vaddr + it.p_memsz) as usize).max();
            let start = (*object).dlpi_addr as usize;
            *range.cast() = start as u64..(start + length.unwrap_or(0)) as u64;
        }
        1
    }
    let mut range = 0..0_u64;
    // SAFETY: the function has the right type, and the range outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(of_first), (&raw mut range).cast()) };
    range
}

/// Only Linux is asked, so elsewhere a pointer to a function or a literal must be there from the start.
#[cfg(not(target_os = "linux"))]
pub fn program_memory() -> Range<u64> {
    0..0
}

/// The heap of a program that is not position-independent, which lies below the usual addresses.
pub fn low_heap() -> Range<u64> {
    // SAFETY: with no increment, this only asks where the heap ends.
    let (start, end) = (program_memory().end, unsafe { libc::sbrk(0) }.addr() as u64);
    // The system leaves a gap before the heap, whose numbers are no addresses.
    let pages = (start.max(1)..end.min(ADDRESSES.start))
        .rev()
        .step_by(4096)
        .take_while(|it| is_mapped(*it as usize));
    let is_low = start > 0 && end < ADDRESSES.start;
    pages.last().filter(|_| is_low).map_or(0..0, |first| first & !4095..end)
}

/// Memory that is no part of the heap, or NULL.
pub fn fresh_pages(size: usize) -> *mut u8 {
    let (access, kind) = (
        libc::PROT_READ | libc::PROT_WRITE,
        libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE,
    );
    // SAFETY: this maps new memory, at a place of the system's choice.
    let pages = unsafe { libc::mmap(std::ptr::null_mut(), size, access, kind, -1, 0) };
    if pages == libc::MAP_FAILED { std::ptr::null_mut() } else { pages.cast() }
}

pub fn string_of(bytes: &[u8]) -> Option<OsString> {
    Some(OsStr::from_bytes(bytes).into())
}

/// No window system here keeps its caller waiting during a drag.
#[derive(Default)]
pub struct Pump(());

impl Pump {
    /// # Safety
    ///
    /// `pump` must be sound to call with `user`.
    pub unsafe fn run(&self, pump: unsafe extern "C" fn(*mut c_void), user: *mut c_void) -> bool {
        // SAFETY: the caller has promised this.
        unsafe { pump(user) };
        true
    }

    pub fn end(&self) {}
}
