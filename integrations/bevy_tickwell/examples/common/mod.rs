//! Bevy's window, with no renderer.

use bevy_app::{App, TaskPoolPlugin};
use bevy_window::{Window, WindowPlugin};

/// What `DefaultPlugins` has of time, input and the window.
pub fn app(title: &str, has_display: bool) -> App {
    let primary_window = Some(Window { title: title.into(), ..Window::default() });
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, bevy_input::InputPlugin));
    app.add_plugins(WindowPlugin { primary_window, ..WindowPlugin::default() });
    if has_display {
        app.add_plugins((bevy_a11y::AccessibilityPlugin, bevy_winit::WinitPlugin::default()));
    }
    app
}
