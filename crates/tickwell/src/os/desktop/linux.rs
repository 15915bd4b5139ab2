//! The desktop of Linux: Wayland or X11.

use std::path::PathBuf;

use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::platform::x11::{ActiveEventLoopExtX11, EventLoopBuilderExtX11, WindowAttributesExtX11};
use winit::window::{Icon, WindowAttributes};

use super::Quirks;
use crate::{Error, Result};

/// Each library, and the Debian package that holds it.
const WAYLAND: &[(&str, &str)] =
    &[("libwayland-client.so.0", "libwayland-client0"), ("libxkbcommon.so.0", "libxkbcommon0")];
const X11: &[(&str, &str)] = &[
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];

/// Checks for a display and for the libraries that it needs. If one is missing, winit panics or
/// gives an error that does not say what to install.
pub fn prepare(builder: &mut EventLoopBuilder<()>) -> Result<()> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // The variable may have outlived its compositor, as in an old terminal multiplexer.
    let socket = ["XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"].map(std::env::var_os).into_iter().flatten();
    let has_wayland = is_set("WAYLAND_DISPLAY") && socket.collect::<PathBuf>().exists();
    let needed = if has_wayland || is_set("WAYLAND_SOCKET") {
        WAYLAND
    } else if is_set("DISPLAY") {
        builder.with_x11();
        X11
    } else if is_set("WAYLAND_DISPLAY") {
        return Err(Error::NoDisplay(
            "WAYLAND_DISPLAY names no socket, and DISPLAY is not set".into(),
        ));
    } else {
        return Err(Error::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()));
    };
    for &(library, package) in needed {
        // SAFETY: these are the system libraries that winit is about to load anyway.
        match unsafe { libloading::Library::new(library) } {
            Ok(loaded) => std::mem::forget(loaded),
            Err(_) => return Err(Error::MissingLibrary { library, package }),
        }
    }
    builder.with_any_thread(true);
    Ok(())
}

pub fn quirks(event_loop: &ActiveEventLoop) -> Quirks {
    Quirks {
        wheel_may_be_buttons: event_loop.is_x11(),
        grab_doubles_raw_motion: event_loop.is_x11(),
        can_warp: event_loop.is_x11(),
        has_frame_callbacks: !event_loop.is_x11(),
        remaps_by_layout: true,
        has_exact_stamps: true,
        // Wayland has the kernel's codes, in which the fourth button is 0x113.
        sixth_button: if event_loop.is_x11() { 10 } else { 0x115 },
        ..Quirks::NONE
    }
}

/// winit keeps one name, which is `WM_CLASS` on X11 and the `app_id` on Wayland.
pub fn with_app_id(attributes: WindowAttributes, id: &str) -> WindowAttributes {
    attributes.with_name(id, id)
}

/// Wayland takes the icon from the desktop entry that the id names, and not from here.
pub fn with_icon(attributes: WindowAttributes, icon: Icon) -> WindowAttributes {
    attributes.with_window_icon(Some(icon))
}
