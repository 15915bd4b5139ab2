//! Which part of a game's world the canvas shows.

use tickwell_core::{Blend, Vec2};

/// Shows a world on the canvas: the point `target` of the world is at `anchor`, enlarged by `zoom`.
///
/// Keep it in the game's state as an `Interpolated<Camera>`, and move it in ticks. Then it glides,
/// and aiming through it replays.
///
/// ```
/// use tickwell::{Camera, Vec2};
///
/// let mut camera = Camera::centered(640.0, 400.0).looking_at(Vec2::new(1000.0, 0.0));
/// camera.zoom = 2.0;
/// assert_eq!(camera.to_world(Vec2::new(340.0, 200.0)), Vec2::new(1010.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Camera {
    /// In the world's units.
    pub target: Vec2,
    /// In canvas units.
    pub anchor: Vec2,
    /// Canvas units for each of the world's. With zero or less, nothing is drawn.
    pub zoom: f32,
}

impl Camera {
    /// A camera that puts the world's origin in the middle of a canvas of this size.
    pub const fn centered(width: f32, height: f32) -> Self {
        Self { target: Vec2::ZERO, anchor: Vec2::new(width / 2.0, height / 2.0), zoom: 1.0 }
    }

    /// The same, with another target.
    pub fn looking_at(self, target: impl Into<Vec2>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// The point of the world at a place on the canvas, such as the pointer's.
    pub fn to_world(&self, canvas: impl Into<Vec2>) -> Vec2 {
        let Vec2 { x, y } = canvas.into() - self.anchor;
        self.target + Vec2::new(x / self.zoom, y / self.zoom)
    }
}

/// The camera with which the world's units are the canvas's.
impl Default for Camera {
    fn default() -> Self {
        Self::centered(0.0, 0.0)
    }
}

impl Blend for Camera {
    fn blend(self, to: Self, amount: f32) -> Self {
        Self {
            target: self.target.blend(to.target, amount),
            anchor: self.anchor.blend(to.anchor, amount),
            zoom: self.zoom.blend(to.zoom, amount),
        }
    }
}
