//! The desktop of Linux: Wayland or X11.

use std::path::PathBuf;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use tickwell_core::Label;
use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::platform::x11::{ActiveEventLoopExtX11, EventLoopBuilderExtX11};
use winit::window::Window;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{self, ConnectionExt};
use xkeysym::Keysym;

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
        ..Quirks::NONE
    }
}

/// Returns each key's label in the current X11 layout. On Wayland the list is empty, and labels are
/// learnt as keys are pressed.
pub fn layout(window: &Window) -> Vec<(PhysicalKey, Option<Label>)> {
    let is_x11 =
        window.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Xlib(_)));
    is_x11.then(x11_layout).flatten().unwrap_or_default()
}

fn x11_layout() -> Option<Vec<(PhysicalKey, Option<Label>)>> {
    let (connection, _) = x11rb::connect(None).ok()?;
    connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let device = xkb::ID::USE_CORE_KBD.into();
    let group = u8::from(connection.xkb_get_state(device).ok()?.reply().ok()?.group);
    let request = xkb::GetMapRequest {
        device_spec: device,
        full: xkb::MapPart::KEY_SYMS,
        ..Default::default()
    };
    let reply = connection.send_trait_request_with_reply(request).ok()?.reply().ok()?;
    // X11's key codes are the kernel's plus 8.
    let codes =
        (u32::from(reply.first_key_sym).saturating_sub(8)..).map(PhysicalKey::from_scancode);
    let labels = reply.map.syms_rtrn?.into_iter().map(|key| {
        let group = group % (key.group_info & 0xf).max(1);
        match Keysym::new(*key.syms.get(usize::from(group) * usize::from(key.width))?) {
            Keysym::ISO_Level3_Shift => Some(Label::AltGraph),
            symbol => symbol.key_char().map(Label::Character),
        }
    });
    Some(codes.zip(labels).collect())
}
