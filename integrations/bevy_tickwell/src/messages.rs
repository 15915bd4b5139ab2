//! Reads and writes Bevy's messages in an app that may lack their plugin, and tells the developer things.

use std::io::Write;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;

pub fn unread<'a, M: Message>(
    cursor: &'a mut MessageCursor<M>,
    world: &'a World,
) -> impl Iterator<Item = &'a M> {
    world.get_resource().map(|messages| cursor.read(messages)).into_iter().flatten()
}

pub fn skip<M: Message>(cursor: &mut MessageCursor<M>, world: &World) {
    world.get_resource().into_iter().for_each(|messages| cursor.clear(messages));
}

pub fn write<M: Message>(world: &mut World, message: M) {
    if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
        messages.write(message);
    }
}

pub fn clear<M: Message>(world: &mut World) {
    if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
        messages.clear();
    }
}

/// Unlike `eprintln!` this cannot panic, and unlike Bevy's log it needs no plugin.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}
