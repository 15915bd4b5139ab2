//! Windows.

mod exceptions;
mod pump;

use std::ffi::OsString;
use std::ops::Range;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Memory::{
    HeapValidate, MEM_COMMIT, MEM_RESERVE, MEMORY_BASIC_INFORMATION, PAGE_READWRITE, VirtualAlloc,
    VirtualQuery,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetModuleInformation, MODULEINFO};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

pub use self::exceptions::CrashHandlers;
pub use self::pump::Pump;

/// The system puts little that moves from run to run outside these. Other words are taken for numbers.
pub const ADDRESSES: Range<u64> = 1 << 32..1 << 47;

pub fn is_mapped(address: usize) -> bool {
    let mut info = MEMORY_BASIC_INFORMATION::default();
    // SAFETY: the call only fills in the struct, whose size it is told.
    unsafe { VirtualQuery(std::ptr::without_provenance(address), &mut info, size_of_val(&info)) };
    info.State == MEM_COMMIT
}

pub use self::is_mapped as is_in_use;

unsafe extern "C" {
    fn _get_heap_handle() -> isize;
}

/// Whether a block from `malloc` begins here.
pub fn begins_block(address: usize) -> bool {
    let block = std::ptr::without_provenance(address);
    // SAFETY: the heap is the C library's own, and the call only says whether it has such a block.
    address.is_multiple_of(2 * size_of::<usize>())
        && unsafe { HeapValidate(_get_heap_handle() as HANDLE, 0, block) } != 0
}

/// Where the program's own code and statics lie.
pub fn program_memory() -> Range<u64> {
    let mut info = MODULEINFO::default();
    // SAFETY: the call only fills in the struct, whose size it is told.
    unsafe {
        let program = GetModuleHandleW(std::ptr::null());
        K32GetModuleInformation(GetCurrentProcess(), program, &mut info, size_of_val(&info) as u32);
    }
    let start = info.lpBaseOfDll.addr() as u64;
    start..start + u64::from(info.SizeOfImage)
}

/// Strings from the program are UTF-8, as SDL's and raylib's are.
pub fn string_of(bytes: &[u8]) -> Option<OsString> {
    str::from_utf8(bytes).ok().map(OsString::from)
}

/// Each heap lies among the usual addresses.
pub fn low_heap() -> Range<u64> {
    0..0
}

/// Memory that is no part of the heap, or NULL.
pub fn fresh_pages(size: usize) -> *mut u8 {
    // SAFETY: this maps new memory, at a place of the system's choice.
    unsafe { VirtualAlloc(std::ptr::null(), size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE) }.cast()
}
