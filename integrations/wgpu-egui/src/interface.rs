//! egui's glue: it sees the window's events first, and is drawn last.

use std::num::NonZeroUsize;
use std::time::Duration;

use egui_wgpu::ScreenDescriptor;
use tickwell::Surface;
use tickwell::winit_0_30::winit::dpi::PhysicalPosition;
use tickwell::winit_0_30::winit::event::{TouchPhase, WindowEvent};

pub struct Interface {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    window: Surface,
    /// Textures that egui no longer needs. They are freed a frame later, since the frame that gave
    /// them up may still use them.
    textures_to_free: Vec<egui::TextureId>,
    pointer: Option<PhysicalPosition<f64>>,
    /// The part of the window that no side panel covered in the last pass.
    free_area: egui::Rect,
    /// Whether a button that went down on egui is still down, as in dragging a slider.
    is_dragging: bool,
    /// Whether egui has a click that it has not yet acted on. It may give a field the keyboard.
    has_unseen_click: bool,
}

/// One frame of the interface, ready to be drawn.
pub struct Layer(Vec<egui::ClippedPrimitive>, ScreenDescriptor);

impl Interface {
    pub fn new(
        egui: egui::Context,
        window: Surface,
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
    ) -> Self {
        // egui may run several passes in a frame, but the game's `draw` can be called only once.
        egui.options_mut(|options| options.max_passes = NonZeroUsize::MIN);
        // egui's repaint requests go to the window, so that a cursor blinks and a tooltip appears
        // even while the game is paused.
        let surface = window.clone();
        egui.set_request_repaint_callback(move |request| surface.redraw_within(request.delay));
        let id = egui::ViewportId::ROOT;
        let max_texture_side = device.limits().max_texture_dimension_2d;
        let state =
            egui_winit::State::new(egui, id, &window, None, None, Some(max_texture_side as usize));
        let renderer = egui_wgpu::Renderer::new(device, format, Default::default());
        Self {
            state,
            renderer,
            window,
            textures_to_free: Vec::new(),
            pointer: None,
            free_area: egui::Rect::EVERYTHING,
            is_dragging: false,
            has_unseen_click: false,
        }
    }

    /// Says whether egui takes the event.
    ///
    /// egui's own answer goes by where the pointer was in its last pass. That is wrong for a click in
    /// the frame in which the pointer arrives, and for every tap of a finger.
    pub fn event(&mut self, event: &WindowEvent) -> bool {
        let response = self.state.on_window_event(self.window.winit_0_30(), event);
        if response.repaint && *event != WindowEvent::RedrawRequested {
            self.window.redraw_within(Duration::ZERO);
        }
        let is_click_on_egui = match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(position);
                return response.consumed;
            }
            WindowEvent::KeyboardInput { .. } => return response.consumed || self.has_unseen_click,
            WindowEvent::MouseWheel { .. } => return self.wants_pointer_at(self.pointer),
            WindowEvent::MouseInput { state, .. } => {
                let is_on_egui = self.wants_pointer_at(self.pointer);
                self.is_dragging = is_on_egui && state.is_pressed();
                is_on_egui
            }
            WindowEvent::Focused(false) => {
                self.is_dragging = false;
                false
            }
            WindowEvent::Touch(touch) if touch.phase != TouchPhase::Moved => {
                self.wants_pointer_at(Some(touch.location))
            }
            _ => return response.consumed,
        };
        self.has_unseen_click |= is_click_on_egui;
        is_click_on_egui
    }

    fn wants_pointer_at(&self, place: Option<PhysicalPosition<f64>>) -> bool {
        let egui = self.state.egui_ctx();
        let is_covered = |place: PhysicalPosition<f64>| {
            let place = egui::pos2(place.x as f32, place.y as f32) / egui.pixels_per_point();
            egui.layer_id_at(place).is_some_and(|layer| {
                layer.order != egui::Order::Background || !self.free_area.contains(place)
            })
        };
        self.is_dragging || place.is_some_and(is_covered)
    }

    /// Runs one pass of egui around the game's drawing.
    pub fn run(&mut self, draw: impl FnOnce()) -> egui::FullOutput {
        let input = self.state.take_egui_input(self.window.winit_0_30());
        let mut draw = Some(draw);
        self.has_unseen_click = false;
        self.state.egui_ctx().run_pass(input, |egui| {
            draw.take().into_iter().for_each(|draw| draw());
            self.free_area = egui.root_ui(|ui| ui.available_rect_before_wrap());
        })
    }

    pub fn upload(
        &mut self,
        mut output: egui::FullOutput,
        size_in_pixels: [u32; 2],
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Layer {
        self.state.handle_platform_output(self.window.winit_0_30(), output.platform_output);
        self.textures_to_free.drain(..).for_each(|id| self.renderer.free_texture(&id));
        self.textures_to_free.extend(output.textures_delta.free.drain());
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|it| self.renderer.update_texture(device, queue, id, it));
        }
        let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
        let meshes = self.state.egui_ctx().tessellate(output.shapes, screen.pixels_per_point);
        queue.submit(self.renderer.update_buffers(device, queue, encoder, &meshes, &screen));
        Layer(meshes, screen)
    }

    pub fn draw(&self, Layer(meshes, screen): &Layer, pass: &mut wgpu::RenderPass<'static>) {
        self.renderer.render(pass, meshes, screen);
    }
}
