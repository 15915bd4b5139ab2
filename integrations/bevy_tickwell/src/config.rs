//! What the plugin was set up with, kept in the world for the host and the game to read.

use bevy_ecs::prelude::*;
use tickwell::{Delivery, LoopOptions, Precision, Settings};

use crate::time;

#[derive(Resource, Clone, Debug)]
pub struct Config {
    pub settings: Settings,
    pub options: LoopOptions,
    pub precision: Precision,
    pub has_signal_handler: bool,
}

impl Default for Config {
    fn default() -> Self {
        let (options, precision) = Default::default();
        Self { settings: Settings::new(), options, precision, has_signal_handler: false }
    }
}

impl Config {
    /// Bevy hands input over with no timestamps, so placing it by time would only delay it.
    pub fn settings_for(&self, world: &World) -> Settings {
        self.settings
            .clone()
            .overlay(false)
            .delivery(Delivery::NextTick)
            .stall_limit(time::max_delta(world))
    }
}
