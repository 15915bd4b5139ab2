//! Keeps real keys and the real mouse from a game that is being replayed.

use bevy_ecs::prelude::*;
use bevy_input::keyboard::KeyboardInput;
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy_input::touch::TouchInput;
use bevy_window::{CursorLeft, CursorMoved, Ime, WindowEvent, WindowFocused};

/// Between frames, when winit writes its messages, the game's queues are put aside. To clear them
/// instead would also lose what a fixed step has yet to read.
pub struct Mute(Vec<Box<dyn Queue>>);

trait Queue {
    fn swap(&mut self, world: &mut World);
    fn empty(&mut self);
}

impl<M: Message> Queue for Messages<M> {
    fn swap(&mut self, world: &mut World) {
        if let Some(mut messages) = world.get_resource_mut::<Self>() {
            std::mem::swap(messages.bypass_change_detection(), self);
        }
    }

    fn empty(&mut self) {
        self.clear();
    }
}

impl Mute {
    /// Puts the queues aside.
    pub fn new(world: &mut World) -> Self {
        let mut mute = Self(vec![
            Box::<Messages<KeyboardInput>>::default(),
            Box::<Messages<MouseButtonInput>>::default(),
            Box::<Messages<MouseMotion>>::default(),
            Box::<Messages<MouseWheel>>::default(),
            Box::<Messages<TouchInput>>::default(),
            Box::<Messages<CursorMoved>>::default(),
            Box::<Messages<CursorLeft>>::default(),
            Box::<Messages<Ime>>::default(),
            Box::<Messages<WindowFocused>>::default(),
            Box::<Messages<WindowEvent>>::default(),
        ]);
        mute.end_frame(world);
        mute
    }

    pub fn begin_frame(&mut self, world: &mut World) {
        for queue in &mut self.0 {
            queue.swap(world);
            queue.empty();
        }
    }

    pub fn end_frame(&mut self, world: &mut World) {
        self.0.iter_mut().for_each(|queue| queue.swap(world));
    }
}
