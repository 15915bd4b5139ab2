//! The manual's snippets, as doctests: `cargo test -p manual`.
//!
//! They are here because a published crate cannot include files from outside its own folder.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
