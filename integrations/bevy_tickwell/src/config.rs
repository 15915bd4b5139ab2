//! What the plugin was set up with, kept in the world for the host and the game to read.

use std::time::Duration;

use bevy_ecs::prelude::*;
use tickwell::{
    CrashRecording, Delivery, FrameRate, Inactive, LoopOptions, Precision, Settings, TickSync,
};

/// Bevy's `max_delta` bounds a frame's time and its steps, so the loop's own limits are out of reach.
const NO_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Resource, Clone, Debug, Default)]
pub struct Config {
    pub settings: Settings,
    /// It is `None` if the game has not passed its command line on.
    pub options: Option<LoopOptions>,
    pub precision: Precision,
    pub crash_recording: Option<CrashRecording>,
    pub has_signal_handler: bool,
    /// Whether a request to close a window leaves it open, for the game to decide.
    pub decides_on_closing: bool,
    /// Whether a runner calls `update` as fast as it returns. A test that calls it by hand has none.
    pub has_busy_runner: bool,
}

impl Config {
    pub fn loop_settings(&self) -> Settings {
        (self.settings.clone().overlay(false).or_hidden(Inactive::Run))
            .delivery(Delivery::NextTick)
            .tick_sync(TickSync::Free)
            .look_ahead(false)
            .run_ahead(0)
            .stall_limit(NO_LIMIT)
            .catch_up_limit(NO_LIMIT)
    }

    pub fn is_headless(&self) -> bool {
        self.options.as_ref().is_some_and(|it| it.headless)
    }

    /// Whether the game or its command line has chosen a frame rate.
    pub fn has_frame_rate(&self) -> bool {
        self.options.as_ref().is_some_and(|it| it.fps.is_some())
            || self.settings != self.settings.clone().frame_rate(FrameRate::Display)
    }
}
