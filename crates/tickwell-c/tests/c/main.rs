//! Tests the library as C programs use it. `cargo xtask c --test` runs those that need it installed.

#![cfg(target_os = "linux")]

mod bench;
mod header;
mod installed;
mod rig;
