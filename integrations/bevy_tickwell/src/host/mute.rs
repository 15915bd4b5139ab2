//! Keeps the messages of the real window from a game that is being replayed.

use bevy_ecs::prelude::*;
use bevy_input::gestures::{DoubleTapGesture, PanGesture, PinchGesture, RotationGesture};
use bevy_input::keyboard::KeyboardInput;
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy_input::touch::TouchInput;
use bevy_window::{
    CursorEntered, CursorLeft, CursorMoved, FileDragAndDrop, Ime, WindowBackendScaleFactorChanged,
    WindowCloseRequested, WindowEvent, WindowFocused, WindowMoved, WindowOccluded, WindowResized,
    WindowScaleFactorChanged,
};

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
        macro_rules! queues {
            ($($message:ty),*) => { vec![$(Box::<Messages<$message>>::default()),*] };
        }
        let mut mute = Self(queues![
            KeyboardInput,
            Ime,
            MouseButtonInput,
            MouseMotion,
            MouseWheel,
            TouchInput,
            CursorMoved,
            CursorEntered,
            CursorLeft,
            DoubleTapGesture,
            PanGesture,
            PinchGesture,
            RotationGesture,
            FileDragAndDrop,
            WindowFocused,
            WindowMoved,
            WindowOccluded,
            WindowResized,
            WindowScaleFactorChanged,
            WindowBackendScaleFactorChanged,
            WindowCloseRequested,
            WindowEvent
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
