//! Lends the application to winit one event at a time, so that Xlib's error handler can reach it in
//! between.

use std::cell::RefCell;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::application::Application;

pub struct SharedApplication<'a, 'b> {
    pub app: &'a RefCell<&'b mut dyn Application>,
    /// It is called once the game has started.
    pub on_start: fn(),
}

impl ApplicationHandler for SharedApplication<'_, '_> {
    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.app.borrow_mut().new_events(event_loop, cause);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().resumed(event_loop);
        (self.on_start)();
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().suspended(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.app.borrow_mut().window_event(event_loop, id, event);
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, id: DeviceId, event: DeviceEvent) {
        self.app.borrow_mut().device_event(event_loop, id, event);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.app.borrow_mut().user_event(event_loop, ());
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().about_to_wait(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().exiting(event_loop);
    }
}
