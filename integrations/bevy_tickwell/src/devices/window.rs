//! What a game can read of the primary window, and what a recording keeps of it.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_window::{PrimaryWindow, Window};
use serde::{Deserialize, Serialize};
use tickwell::Viewport;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WindowFacts {
    pub viewport: Viewport,
    pub is_focused: bool,
    /// In physical pixels.
    pub cursor: Option<[f32; 2]>,
}

impl WindowFacts {
    pub fn of(window: &Window) -> Self {
        let cursor = window.physical_cursor_position().map(Into::into);
        Self { viewport: viewport_of(window), is_focused: window.focused, cursor }
    }

    pub fn put(self, window: &mut Window) {
        let Viewport { width, height, scale } = self.viewport;
        window.resolution.set_physical_resolution(width, height);
        window.resolution.set_scale_factor(scale);
        window.focused = self.is_focused;
        window.set_physical_cursor_position(self.cursor.map(|it| Vec2::from(it).into()));
    }
}

/// Its scale is the system's, whatever the game has put in place of that.
pub fn viewport_of(window: &Window) -> Viewport {
    let (width, height) = window.physical_size().into();
    Viewport { width, height, scale: window.resolution.base_scale_factor() }
}

pub fn primary_entity(world: &mut World) -> Option<Entity> {
    let find = |window: Option<Single<Entity, With<PrimaryWindow>>>| window.map(|it| *it);
    world.run_system_cached(find).ok().flatten()
}

pub fn primary_window(world: &mut World) -> Option<Mut<'_, Window>> {
    let entity = primary_entity(world)?;
    world.get_mut(entity)
}
