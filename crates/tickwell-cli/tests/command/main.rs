//! Tests that start the `tickwell` command. `cargo xtask` picks the ignored ones by their module's name.

mod bindings;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod diff;
mod doctor;
mod folder;
mod outputs;
mod replay;
mod report;
mod save;
mod waste;
#[cfg(unix)]
mod watch;
mod wayland;
mod window;
