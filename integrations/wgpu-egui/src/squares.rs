//! A pipeline that draws coloured squares. Your own pipelines go in its place.

use tickwell::{Vec2, Viewport};
use wgpu::util::DeviceExt;

/// A square, in logical pixels from the window's top left corner.
pub struct Square {
    pub position: Vec2,
    pub side: f32,
    pub color: [f32; 4],
}

pub struct Squares(wgpu::RenderPipeline);

impl Squares {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("squares.wgsl"));
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<[[f32; 4]; 2]>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
        };
        Self(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("squares"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(layout)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        }))
    }

    pub fn draw(
        &self,
        squares: &[Square],
        viewport: Viewport,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass,
    ) {
        if squares.is_empty() {
            return;
        }
        let [x, y] = [viewport.width, viewport.height].map(|side| viewport.scale / side as f32);
        let numbers = squares.iter().flat_map(|&Square { position, side, color }| {
            [[position.x * x, position.y * y, side * x, side * y], color]
        });
        let instances = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("squares"),
            contents: &numbers.flatten().flat_map(f32::to_ne_bytes).collect::<Vec<_>>(),
            usage: wgpu::BufferUsages::VERTEX,
        });
        pass.set_pipeline(&self.0);
        pass.set_vertex_buffer(0, instances.slice(..));
        pass.draw(0..4, 0..squares.len() as u32);
    }
}
