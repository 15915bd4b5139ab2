//! Paints the game on the built-in canvas, from back to front.

mod actors;
mod art;
mod chart;
mod colors;
mod hud;
mod menus;
mod settings;
mod widgets;

use tickwell::{Canvas, Draw, Frame};

pub use art::{HULL, WHALE_SKIN};

pub use crate::layout::{Area, HEIGHT, WIDTH, cell_at, centre};
use crate::{MobyDick, Screen};

impl Draw<Canvas> for MobyDick {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let now = frame.now();
        chart::background(canvas);
        chart::sea(canvas, now);
        match (&self.menus.preview, self.voyage()) {
            (Some(preview), _) => actors::preview_cloud(canvas, preview.cloud, now),
            (None, Some(voyage)) => {
                chart::wake(canvas, voyage, now);
                chart::compass(canvas);
                if let (Some(cell), Screen::Play) = (self.steering.destination(), self.screen()) {
                    actors::destination_marker(canvas, cell, now);
                }
                actors::hunt(canvas, voyage, now);
            }
            (None, None) => {
                chart::compass(canvas);
                if self.screen() == Screen::Title {
                    actors::title_picture(canvas, now);
                }
            }
        }
        menus::screens(canvas, self, frame);
        hud::margins(canvas, self, now);
        hud::notices(canvas, self.notices());
        if frame.is_paused() {
            hud::paused(canvas);
        }
    }
}
