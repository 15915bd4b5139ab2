//! Tests that start the `tickwell` command. `cargo xtask` picks the ignored ones by their module's name.

mod bindings;
#[cfg(unix)]
mod browser;
mod doctor;
mod folder;
mod replay;
mod report;
mod waste;
mod wayland;
mod window;
