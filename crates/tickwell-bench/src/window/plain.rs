//! The peer: the README's square in a variable-step loop on winit and softbuffer, with no Tickwell.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use softbuffer::{Context, SoftBufferError, Surface};
use tickwell::Failure;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use super::{SPEED, TITLE};

const WIDTH: NonZeroU32 = NonZeroU32::new(800).unwrap();
const HEIGHT: NonZeroU32 = NonZeroU32::new(600).unwrap();

struct Plain {
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    period: Duration,
    last_frame: Instant,
    next_frame: Instant,
    push: f32,
    x: f32,
}

pub fn run(period: Duration) -> Result<(), Failure> {
    let now = Instant::now();
    let mut plain =
        Plain { surface: None, period, last_frame: now, next_frame: now, push: 0.0, x: 0.0 };
    let event_loop = EventLoop::new().map_err(|error| error.to_string())?;
    Ok(event_loop.run_app(&mut plain).map_err(|error| error.to_string())?)
}

impl Plain {
    fn draw(&mut self) -> Result<(), SoftBufferError> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        surface.resize(WIDTH, HEIGHT)?;
        let mut buffer = surface.buffer_mut()?;
        buffer.fill(0);
        for row in buffer.chunks_mut(WIDTH.get() as usize).skip(100).take(32) {
            for (column, pixel) in row.iter_mut().enumerate().skip(self.x as usize).take(33) {
                let cover = (column as f32 + 1.0 - self.x).min(self.x + 32.0 - column as f32);
                *pixel = (cover.clamp(0.0, 1.0) * 255.0) as u32 * 0x01_01_01;
            }
        }
        buffer.present()
    }
}

impl ApplicationHandler for Plain {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let size = PhysicalSize::new(WIDTH.get(), HEIGHT.get());
        let attributes = Window::default_attributes().with_title(TITLE).with_inner_size(size);
        let window = Rc::new(event_loop.create_window(attributes).expect("a window"));
        let context = Context::new(Rc::clone(&window)).expect("a display");
        self.surface = Some(Surface::new(&context, window).expect("a surface"));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let WindowEvent::KeyboardInput { event, .. } = event {
            let push = if event.physical_key == PhysicalKey::Code(KeyCode::ArrowLeft) {
                -1.0
            } else {
                1.0
            };
            self.push = if event.state.is_pressed() { push } else { 0.0 };
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        if now >= self.next_frame {
            self.x += self.push * SPEED * (now - self.last_frame).as_secs_f32();
            self.last_frame = now;
            self.next_frame = (self.next_frame + self.period).max(now);
            self.draw().expect("a picture");
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }
}
