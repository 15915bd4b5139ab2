//! Runs a function when the program calls `process::exit`, which runs no destructors.

#![allow(unsafe_code)]

use std::ffi::c_int;

// SAFETY: this is the function's type in the C standard, and it accepts any function of that type.
unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> c_int;
}

pub fn call_at_exit(function: extern "C" fn()) {
    atexit(function);
}
