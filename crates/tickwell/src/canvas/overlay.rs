//! The timing panel, and a replay's banner and timeline.
//!
//! Each has a canvas of its own, and is laid over the copy of the picture that goes to the screen.
//! So the game's canvas is never touched, and its units and bars do not matter.

mod banner;
mod layer;
mod panel;
#[cfg(test)]
mod tests;
mod timeline;

use std::fmt;

use tickwell_core::{Frame, Speed, Viewport};

use self::layer::Layer;
use crate::Figures;
use crate::figures::text::display_with;

/// The layers are created when first shown, so a game without them pays nothing.
#[derive(Default)]
pub(super) struct Overlay {
    window: Option<Viewport>,
    panel: Option<(Layer, Figures)>,
    banner: Option<Layer>,
    timeline: Option<Layer>,
    shows_panel: bool,
}

impl Overlay {
    /// Takes the window's size and scale, as a canvas clamps them.
    pub fn fit(&mut self, window: Viewport) {
        self.window = Some(window);
    }

    /// How many of the window's rows lie above a replay's banner and timeline, if those are shown.
    pub fn rows_above_banner(&self) -> Option<usize> {
        self.banner.as_ref().map(Layer::top)
    }

    pub fn draw(&mut self, frame: &Frame) {
        let Some(window) = self.window else { return };
        self.shows_panel = frame.shows_overlay();
        if self.shows_panel {
            self.panel.get_or_insert_default();
        }
        if let Some((layer, figures)) = &mut self.panel {
            // The figures are updated while hidden too, so the panel can be opened after a stutter.
            figures.update(frame);
            if self.shows_panel {
                panel::draw(layer, window, figures, frame);
            }
        }
        let mut above = 0;
        match frame.timeline() {
            Some(it) => above = timeline::draw(self.timeline.get_or_insert_default(), window, it),
            None => self.timeline = None,
        }
        match frame.playback() {
            Some(it) => banner::draw(self.banner.get_or_insert_default(), window, it, above),
            None => self.banner = None,
        }
    }

    /// Draws the overlay onto a copy of the game's picture.
    pub fn cover(&self, picture: &mut [u32]) {
        let Some(window) = self.window else { return };
        let panel = self.panel.as_ref().filter(|_| self.shows_panel).map(|(layer, _)| layer);
        for layer in panel.into_iter().chain(&self.timeline).chain(&self.banner) {
            layer.cover(picture, window.width as usize);
        }
    }
}

/// A speed as `0.25×`, with no more digits than it needs.
fn speed_label(speed: Speed) -> impl fmt::Display {
    display_with(move |f| write!(f, "{}×", (speed.factor() * 1e3).round() / 1e3))
}
