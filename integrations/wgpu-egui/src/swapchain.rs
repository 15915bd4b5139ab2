//! wgpu's surface: vsync, resizing, and getting it back when it is outdated or lost.

use std::time::Duration;

use tickwell::{Failure, Surface, Viewport};
use wgpu::CurrentSurfaceTexture as Current;

/// How long to wait before asking again, when the surface has no buffer to give.
const RETRY: Duration = Duration::from_millis(100);

pub struct Swapchain {
    /// Whether the next request for a buffer is treated as if wgpu had answered `Lost`.
    pub simulate_loss: bool,
    /// The buffer for the next picture. It must be dropped before the surface is configured.
    buffer: Option<wgpu::SurfaceTexture>,
    is_drawn: bool,
    is_outdated: bool,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    instance: wgpu::Instance,
    device: wgpu::Device,
    window: Surface,
}

impl Swapchain {
    /// Finds a device that can draw in the window.
    pub async fn open(window: Surface) -> Result<(Self, wgpu::Device, wgpu::Queue), Failure> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(window.clone()).map_err(no_adapter)?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(no_adapter)?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let config = surface.get_default_config(&adapter, 1, 1);
        let mut config = config.ok_or_else(|| no_adapter("it offers no format"))?;
        config.present_mode = wgpu::PresentMode::Fifo;
        // With the default of two, each picture would wait a refresh longer behind the one before.
        config.desired_maximum_frame_latency = 1;
        // egui blends in gamma space, and wants a format that leaves its colours alone.
        let plain = config.format.remove_srgb_suffix();
        if surface.get_capabilities(&adapter).formats.contains(&plain) {
            config.format = plain;
        }
        let this = Self {
            simulate_loss: false,
            buffer: None,
            is_drawn: false,
            is_outdated: true,
            surface,
            config,
            instance,
            device: device.clone(),
            window,
        };
        Ok((this, device, queue))
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub fn resize(&mut self, viewport: Viewport) {
        let max_side = self.device.limits().max_texture_dimension_2d;
        self.config.width = viewport.width.min(max_side);
        self.config.height = viewport.height.min(max_side);
        self.buffer = None;
        self.is_outdated = true;
    }

    /// What to draw the next picture on, or `None` if that picture must be skipped.
    pub fn begin(&mut self) -> Result<Option<wgpu::TextureView>, Failure> {
        if self.buffer.is_none() {
            self.acquire()?;
        }
        self.is_drawn = self.buffer.is_some();
        Ok(self.buffer.as_ref().map(|buffer| buffer.texture.create_view(&Default::default())))
    }

    /// Shows the picture, and waits for the display.
    pub fn present(&mut self, queue: &wgpu::Queue) -> Result<(), Failure> {
        if std::mem::take(&mut self.is_drawn)
            && let Some(buffer) = self.buffer.take()
        {
            queue.present(buffer);
            // wgpu waits for vsync when it hands out a buffer. Getting it now puts that wait before
            // the next frame reads its input, and not after.
            self.acquire()?;
        }
        Ok(())
    }

    fn acquire(&mut self) -> Result<(), Failure> {
        if std::mem::take(&mut self.is_outdated) {
            self.surface.configure(&self.device, &self.config);
        }
        let is_lost = std::mem::take(&mut self.simulate_loss);
        match if is_lost { Current::Lost } else { self.surface.get_current_texture() } {
            Current::Success(buffer) => self.buffer = Some(buffer),
            Current::Suboptimal(buffer) => {
                self.buffer = Some(buffer);
                self.is_outdated = true;
            }
            Current::Timeout | Current::Occluded => {}
            Current::Outdated => self.is_outdated = true,
            Current::Lost => {
                self.surface = self.instance.create_surface(self.window.clone())?;
                self.is_outdated = true;
                println!("the surface was lost, and has been made anew");
            }
            Current::Validation => return Err("wgpu refused to give a buffer to draw on".into()),
        }
        if self.buffer.is_none() {
            // Ask for a redraw, because a paused game has no next frame in which to try again.
            self.window.redraw_within(RETRY);
        }
        Ok(())
    }
}

fn no_adapter(cause: impl std::fmt::Display) -> Failure {
    format!(
        "no graphics adapter can draw in this window ({cause}): install a driver for Vulkan, \
         Direct3D 12 or Metal (on Debian or Ubuntu, the package mesa-vulkan-drivers)"
    )
    .into()
}
