//! Paints the game on the built-in canvas, from back to front.

mod art;
mod chart;
mod figures;
mod ink;
mod lettering;
mod menus;
mod paper;
mod settings;

use tickwell::{Canvas, Draw, Frame};

pub use art::{HULL, WHALE_SKIN};

pub use crate::layout::{Area, HEIGHT, WIDTH, cell_at, centre};
use crate::{MobyDick, Screen};

impl Draw<Canvas> for MobyDick {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let now = frame.now();
        chart::sheet(canvas);
        chart::sea(canvas, now);
        match (&self.menus.trial, self.voyage()) {
            (Some(trial), _) => figures::trial_cloud(canvas, trial.cloud, now),
            (None, Some(voyage)) => {
                chart::wake(canvas, voyage, now);
                chart::compass(canvas);
                if let (Some(cell), Screen::Play) = (self.helm.destination(), self.screen()) {
                    figures::buoy(canvas, cell, now);
                }
                figures::hunt(canvas, voyage, now);
            }
            (None, None) => {
                chart::compass(canvas);
                if self.screen() == Screen::Title {
                    figures::chase(canvas, now);
                }
            }
        }
        menus::screens(canvas, self, frame);
        lettering::margins(canvas, self, now);
        lettering::notices(canvas, self.notices());
        if frame.is_paused() {
            lettering::paused(canvas);
        }
    }
}
