//! What winit does not offer: the keyboard's layout, what is down, where the pointer is, when an
//! event was made, and keeping the screen on.

mod interface;
#[cfg(target_os = "linux")]
mod key_routing;
#[cfg(target_os = "linux")]
mod keysyms;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod timing;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod wayland_keymap;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_messages;
#[cfg(target_os = "linux")]
mod x11;
#[cfg(target_os = "linux")]
mod x11_focus_keys;
#[cfg(target_os = "linux")]
mod x11_key_filter;
#[cfg(target_os = "linux")]
mod x11_moves;

use std::sync::Arc;

use winit::window::Window;

use self::interface::NoServices;
pub use self::interface::Services;

type Opener = fn(&Arc<Window>) -> Option<Box<dyn Services>>;

pub fn open(window: &Arc<Window>) -> Box<dyn Services> {
    let openers: &[Opener] = &[
        #[cfg(target_os = "linux")]
        x11::open,
        #[cfg(target_os = "linux")]
        wayland::open,
        #[cfg(target_os = "macos")]
        macos::open,
        #[cfg(windows)]
        windows::open,
    ];
    openers.iter().find_map(|open| open(window)).unwrap_or_else(|| Box::new(NoServices))
}
