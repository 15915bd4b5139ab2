//! Pairs Bevy's gamepad entities with the loop's pads.

use bevy_ecs::prelude::*;
use tickwell::Pad;

/// The entity of each of the loop's pads. One that comes back has the same.
#[derive(Default)]
pub struct Gamepads(Vec<(Pad, Entity)>);

impl Gamepads {
    pub fn entity(&self, pad: Pad) -> Option<Entity> {
        self.0.iter().find(|it| it.0 == pad).map(|it| it.1)
    }

    pub fn entity_or_spawn(&mut self, pad: Pad, world: &mut World) -> Entity {
        self.entity(pad).unwrap_or_else(|| {
            let entity = world.spawn_empty().id();
            self.0.push((pad, entity));
            entity
        })
    }

    pub fn pad(&mut self, entity: Entity) -> Option<Pad> {
        if self.0.iter().all(|it| it.1 != entity) {
            self.0.push((Pad(self.0.len().try_into().ok()?), entity));
        }
        self.0.iter().find(|it| it.1 == entity).map(|it| it.0)
    }
}
