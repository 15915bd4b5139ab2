//! Opening a desktop on Linux: Wayland or X11, and the libraries that winit loads for them.

use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::platform::x11::{ActiveEventLoopExtX11, EventLoopBuilderExtX11};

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

/// Checks what winit would panic over, or report without a remedy.
pub fn prepare(builder: &mut EventLoopBuilder<()>) -> Result<()> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needed = if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        WAYLAND
    } else if is_set("DISPLAY") {
        X11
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

/// Whether a wheel can arrive as buttons 4 to 7, whose press and release each look like a notch.
pub fn wheel_may_be_buttons(event_loop: &ActiveEventLoop) -> bool {
    event_loop.is_x11()
}
