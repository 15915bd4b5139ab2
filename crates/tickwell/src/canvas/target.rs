//! The canvas as a game sees it.

use std::fmt;

use tickwell_core::{Angle, Vec2, Viewport};

use super::glyphs::Glyphs;
use super::rotation::Rotator;
use super::sampler::Sampler;
use super::shapes::Shapes;
use super::surface::Surface;
use super::text::Layout;
use super::view::{Rect, View, all_finite};
use super::{Camera, Color, Font, Placement, Sprite, SpriteStyle, TextStyle, frame_buffer};

/// In device pixels. Enough for an 8K screen.
const MAX_SIDE: u32 = 8192;

/// A 2-D picture drawn by the processor: rectangles, lines, circles, polygons, sprites and text.
///
/// Positions are in canvas units from the top left corner, with `y` growing downward. Whatever the units, drawing
/// happens at the resolution of the device. A size of zero or less, or a position or size that is NaN or infinite,
/// draws nothing. Each side is clamped to 8192 pixels, and may be zero.
///
/// ```
/// use tickwell::{Canvas, Color};
///
/// let mut canvas = Canvas::new(3, 1);
/// canvas.clear(Color::BLACK);
/// canvas.fill_rect(0.5, 0.0, 1.5, 1.0, Color::WHITE);
/// assert_eq!(canvas.pixels(), [0x7f7f7f, 0xffffff, 0x000000]);
/// ```
pub struct Canvas {
    viewport: Viewport,
    logical: Option<[f32; 2]>,
    view: View,
    surface: Surface,
    shapes: Shapes,
    sampler: Sampler,
    rotator: Rotator,
    glyphs: Glyphs,
    built_in: Font,
}

impl Canvas {
    /// A black canvas off screen, on which one unit is one pixel.
    pub fn new(width: u32, height: u32) -> Self {
        let viewport = Viewport { width: 0, height: 0, scale: 1.0 };
        let mut canvas = Self {
            viewport,
            logical: None,
            view: View::new(viewport, None, Placement::default()),
            surface: Surface::default(),
            shapes: Shapes::default(),
            sampler: Sampler::default(),
            rotator: Rotator::default(),
            glyphs: Glyphs::default(),
            built_in: Font::built_in(),
        };
        canvas.resize(Viewport { width, height, ..viewport });
        canvas
    }

    /// In canvas units.
    pub fn width(&self) -> f32 {
        self.view.size[0]
    }

    /// In canvas units.
    pub fn height(&self) -> f32 {
        self.view.size[1]
    }

    /// The width and height of [`pixels`](Self::pixels), black bars included.
    pub fn pixel_size(&self) -> [u32; 2] {
        [self.viewport.width, self.viewport.height]
    }

    /// The picture as rows of `0x00RRGGBB`, top row first, with no padding.
    pub fn pixels(&self) -> &[u32] {
        self.surface.pixels()
    }

    /// Follows a window's size and density. A change turns the picture black; no change costs nothing.
    ///
    /// Sides are clamped to 8192 pixels. A scale outside 0.01..=100 counts as 1.
    pub fn resize(&mut self, viewport: Viewport) {
        self.set_view(clamped(viewport), self.logical);
    }

    /// Chooses what a unit is. A change turns the picture black; no change costs nothing.
    ///
    /// With `Some([width, height])`, that area is scaled to fit, centred between black bars, and drawing is clipped to
    /// it. With `None`, one unit is one of the desktop's points, and [`width`](Self::width) and
    /// [`height`](Self::height) follow the window. A size that is not positive and finite counts as `None`.
    pub fn set_logical_size(&mut self, size: Option<[f32; 2]>) {
        self.set_view(
            self.viewport,
            size.filter(|&size| all_finite(size) && size[0] > 0.0 && size[1] > 0.0),
        );
    }

    /// As [`locate`](Self::locate), if the canvas had the size of this window.
    pub(super) fn locate_in(&self, viewport: Viewport, window: Vec2) -> Vec2 {
        View::new(viewport, self.logical, self.view.placement).locate(window)
    }

    /// Shows what lies between the bars of `picture`, as large as fits into the first `rows` of this
    /// canvas, and black around it.
    pub(super) fn show_fitted(&mut self, picture: &Self, rows: usize) {
        self.clear(Color::BLACK);
        let Some(texels) = picture.surface.as_texels() else { return };
        let room = [f64::from(self.viewport.width), rows as f64];
        let size = [texels.width as f64, texels.height as f64];
        let scale = (room[0] / size[0]).min(room[1] / size[1]);
        let [width, height] = size.map(|side| (side * scale).round());
        let [x, y] = [room[0] - width, room[1] - height].map(|spare| (spare / 2.0).floor());
        // The alpha of a canvas's pixels is 0, so they are added to the black, and come out unchanged.
        let rect = Rect { x, y, width, height };
        self.sampler.draw(&mut self.surface, texels, rect, SpriteStyle::new());
    }

    fn set_view(&mut self, viewport: Viewport, logical: Option<[f32; 2]>) {
        if (viewport, logical) != (self.viewport, self.logical) {
            self.viewport = viewport;
            self.logical = logical;
            let View { placement, transform, .. } = self.view;
            self.view = View { transform, ..View::new(viewport, logical, placement) };
            self.surface.reset(self.pixel_size(), &self.view);
        }
    }

    /// Turns a place in the window, in physical pixels, into canvas units. On a bar, the result is outside the canvas.
    pub fn locate(&self, window: Vec2) -> Vec2 {
        self.view.locate(window)
    }

    /// Chooses between gliding and crisp edges for what is drawn from now on. It may change within a frame.
    pub(super) fn set_placement(&mut self, placement: Placement) {
        self.view.placement = placement;
    }

    /// Draws in the units of the camera's world, for the length of `draw`. Widths and text are zoomed too.
    ///
    /// A camera inside another applies first. If one is not finite, `draw` is not called.
    pub fn with_camera(&mut self, camera: Camera, draw: impl FnOnce(&mut Self)) {
        if let Some(inner) = self.view.transform.through(camera) {
            let outer = std::mem::replace(&mut self.view.transform, inner);
            draw(self);
            self.view.transform = outer;
        }
    }

    /// Confines drawing to a rectangle, for the length of `draw`. Its edges are at the nearest device pixels.
    ///
    /// A clip inside another leaves what they share. If the rectangle is empty, `draw` is not called.
    pub fn with_clip(
        &mut self,
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        draw: impl FnOnce(&mut Self),
    ) {
        if let Some(rect) = self.view.place(x, y, width, height) {
            let inner = self.surface.clip_within(rect);
            let outer = self.surface.narrowed.replace(inner);
            draw(self);
            self.surface.narrowed = outer;
        }
    }

    /// Replaces everything between the bars, or in the [clip](Self::with_clip). A translucent colour appears as it would over black.
    pub fn clear(&mut self, color: Color) {
        self.surface.clear(color.premultiplied());
    }

    /// Fills a rectangle whose top left corner is at `x`, `y`.
    pub fn fill_rect(&mut self, x: f32, y: f32, width: f32, height: f32, color: Color) {
        if let Some(rect) = self.view.place(x, y, width, height) {
            self.surface.fill_rect(rect, color.premultiplied());
        }
    }

    /// Draws the outline of what [`fill_rect`](Self::fill_rect) would fill, `border` thick and on its inside.
    pub fn stroke_rect(
        &mut self,
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        border: f32,
        color: Color,
    ) {
        if let Some(rect) = self.view.place(x, y, width, height).filter(|_| border.is_finite()) {
            let border = self.view.snap_size(self.view.pixels(border));
            self.shapes.stroke_rect(&mut self.surface, rect, border, color.premultiplied());
        }
    }

    /// Draws a line of `width` centred on the way between two points, and cut square at them.
    pub fn line(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, width: f32, color: Color) {
        if all_finite([x0, y0, x1, y1, width]) {
            self.shapes.line(
                &mut self.surface,
                &self.view,
                [x0, y0, x1, y1],
                width,
                color.premultiplied(),
            );
        }
    }

    /// Fills a circle whose centre is at `x`, `y`.
    pub fn fill_circle(&mut self, x: f32, y: f32, radius: f32, color: Color) {
        if all_finite([x, y, radius]) {
            let paint = color.premultiplied();
            self.shapes.circle(&mut self.surface, &self.view, [x, y, radius], None, paint);
        }
    }

    /// Draws the outline of what [`fill_circle`](Self::fill_circle) would fill, `border` thick and on its inside.
    pub fn stroke_circle(&mut self, x: f32, y: f32, radius: f32, border: f32, color: Color) {
        if all_finite([x, y, radius, border]) {
            let paint = color.premultiplied();
            self.shapes.circle(&mut self.surface, &self.view, [x, y, radius], Some(border), paint);
        }
    }

    /// Fills the shape with these corners, in either order. It may be concave, and may cross itself: whatever
    /// the outline winds around is filled, once.
    pub fn fill_polygon(&mut self, corners: &[Vec2], color: Color) {
        if corners.iter().all(|corner| all_finite([corner.x, corner.y])) {
            self.shapes.polygon(&mut self.surface, &self.view, corners, color.premultiplied());
        }
    }

    /// Draws a sprite with its top left corner at `x`, `y`, one unit for each texel.
    pub fn sprite(&mut self, sprite: &Sprite, x: f32, y: f32) {
        self.sprite_with(sprite, x, y, SpriteStyle::new());
    }

    /// Draws a sprite in a style, with its [pivot](SpriteStyle::pivot) at `x`, `y`. Pixel art stays
    /// sharp at any scale.
    pub fn sprite_with(&mut self, sprite: &Sprite, x: f32, y: f32, style: SpriteStyle) {
        let Some(texels) = sprite.part(style.source) else { return };
        let width = texels.width as f32 * style.scale[0];
        let height = texels.height as f32 * style.scale[1];
        let [across, down] = style.pivot;
        if style.rotation == Angle::ZERO {
            if let Some(rect) =
                self.view.place(x - across * width, y - down * height, width, height)
            {
                self.sampler.draw(&mut self.surface, texels, rect, style);
            }
        } else if let Some(rect) = self.view.place(x, y, width, height)
            && all_finite([across, down, style.rotation.radians()])
        {
            self.rotator.draw(&mut self.surface, texels, rect, style);
        }
    }

    /// Shows pixels that the game keeps itself, as an emulator does: rows of `width` values of
    /// `0x00RRGGBB`, top row first. Nothing is allocated.
    ///
    /// Each becomes the largest square of whole device pixels with which all fit in the canvas, or in
    /// the [clip](Self::with_clip). The picture is centred there, and cropped if even 1 is too large.
    pub fn frame_buffer(&mut self, pixels: &[u32], width: usize) {
        frame_buffer::draw(&mut self.surface, pixels, width);
    }

    /// Draws text with its top at `y`.
    ///
    /// `'\n'` starts a new line, and other control characters are skipped. A character that the font lacks appears as
    /// the font's placeholder. Text runs left to right with no shaping. Up to 8192 glyphs or 4 MiB of them are kept
    /// ready, so text whose size changes in every frame costs far more than steady text.
    pub fn text(&mut self, text: &str, x: f32, y: f32, style: TextStyle<'_>) {
        if let Some(layout) =
            Layout::new(style, &self.built_in, &self.view).filter(|_| all_finite([x, y]))
        {
            layout.draw(&mut self.glyphs, &mut self.surface, &self.view, text, [x, y]);
        }
    }
}

/// A window's size and scale, within what a canvas can have.
pub(super) fn clamped(viewport: Viewport) -> Viewport {
    Viewport {
        width: viewport.width.min(MAX_SIDE),
        height: viewport.height.min(MAX_SIDE),
        scale: if (0.01..=100.0).contains(&viewport.scale) { viewport.scale } else { 1.0 },
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas")
            .field("viewport", &self.viewport)
            .field("logical", &self.logical)
            .field("placement", &self.view.placement)
            .finish_non_exhaustive()
    }
}

impl tickwell_search::Screenshot for Canvas {
    fn size(&self) -> [u32; 2] {
        self.pixel_size()
    }

    fn screenshot(&self) -> Vec<u32> {
        self.pixels().to_vec()
    }
}
