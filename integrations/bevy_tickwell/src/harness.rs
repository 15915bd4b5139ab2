//! Takes an app out of Bevy's hands, to run it on a harness.

use bevy_app::{App, PluginGroup, PluginGroupBuilder, PluginsState};
use bevy_winit::WinitPlugin;
use tickwell::Harness;

use crate::game::BevyGame;
use crate::plugin::TickwellPlugin;

/// A group of plugins, such as `DefaultPlugins`, without the `WinitPlugin`. Use it in tests.
///
/// That plugin panics on any thread but the main one, and in a process's second app. The app keeps
/// its `Window`, which the harness moves the pointer over.
pub fn windowless(plugins: impl PluginGroup) -> PluginGroupBuilder {
    let plugins = plugins.build();
    if plugins.contains::<WinitPlugin>() { plugins.disable::<WinitPlugin>() } else { plugins }
}

impl BevyGame {
    /// Takes an app that has not run, and leaves out its renderer and its runner. It gets a
    /// [`TickwellPlugin`] if it has none.
    pub fn new(mut app: App) -> Self {
        if !app.is_plugin_added::<TickwellPlugin>() {
            app.add_plugins(TickwellPlugin::default());
        }
        while app.plugins_state() == PluginsState::Adding {
            bevy_tasks::tick_global_task_pools_on_main_thread();
        }
        if app.plugins_state() == PluginsState::Ready {
            app.finish();
            app.cleanup();
        }
        Self::owning(app.world_mut())
    }

    /// Puts an app on a harness, with the settings of its [`TickwellPlugin`].
    ///
    /// # Panics
    ///
    /// If the app has no `TimePlugin`.
    #[track_caller]
    pub fn harness(app: App) -> Harness<Self> {
        let game = Self::new(app);
        let settings = game.settings.clone();
        Harness::with_settings(game, settings)
    }
}
