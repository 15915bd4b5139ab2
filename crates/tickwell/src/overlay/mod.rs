//! The timing panel, and a replay's banner and timeline, for any renderer.
//!
//! Each is an opaque picture of its own, which is laid over the game's on its way to the screen.
//! So the game's picture is never touched, and its units and bars do not matter.

mod banner;
mod layer;
mod panel;
mod timeline;

use std::fmt;

use tickwell_core::{Frame, Speed, Viewport};

use self::layer::Layer;
pub use self::layer::OverlayPicture;
use crate::Figures;
use crate::figures::text::display_with;

/// Lays out the timing panel, and a replay's banner and timeline, on pictures of your own kind.
///
/// The canvas has one built in. Another renderer can [`draw`](Self::draw) one in each frame, and lay
/// its [`pictures`](Self::pictures) over the game. They are created when they are first shown, so a
/// game without them pays nothing.
#[derive(Default)]
pub struct Overlay<P> {
    window: Option<Viewport>,
    panel: Option<(Layer<P>, Figures)>,
    banner: Option<Layer<P>>,
    timeline: Option<Layer<P>>,
    shows_panel: bool,
}

impl<P: OverlayPicture> Overlay<P> {
    /// Takes the window's size and scale. Until then nothing is drawn.
    pub fn fit(&mut self, window: Viewport) {
        self.window = Some(window);
    }

    /// How many of the window's rows lie above a replay's banner and timeline, if those are shown.
    #[cfg(feature = "canvas")]
    pub(crate) fn rows_above_banner(&self) -> Option<usize> {
        self.banner.as_ref().map(|banner| banner.corner[1] as usize)
    }

    /// Brings the pictures up to date.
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

    /// The pictures that are to be shown, each with its top left corner in the window's pixels.
    pub fn pictures(&self) -> impl Iterator<Item = ([u32; 2], &P)> {
        let panel = self.panel.as_ref().filter(|_| self.shows_panel).map(|(layer, _)| layer);
        let layers = panel.into_iter().chain(&self.timeline).chain(&self.banner);
        layers.map(|layer| (layer.corner, &layer.picture))
    }
}

/// A speed as `0.25×`, with no more digits than it needs.
fn speed_label(speed: Speed) -> impl fmt::Display {
    display_with(move |f| write!(f, "{}×", (speed.factor() * 1e3).round() / 1e3))
}
