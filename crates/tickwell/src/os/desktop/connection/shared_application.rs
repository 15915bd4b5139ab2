//! Lends the application to winit one event at a time, so that Xlib's error handler can reach it in
//! between.

use std::cell::RefCell;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::application::Application;
use super::xlib_errors;

pub struct SharedApplication<'a, 'b, T: 'static> {
    pub app: &'a RefCell<&'b mut dyn Application<T>>,
}

impl<T> ApplicationHandler<T> for SharedApplication<'_, '_, T> {
    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.app.borrow_mut().new_events(event_loop, cause);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().resumed(event_loop);
        // The game has started by now, and has set its own hooks.
        xlib_errors::silence_winits_panics();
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

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: T) {
        self.app.borrow_mut().user_event(event_loop, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().about_to_wait(event_loop);
        if xlib_errors::is_lost() {
            event_loop.exit();
        }
    }

    fn memory_warning(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().memory_warning(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.app.borrow_mut().exiting(event_loop);
    }
}
