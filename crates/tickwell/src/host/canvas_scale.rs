//! Tells the loop how large a pixel is in the game's units, for motion that has no place.

use tickwell_core::{Event, MouseMode, Vec2};

#[derive(Default)]
pub(super) struct CanvasScale(Option<Vec2>);

impl CanvasScale {
    /// `size` is the window's, and `locate` turns window units into the game's.
    pub fn update(
        &mut self,
        mode: MouseMode,
        size: Vec2,
        locate: impl Fn(Vec2) -> Vec2,
        emit: impl FnOnce(Event),
    ) {
        if mode != MouseMode::Pointer && size.x > 0.0 && size.y > 0.0 {
            let extent = locate(size) - locate(Vec2::ZERO);
            let scale = Vec2::new(extent.x / size.x, extent.y / size.y);
            if self.0.replace(scale) != Some(scale) {
                emit(Event::CanvasScale(scale));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_is_told_once_and_only_in_a_relative_mode() {
        let (mut scale, mut heard) = (CanvasScale::default(), Vec::new());
        for (mode, zoom) in
            [(MouseMode::Pointer, 4.0), (MouseMode::Raw, 0.5), (MouseMode::Raw, 0.5)]
        {
            let locate = |place| place * zoom + Vec2::new(-20.0, 0.0);
            scale.update(mode, Vec2::new(800.0, 600.0), locate, |event| heard.push(event));
        }
        assert_eq!(heard, [Event::CanvasScale(Vec2::new(0.5, 0.5))]);
    }
}
