//! What differs between desktops: setting up the event loop, the application's id, the clipboard,
//! queries about a window, what winit does not offer, and quirks.

mod clipboard;
pub(crate) mod connection;
pub(crate) mod cursor;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(any(target_os = "linux", windows)))]
mod other;
#[cfg(not(target_os = "linux"))]
mod queries_winit;
#[cfg(target_os = "linux")]
mod queries_x11;
#[cfg(not(target_os = "linux"))]
mod raw_motion_winit;
#[cfg(target_os = "linux")]
mod raw_motion_x11;
mod services;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod xlib;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(any(target_os = "linux", windows)))]
use other as system;
#[cfg(windows)]
use windows as system;

#[cfg(not(target_os = "linux"))]
pub(crate) use queries_winit::WindowQueries;
#[cfg(target_os = "linux")]
pub(crate) use queries_x11::WindowQueries;
#[cfg(not(target_os = "linux"))]
pub(crate) use raw_motion_winit::RawMotion;
#[cfg(target_os = "linux")]
pub(crate) use raw_motion_x11::RawMotion;
pub(crate) use system::{prepare, quirks, with_app_id, with_icon};

pub(crate) use self::clipboard::SystemClipboard;
pub(crate) use self::services::{Services, open as services};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quirks {
    /// X11: a wheel can arrive as buttons 4 to 7, whose press and release each look like a notch.
    pub wheel_may_be_buttons: bool,
    /// X11: while the pointer is grabbed, each raw motion arrives twice.
    pub grab_doubles_raw_motion: bool,
    /// X11 and Windows: the cursor can be moved while it is confined, and the move is reported.
    pub can_warp: bool,
    /// Windows: with NumLock on, a keypad key comes wrapped in a false release and press of Shift.
    pub keypad_lifts_shift: bool,
    /// Windows: Alt with Space, F4, Tab or Escape is the system's, and yet reaches the window.
    pub passes_on_alt_shortcuts: bool,
    /// Windows: remote desktops and tablets send positions as raw motion, and winit drops the flag.
    pub raw_motion_may_be_absolute: bool,
    /// Windows and macOS: a locked cursor stays where it is, which may be over another program.
    pub locks_cursor_in_place: bool,
    /// macOS: the distance of a warp is added to the next motion of the mouse.
    pub warp_adds_to_motion: bool,
    /// macOS: a system shortcut can swallow the releases of its modifiers. winit then reports only
    /// their new state.
    pub loses_modifier_releases: bool,
    /// Wayland: the compositor says when it is ready for the next picture.
    pub has_frame_callbacks: bool,
    /// X11 and Wayland: a key that the desktop has remapped keeps its code, and only means another.
    pub remaps_by_layout: bool,
    /// Windows: no event at all comes with a change of the keyboard's layout.
    pub layout_changes_silently: bool,
    /// macOS: shortcuts such as paste are on Command, and not on Ctrl.
    pub shortcuts_use_command: bool,
    /// X11, Wayland and macOS: a press has a stamp that is right to a millisecond.
    pub has_exact_stamps: bool,
    /// The number that winit gives to the mouse's sixth button.
    pub sixth_button: u16,
}

impl Quirks {
    pub const NONE: Self = Self {
        wheel_may_be_buttons: false,
        grab_doubles_raw_motion: false,
        can_warp: false,
        keypad_lifts_shift: false,
        passes_on_alt_shortcuts: false,
        raw_motion_may_be_absolute: false,
        locks_cursor_in_place: false,
        warp_adds_to_motion: false,
        loses_modifier_releases: false,
        has_frame_callbacks: false,
        remaps_by_layout: false,
        layout_changes_silently: false,
        shortcuts_use_command: false,
        has_exact_stamps: false,
        sixth_button: 6,
    };
}
