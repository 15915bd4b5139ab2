//! The `Renderer`: the game's squares, and egui over them, in one pass.

use tickwell::winit_0_30::winit::event::WindowEvent;
use tickwell::{Failure, PictureTiming, Renderer, Surface, Viewport};

use crate::interface::Interface;
use crate::squares::{Square, Squares};
use crate::stopwatch::Stopwatch;
use crate::swapchain::Swapchain;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.0, g: 0.0, b: 0.2, a: 1.0 };

/// What the game draws on.
pub struct Screen {
    pub squares: Vec<Square>,
    pub egui: egui::Context,
    /// Set this to simulate the loss of the surface, which real drivers do too seldom to test.
    pub lose_surface: bool,
}

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    swapchain: Swapchain,
    stopwatch: Option<Stopwatch>,
    squares: Squares,
    interface: Interface,
    screen: Screen,
    viewport: Viewport,
}

impl Gpu {
    pub async fn new(window: Surface) -> Result<Self, Failure> {
        let (swapchain, device, queue) = Swapchain::open(window.clone()).await?;
        let egui = egui::Context::default();
        Ok(Self {
            viewport: window.viewport(),
            stopwatch: Stopwatch::new(&device, &queue),
            squares: Squares::new(&device, swapchain.format()),
            interface: Interface::new(egui.clone(), window, &device, swapchain.format()),
            screen: Screen { squares: Vec::new(), egui, lose_surface: false },
            device,
            queue,
            swapchain,
        })
    }
}

impl Renderer for Gpu {
    type Target = Screen;

    fn winit_0_30_event(&mut self, event: &WindowEvent) -> bool {
        self.interface.event(event)
    }

    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure> {
        self.viewport = viewport;
        self.swapchain.resize(viewport);
        Ok(())
    }

    fn render(&mut self, draw: impl FnOnce(&mut Screen)) -> Result<(), Failure> {
        let Some(view) = self.swapchain.begin()? else { return Ok(()) };
        self.screen.squares.clear();
        let output = self.interface.run(|| draw(&mut self.screen));
        self.swapchain.simulate_loss |= std::mem::take(&mut self.screen.lose_surface);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let size = [view.texture().width(), view.texture().height()];
        let layer = self.interface.upload(output, size, &self.device, &self.queue, &mut encoder);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(BACKGROUND), ..Default::default() },
        };
        let pass = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            timestamp_writes: self.stopwatch.as_ref().and_then(Stopwatch::writes),
            ..Default::default()
        };
        let mut pass = encoder.begin_render_pass(&pass).forget_lifetime();
        self.squares.draw(&self.screen.squares, self.viewport, &self.device, &mut pass);
        self.interface.draw(&layer, &mut pass);
        drop(pass);
        self.stopwatch.iter_mut().for_each(|it| it.read_back(&mut encoder));
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn present(&mut self) -> Result<(), Failure> {
        self.swapchain.present(&self.queue)
    }

    fn present_blocks(&self) -> bool {
        true
    }

    fn next_timing(&mut self) -> Option<PictureTiming> {
        self.stopwatch.as_mut()?.take(&self.device).map(PictureTiming::GpuTook)
    }
}
